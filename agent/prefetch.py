"""Fetches the local models ahead of the worker's start, so that progress can be shown."""

import contextlib
from collections.abc import Sized

from agent.meaning.encoder import fetch_encoder
from agent.stt.turn_detector import text_files
from agent.stt.whisper.choice import first_size, is_timed, whisper_size
from agent.stt.whisper.files import whisper_folder
from agent.tts.voices import fetch_default_voice
from roomtone import backends
from roomtone.errors import SetupError
from roomtone.settings import Settings


def fetch_models(settings: Settings) -> None:
    """Times nothing, so other work may run beside it."""
    for model in _whispers(settings):
        with _unless_another_takes_over(settings.stt):
            whisper_folder(settings, first_size(settings, model))
    with _unless_another_takes_over(settings.tts):
        fetch_default_voice(settings)
    fetch_encoder(settings)
    if settings.turn_detector == "text" and not backends.problems(settings, "turn_detector"):
        text_files.fetch()


def has_whisper_to_size(settings: Settings) -> bool:
    return any(is_timed(settings, model) for model in _whispers(settings))


def fetch_fitting_whisper(settings: Settings) -> None:
    """The first time, this times Whisper, so nothing else should run."""
    for model in _whispers(settings):
        with _unless_another_takes_over(settings.stt):
            whisper_folder(settings, whisper_size(settings, model))


def _whispers(settings: Settings) -> list[str | None]:
    return [configured.model for configured in settings.stt if configured.name == "whisper"]


def _unless_another_takes_over(engines: Sized) -> contextlib.suppress:
    """With another engine, the worker starts, and names the problem."""
    return contextlib.suppress(*[SetupError] if len(engines) > 1 else [])
