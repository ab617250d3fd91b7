"""Runs one long-lived command: sets up its logging, and turns a signal into cancellation."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NoReturn

from roomtone.errors import SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings
from roomtone_cli.exits import FAULT, report
from roomtone_cli.lossy_output import outlast_a_full_disk
from roomtone_cli.service_log import open_early_log, open_log

log = logging.getLogger(__name__)

# The promise is five seconds from the signal, whatever clean-up is stuck on.
STOP_DEADLINE_S = 4.0

Service = Callable[[Settings], Coroutine[Any, Any, None]]


def run_service(name: str, service: Service, winding_down_s: float = 0) -> NoReturn:
    """After a signal, the service may take `winding_down_s` before its clean-up."""
    outlast_a_full_disk()
    open_early_log(name)
    settings = load_settings()
    keys = load_keys(settings)
    open_log(name, settings, [*settings.secrets, keys.api_key, keys.livekit_secret])
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    task = loop.create_task(_exit_code(service(settings)))
    _cancel_on_signal(task, winding_down_s + STOP_DEADLINE_S)
    try:
        code = loop.run_until_complete(task)
    except asyncio.CancelledError:
        code = 0
    with suppress(OSError):
        sys.stdout.flush()
    # An orderly exit would wait for a thread in mid-download, and LiveKit's native library can abort in it.
    os._exit(code)


async def _exit_code(service: Coroutine[Any, Any, None]) -> int:
    try:
        await service
    except Exception as raised:
        error = raised
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, SetupError):
            return report(error)
        log.error("stopped by an unexpected error", exc_info=error)
        return FAULT
    return 0


def _cancel_on_signal(task: asyncio.Task[int], deadline_s: float) -> None:
    loop = task.get_loop()
    deadline = threading.Timer(deadline_s, os._exit, [FAULT])

    def stop() -> None:
        if not deadline.is_alive():  # A second signal must not cancel the clean-up.
            deadline.start()
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        loop.add_signal_handler(signal.SIGHUP, stop)
