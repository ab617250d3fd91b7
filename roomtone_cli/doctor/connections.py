"""Home Assistant, the weather, the calendars, and whatever else was connected on the page."""

from roomtone.client import Client
from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.doctor.finding import Finding, failed_with, ok
from token_server.setup.trials import NEEDS, run_trial


async def checks(settings: Settings, *, running: bool) -> list[Finding]:
    """A running box tries them itself, and also knows those of the page. The model has checks of its own."""
    trials: dict[str, tuple[str, str]] = {}
    if running:
        try:
            async with Client(settings) as client:
                trials = (await client.call("POST", "/api/setup/trials"))["trials"]
        except SetupError as error:
            return [failed_with("connections", error)]
    for part in [] if running else [part for part, field in NEEDS.items() if getattr(settings, field)]:
        try:
            trials[part] = ("ok", await run_trial(part, settings))
        except SetupError as error:
            trials[part] = ("failed", str(error))
    if settings.llm_url:
        trials.pop("model", None)
    return [
        (ok if status == "ok" else failed_with)(f"{part}_connection", said)
        for part, (status, said) in trials.items()
    ]
