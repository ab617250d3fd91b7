"""Fetches the speech models ahead of the worker's start, so that progress can be shown."""

from agent.hearing.whisper_choice import whisper_size
from agent.hearing.whisper_files import whisper_folder
from agent.speaking import fetch_default_voice
from roomtone.settings import Settings


def fetch_models(settings: Settings) -> None:
    for configured in settings.stt:
        if configured.name == "whisper":
            whisper_folder(settings, whisper_size(settings, configured.model))
    fetch_default_voice(settings)
