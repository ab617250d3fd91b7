"""What of a tool's arguments and results may reach the journal, and the model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agent.llm.markers import defused
from roomtone.logs import MASK, MIN_SECRET_CHARS, redact

JOURNAL_CHARS = 2000
# About 1100 tokens. With the tools and the history, more would not fit the 4096 that Ollama gives a model.
RESULT_CHARS = 4000
_MAX_ITEMS = 100
_MAX_DEPTH = 12

_SECRET_WORDS = (
    r"pass(?:word|wd|phrase|code)|secret|token|(?:api|access|private).?key|authorization|credentials?|cookie"
)
_SECRET_NAME = re.compile(rf"(?:{_SECRET_WORDS})(?![a-z])|(?<![a-z])(?:pin|otp|pwd|pass|auth)(?![a-z])")
_SECRET_FIELD = re.compile(rf"""((?:{_SECRET_WORDS})["']?\s*[:=]\s*)("[^"]*"|'[^']*'|[^\s,&}}]+)""", re.I)
_MEDIA = re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[\w+/=-]*|[A-Za-z0-9+/]{400,}={0,2}")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def secrets_in(value: Any, depth: int = 0) -> Iterator[str]:
    """The values of arguments that are named like secrets. A tool may well quote them in its result."""
    if isinstance(value, dict | list) and depth < _MAX_DEPTH:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if is_secret_name(str(name)) and isinstance(item, str | int):
                yield str(item)
            yield from secrets_in(item, depth + 1)


def for_journal(value: Any, secrets: Sequence[str], depth: int = 0) -> Any:
    if depth > _MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        return {
            name[:100]: MASK if is_secret_name(name) else for_journal(item, secrets, depth + 1)
            for name, item in list(value.items())[:_MAX_ITEMS]
        }
    if isinstance(value, list):
        return [for_journal(item, secrets, depth + 1) for item in value[:_MAX_ITEMS]]
    if isinstance(value, str):
        text = redact(_without_media(value, JOURNAL_CHARS), secrets)
        return cut(_SECRET_FIELD.sub(rf"\1{MASK}", text), JOURNAL_CHARS)
    return value


def for_model(result: str, secrets: Iterable[str]) -> str:
    """Bounded, and with no marker that a chat template would take for the end of the data."""
    return defused(cut(masked(_without_media(result, RESULT_CHARS), secrets), RESULT_CHARS))


def masked(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, MASK) if len(secret) >= MIN_SECRET_CHARS else text
    return text


def cut(text: str, most: int) -> str:
    mark = "… (cut short)"
    return text if len(text) <= most else text[: most - len(mark)] + mark


def _without_media(text: str, kept: int) -> str:
    # Twice what is kept, so that a secret is not cut in half before it is looked for.
    return _MEDIA.sub("(media left out)", text)[: 2 * kept].encode(errors="ignore").decode()
