"""Starts a child again whenever it dies or hangs."""

import asyncio
import logging
import signal
import time
from asyncio.subprocess import Process
from collections.abc import Awaitable, Callable
from contextlib import suppress

from roomtone.errors import SettingsError, SetupError
from roomtone_cli.exits import WRONG_CALL
from roomtone_cli.processes import Command, running

log = logging.getLogger(__name__)

# A child that lived this long was healthy, so its death starts a new count.
STEADY_S = 10.0
# At once after one death, so that a room is hardly deaf. Never so slowly that a mended fault stays felt.
PAUSES_S = (0.0, 0.25, 0.5, 1.0, 2.0, 5.0)

PROBE_EVERY_S = 2.0
# Counted in probes, not seconds, so that a laptop's sleep is no hang. Fewer, and a worker that is
# registering with a restarted LiveKit on a busy box would be killed.
HUNG_AFTER_PROBES = 6

# Whether a child responds. None: that cannot be told now, because of another one.
Probe = Callable[[], Awaitable[bool | None]]


def pause_before_restart(deaths_in_a_row: int) -> float:
    return PAUSES_S[min(deaths_in_a_row, len(PAUSES_S)) - 1]


def ending(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    return f"was killed by signal {-code} ({signal.strsignal(-code)})"


async def keep_running(
    name: str, command: Command, has_worked: Callable[[], bool], probe: Probe | None = None
) -> None:
    """Runs until cancelled.

    A child that gives up by itself before the box has ever worked would only give up again,
    so that raises SetupError. Any other death is followed by a restart.
    """
    deaths_in_a_row = 0
    while True:
        started = time.monotonic()
        async with running(command) as child, asyncio.TaskGroup() as tasks:
            log.info("started %s (pid %d)", name, child.pid)
            watch = tasks.create_task(_kill_when_hung(name, child, probe)) if probe else None
            code = await child.wait()
            if watch:
                watch.cancel()
        if code > 0 and not has_worked():
            error = SettingsError if code == WRONG_CALL else SetupError
            raise error(f"The {name} process could not start, for the reason above.")
        deaths_in_a_row = 1 if time.monotonic() - started >= STEADY_S else deaths_in_a_row + 1
        log.warning("%s %s; starting it again", name, ending(code))
        await asyncio.sleep(pause_before_restart(deaths_in_a_row))


async def _kill_when_hung(name: str, child: Process, probe: Probe) -> None:
    """Until a child has responded once it is only starting, which may take an hour of downloads."""
    has_responded, misses = False, 0
    while misses < HUNG_AFTER_PROBES:
        await asyncio.sleep(PROBE_EVERY_S)
        responds = await probe()
        has_responded = has_responded or bool(responds)
        misses = misses + 1 if has_responded and responds is False else 0
    log.warning("%s has stopped responding", name)
    with suppress(ProcessLookupError):
        child.kill()
