"""Each connection's trial, which the page runs before it saves, and `doctor` afterwards.

A trial is `async def trial(settings: Settings) -> str`. It changes nothing, and returns one sentence about
what it found. It raises SetupError with the cause and the remedy, for a person at the page.
"""

import asyncio
import pkgutil

from roomtone.errors import SetupError
from roomtone.logs import redact
from roomtone.settings import Settings

TRIAL_S = 20

# By name, so that a connection's libraries are loaded only on a box that uses it.
TRIALS: dict[str, str] = {
    "home": "token_server.home.trial:trial",
    "weather": "token_server.weather.trial:trial",
    "calendar": "token_server.calendars.trial:trial",
}


async def run_trial(name: str, settings: Settings) -> str:
    trial = await asyncio.to_thread(pkgutil.resolve_name, TRIALS[name])
    try:
        async with asyncio.timeout(TRIAL_S):
            return redact(await trial(settings), settings.secrets)
    except TimeoutError:
        raise SetupError(f"It did not answer within {TRIAL_S} seconds. Check the address.") from None
    except SetupError as error:
        raise SetupError(redact(str(error), settings.secrets)) from None
