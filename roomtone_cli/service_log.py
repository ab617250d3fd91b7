"""The log of a long-lived command, from before its settings are read."""

import logging
import sys
import threading
from collections.abc import Sequence

from roomtone.advice import fitted, under_compose
from roomtone.logs import set_up_logging
from roomtone.settings import Settings
from roomtone.settings_loader import typed
from roomtone_cli import stray_output

log = logging.getLogger(__name__)


def open_early_log(process: str) -> None:
    """So that a complaint about another setting is JSON too, if that was asked for."""
    if typed("ROOMTONE_LOG_FORMAT").lower() == "json":
        set_up_logging(process, json_to=sys.stdout)


def open_log(process: str, settings: Settings, secrets: Sequence[str]) -> None:
    json_to = None
    if settings.log_format == "json":
        json_to = stray_output.divert(process, secrets)
        threading.excepthook = lambda died: log.error("a thread failed", exc_info=died.exc_value)
    set_up_logging(process, settings.log_level, secrets, json_to=json_to)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_fit_advice)


def _fit_advice(record: logging.LogRecord) -> bool:
    # Lower levels give no advice, and hold what people said. A `source` is another program.
    if under_compose() and record.levelno >= logging.WARNING and not hasattr(record, "source"):
        record.msg, record.args = fitted(record.getMessage()), ()
    return True
