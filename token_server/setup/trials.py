"""Each connection's trial, which the page runs before it saves, and `doctor` afterwards.

A trial is `async def trial(settings: Settings) -> str`. It changes nothing, and returns one sentence about
what it found. It raises SetupError with the cause and the remedy, for a person at the page.
"""

import asyncio

from roomtone.errors import SetupError
from roomtone.logs import redact
from roomtone.settings import Settings
from token_server.calendars import household
from token_server.home.trial import trial as home_trial
from token_server.media import stations
from token_server.notices import addresses
from token_server.setup import services
from token_server.weather import open_meteo

TRIAL_S = 20

TRIALS = {
    "home": home_trial,
    "weather": open_meteo.trial,
    "calendar": household.trial,
    "radio": stations.directory_trial,
    "notify": addresses.trial,
    "model": services.model_trial,
    "mcp": services.mcp_trial,
}
# The setting without which there is nothing to try.
NEEDS = {
    "home": "ha_url",
    "weather": "location",
    "calendar": "calendars",
    "radio": "radio_directory",
    "notify": "notify",
    "model": "llm_url",
    "mcp": "mcp_url",
}


async def run_trial(name: str, settings: Settings) -> str:
    try:
        async with asyncio.timeout(TRIAL_S):
            return redact(await TRIALS[name](settings), settings.secrets)
    except TimeoutError:
        raise SetupError(f"It did not answer within {TRIAL_S} seconds. Check the address.") from None
    except SetupError as error:
        raise SetupError(redact(str(error), settings.secrets)) from None
