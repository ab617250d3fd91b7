"""Which model the worker settled on, for other commands to read."""

import json
from contextlib import suppress
from dataclasses import asdict

from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.model_speed import Speed
from roomtone.settings import Settings

_FILE = "model.json"


def configured_choice(settings: Settings) -> ModelChoice | None:
    """The server that ROOMTONE_LLM_URL names, on which roomtone installs and loads nothing."""
    if not settings.llm_url:
        return None
    key = settings.llm_key.get_secret_value() if settings.llm_key else None
    return ModelChoice(settings.llm_url, settings.llm_model, key)


def record_choice(settings: Settings, choice: ModelChoice) -> None:
    with suppress(OSError):  # A full disk must not keep the worker from answering.
        speed = asdict(choice.speed) if choice.speed else None
        record = {"url": choice.url, "model": choice.model, "notice": choice.notice, "speed": speed}
        draft = settings.data_dir / f"{_FILE}.new"  # The token server may be reading the old one.
        draft.write_text(json.dumps(record))
        draft.replace(settings.data_dir / _FILE)


async def running_choice(settings: Settings) -> ModelChoice:
    """The model that the worker of this box uses, or last used."""
    if configured := configured_choice(settings):
        return configured
    try:
        record = dict(json.loads((settings.data_dir / _FILE).read_text()))
        speed = record.pop("speed", None)
        return ModelChoice(**record, speed=Speed(**speed) if speed else None)
    except (OSError, ValueError, TypeError):
        raise SetupError(
            "No language model has been set up yet. Start `roomtone up` and wait until it is ready, "
            "or set ROOMTONE_LLM_URL."
        ) from None
