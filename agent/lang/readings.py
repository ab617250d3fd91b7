"""What the templates of a room's language make of a request."""

from agent.lang.english.requests import sentences
from agent.lang.request import Request


def warm() -> None:
    """Reads and indexes the English templates, which the first turn would otherwise wait for."""
    sentences.readings("Set a timer for ten minutes.")


def readings(text: str, language: str) -> tuple[Request, ...]:
    """The likeliest first."""
    return sentences.readings(text) if language == "en" else ()


def certain_reading(text: str, language: str) -> Request | None:
    """One that is a request in any household."""
    return next((one for one in readings(text, language) if not one.needs), None)
