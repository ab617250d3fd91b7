"""The sentences that the `home-assistant-intents` package has for a language."""

from collections.abc import Collection
from typing import Any

from hassil import Intents, recognize
from home_assistant_intents import get_intents

# Where the package names a language otherwise than a room does. The Portuguese voice is Brazilian.
_CODES = {"pt": "pt-BR", "zh": "zh-CN", "no": "nb"}


def published(language: str, intents: Collection[str]) -> dict[str, Any] | None:
    """Those intents in hassil's format, with the language's rules, lists and responses. It reads a file."""
    data = get_intents(_CODES.get(language, language))
    return data and data | {
        "intents": {name: one for name, one in data["intents"].items() if name in intents}
    }


def compiled(data: dict[str, Any]) -> Intents:
    """Ready to match in a millisecond. It takes tenths of a second, so call it off the event loop."""
    intents = Intents.from_dict(data)
    recognize("?", intents)  # hassil parses and indexes its templates when it first needs them.
    return intents
