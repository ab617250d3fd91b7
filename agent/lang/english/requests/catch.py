"""One way in which a template fits a sentence."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from agent.lang.english.requests.free_text import Refused
from agent.lang.english.requests.words import Word
from agent.lang.when import Clock, Day, Repeat

_Value = TypeVar("_Value", int, Clock, Day, Repeat)


@dataclass(frozen=True)
class Catch:
    action: str
    said: str
    fixed: list[Word]  # the words that the template itself spells out
    free: dict[str, list[Word]]
    is_question: bool
    slots: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)


def values(words: list[Word], kind: type[_Value]) -> list[_Value]:
    return [word.value for word in words if isinstance(word.value, kind)]


def day_of(words: list[Word]) -> Day | None:
    """ "Tomorrow at seven in the morning" gives its day in two halves."""
    days = values(words, Day)
    dated = [day for day in days if day.has_date]
    if len(dated) > 1:
        raise Refused
    part = next((day.part for day in days if day.part), "")
    return replace((dated or days)[0], part=part) if days else None
