"""Which models OpenAI itself serves, and until when. Servers modelled on it keep to the old names."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"

# By kind of back end: the names that servers modelled on OpenAI answer to, and those that replace them there.
_OLD_NAMES = {"hearing": "whisper-1", "voice": "tts-1", "backend": "gpt-realtime"}
_SUCCESSORS = {"hearing": "gpt-transcribe", "backend": "gpt-realtime-2.1"}


@dataclass(frozen=True)
class Shutdown:
    kind: str
    on: date
    models: str


# As announced in OpenAI's SDK 3.76.1.
SHUTDOWNS = (
    Shutdown("voice", date(2027, 1, 6), "tts-1 tts-1-hd gpt-4o-mini-tts gpt-4o-mini-tts-2025-12-15"),
    Shutdown(
        "hearing",
        date(2027, 2, 26),
        "whisper-1 gpt-4o-transcribe gpt-4o-transcribe-diarize "
        "gpt-4o-mini-transcribe gpt-4o-mini-transcribe-2025-12-15",
    ),
    Shutdown(
        "backend",
        date(2027, 1, 20),
        "gpt-realtime gpt-realtime-2025-08-28 gpt-realtime-mini gpt-realtime-mini-2025-12-15",
    ),
    Shutdown("backend", date(2027, 6, 1), "gpt-realtime-2"),
)


def is_openai(url: str | None) -> bool:
    """With no address it is OpenAI, as it is at a regional one such as eu.api.openai.com."""
    return f".{urlsplit(url or OPENAI_URL).netloc.lower()}".endswith(f".{urlsplit(OPENAI_URL).netloc}")


def default_model(kind: str, url: str | None) -> str:
    return _SUCCESSORS.get(kind, _OLD_NAMES[kind]) if is_openai(url) else _OLD_NAMES[kind]


def shutdown_notice(kind: str, model: str | None, url: str | None, today: date) -> str | None:
    """A cause and a remedy, if the model is one that OpenAI ends or has ended."""
    model = model or default_model(kind, url)
    ending = next((each for each in SHUTDOWNS if each.kind == kind and model in each.models.split()), None)
    if not ending or not is_openai(url):
        return None
    cause = f"OpenAI {'shuts' if today < ending.on else 'shut'} down {model} on {ending.on}"
    if kind in _SUCCESSORS:
        variable = "ROOMTONE_STT" if kind == "hearing" else "ROOMTONE_BACKEND"
        return f"{cause}. Name {_SUCCESSORS[kind]} in {variable} instead, or no model, and restart."
    return (
        f"{cause}, with its whole speech API, which has no successor. Choose piper, kokoro or azure in "
        "ROOMTONE_TTS, or set ROOMTONE_TTS_URL to a server of your own. "
        "ROOMTONE_BACKEND=openai still has OpenAI's voices."
    )
