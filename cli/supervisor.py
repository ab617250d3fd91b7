"""Starts a child again whenever it dies."""

import asyncio
import logging
import signal
import time
from collections.abc import Callable

from cli.exits import WRONG_CALL
from cli.processes import Command, running
from roomtone.errors import SettingsError, SetupError

log = logging.getLogger(__name__)

# A child that lived this long was healthy, so its death starts a new count.
STEADY_S = 10.0
# At once after one death, so that a room is hardly deaf. Never so slowly that a mended fault stays felt.
PAUSES_S = (0.0, 0.25, 0.5, 1.0, 2.0, 5.0)


def pause_before_restart(deaths_in_a_row: int) -> float:
    return PAUSES_S[min(deaths_in_a_row, len(PAUSES_S)) - 1]


def ending(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    return f"was killed by signal {-code} ({signal.strsignal(-code)})"


async def keep_running(name: str, command: Command, has_worked: Callable[[], bool]) -> None:
    """Runs until cancelled.

    A child that gives up by itself before the box has ever worked would only give up again,
    so that raises SetupError. Any other death is followed by a restart.
    """
    deaths_in_a_row = 0
    while True:
        started = time.monotonic()
        async with running(command) as child:
            log.info("started %s (pid %d)", name, child.pid)
            code = await child.wait()
        if code > 0 and not has_worked():
            error = SettingsError if code == WRONG_CALL else SetupError
            raise error(f"The {name} process could not start, for the reason above.")
        deaths_in_a_row = 1 if time.monotonic() - started >= STEADY_S else deaths_in_a_row + 1
        log.warning("%s %s; starting it again", name, ending(code))
        await asyncio.sleep(pause_before_restart(deaths_in_a_row))
