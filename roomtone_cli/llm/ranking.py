"""Which of the models that an Ollama holds would make the best voice assistant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

# Above this a CPU cannot keep up with speech.
LARGEST_QUICK_BILLIONS = 9.0
# The speech models and the system need the rest.
SHARE_OF_MEMORY = 0.75

# These can chat, but were made for something else, or cannot be kept from thinking first.
_SPECIALIST = re.compile(r"code|sql|math|guard|shield|ocr|function|translate|llava|moondream|-r1|qwq|reason")
_NOT_FOR_CHAT = re.compile(r"embed|rerank|[:-](base|text)\b")


@dataclass(frozen=True)
class Installed:
    name: str
    bytes: int
    billions: float  # of parameters
    can_chat: bool
    in_cloud: bool


def billions(parameter_size: str) -> float:
    """From Ollama's "3.2B" or "361.82M"."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?)([KMBT])", parameter_size)
    return float(found[1]) * {"K": 1e-6, "M": 1e-3, "B": 1, "T": 1e3}[found[2]] if found else 0.0


def best_first(models: Iterable[Installed], memory_bytes: int) -> list[Installed]:
    """Leaves out those that cannot chat, do not fit, or would send the conversation to a cloud."""
    usable = (
        model
        for model in models
        if model.can_chat
        and not model.in_cloud
        and not _NOT_FOR_CHAT.search(model.name.lower())
        and model.bytes <= SHARE_OF_MEMORY * memory_bytes
    )
    return sorted(usable, key=_drawbacks)


def _drawbacks(model: Installed) -> tuple[bool, bool, bool, float]:
    slow = model.billions > LARGEST_QUICK_BILLIONS
    specialist = bool(_SPECIALIST.search(model.name.lower()))
    return specialist, slow, "gemma4" not in model.name, model.billions if slow else -model.billions
