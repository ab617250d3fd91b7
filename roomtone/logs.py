"""Logging for every process: on stdout, one line an event, readable or JSON, with no secrets."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

MASK = "********"

# Masking a key such as "x" or "none" would garble every line, and such a key guards nothing.
MIN_SECRET_CHARS = 6
# Enough to find a bug from a report, and few enough to read as one line.
FRAMES_SHOWN = 4

_OUR_LOGGERS = ("agent", "roomtone", "roomtone_cli", "token_server")
_RECORD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SECRET_SHAPES = re.compile(
    r"eyJ[\w-]+\.[\w-]+\.[\w-]*"  # a JWT
    r"|(?<=Bearer )[\w.~+/=-]{8,}"
    r"|(?:(?<=token=)|(?<=key=)|(?<=secret=))[^\s&\"']+"
    r"|(?<=://)[^\s/]+(?=@)"  # a password in a URL
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")

log = logging.getLogger(__name__)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """The text without these secrets, and without anything shaped like one."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= MIN_SECRET_CHARS:
            text = text.replace(secret, MASK)
    return _SECRET_SHAPES.sub(MASK, text)


class LineFormatter(logging.Formatter):
    def __init__(self, process: str, secrets: Iterable[str], *, tracebacks: bool = False) -> None:
        super().__init__()
        self._process = process
        self._secrets = tuple(secrets)
        self._tracebacks = tracebacks

    def format(self, record: logging.LogRecord) -> str:
        facts = _facts(record)
        source = facts.pop("source", self._process)
        words = [record.getMessage(), *(f"{name}={value}" for name, value in facts.items())]
        if record.levelno >= logging.WARNING:
            words.insert(0, f"{record.levelname}:")
        error = record.exc_info[1] if record.exc_info else None
        if error:
            words.append(_summary(error))
        # What people say and type is logged too; it must not be able to start a line or drive the terminal.
        text = _CONTROL.sub(" ", " ".join(words))
        if error and self._tracebacks:
            text += "\n" + _traceback(error)
        return f"{self.formatTime(record, '%H:%M:%S')} {source:<7} {redact(text, self._secrets)}"


class JsonFormatter(logging.Formatter):
    def __init__(self, process: str, secrets: Iterable[str]) -> None:
        super().__init__()
        self._process = process
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        facts = _facts(record)
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": facts.pop("source", self._process),
            "message": record.getMessage(),
            "logger": record.name,
        }
        if record.exc_info and record.exc_info[1]:
            entry["traceback"] = _traceback(record.exc_info[1])
        entry |= {name: value for name, value in facts.items() if name not in entry}
        # Before encoding, which would spell a secret that holds a quote or an accent another way.
        return json.dumps({name: self._masked(name, value) for name, value in entry.items()})

    def _masked(self, name: str, value: object) -> object:
        if name.endswith(("token", "key", "secret")):
            return MASK
        return value if value is None or isinstance(value, int) else redact(str(value), self._secrets)


def _facts(record: logging.LogRecord) -> dict[str, object]:
    """The LiveKit framework puts the facts of an event in `extra`, not in its message.

    Those under `lk.pii.` are people's words, which may not have been meant for the assistant.
    """
    return {
        name: value
        for name, value in vars(record).items()
        if name not in _RECORD_FIELDS and not name.startswith("lk.pii.")
    }


def _traceback(error: BaseException) -> str:
    return "".join(traceback.format_exception(error)).rstrip()


def _summary(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = traceback.extract_tb(error.__traceback__)[-FRAMES_SHOWN:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"[{type(error).__name__}: {error}{f' at {places}' if places else ''}]"


def set_up_logging(
    process: str, level: str = "info", secrets: Iterable[str] = (), *, json_to: TextIO | None = None
) -> None:
    """Libraries are heard from warnings up, and at `debug` from info up."""
    debug = level == "debug"
    ours = logging.getLevelNamesMapping()[level.upper()]
    handler = logging.StreamHandler(json_to or sys.stdout)
    handler.setFormatter(
        JsonFormatter(process, secrets) if json_to else LineFormatter(process, secrets, tracebacks=debug)
    )
    logging.basicConfig(
        handlers=[handler], level=logging.INFO if debug else max(ours, logging.WARNING), force=True
    )
    logging.captureWarnings(True)
    for name in _OUR_LOGGERS:
        logging.getLogger(name).setLevel(ours)


def logs_json() -> bool:
    return any(isinstance(handler.formatter, JsonFormatter) for handler in logging.getLogger().handlers)


def complain(text: str, *, only_warning: bool = False) -> None:
    """To whoever ran the command: on stderr, or in the log where every line has to be JSON."""
    if logs_json():
        log.log(logging.WARNING if only_warning else logging.ERROR, "%s", text)
    else:
        with suppress(OSError):  # It may lead to a file on a full disk.
            print(f"roomtone: {'warning: ' if only_warning else ''}{text}", file=sys.stderr, flush=True)
