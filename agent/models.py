"""Fetches the speech models ahead of the worker's start, so that progress can be shown."""

import contextlib

from agent.hearing import text_detector_files
from agent.hearing.whisper_choice import whisper_size
from agent.hearing.whisper_files import whisper_folder
from agent.speaking import fetch_default_voice
from roomtone import backends
from roomtone.errors import SetupError
from roomtone.settings import Settings


def fetch_models(settings: Settings) -> None:
    for configured in settings.stt:
        if configured.name == "whisper":
            # With another to take over, the worker starts, and names the problem.
            with contextlib.suppress(*[SetupError] if len(settings.stt) > 1 else []):
                whisper_folder(settings, whisper_size(settings, configured.model))
    with contextlib.suppress(*[SetupError] if len(settings.tts) > 1 else []):
        fetch_default_voice(settings)
    if settings.turn_detector == "text" and not backends.problems(settings, "turn_detector"):
        text_detector_files.fetch()
