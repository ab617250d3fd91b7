"""Which turns give a forgotten memory away. Agents keep them out of prompts, and the store erases them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel

from roomtone.events import Context, Event, Heard, Ignored, Replied, Shown, Tool
from roomtone.household import Memory

# These differ between a fact as it was told and as it is said back.
_FILLERS = frozenset(
    "a an the is are am was were s m re i me my we our you your that it of to in on at for and".split()  # noqa: SIM905
)
# With fewer, and no number among them, words turn up together by chance: "Would you like some tea?"
_TELLING_WORDS = 3


class Forgotten(BaseModel):
    memory: Memory
    at: datetime
    turn_id: str | None = None  # that asked for it


def words_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLERS]


def turn_of(event: Event) -> str:
    return event.turn_id or event.id


def turns_holding(forgotten: Forgotten, events: Iterable[Event]) -> set[str]:
    """Those that are marked with the memory, and earlier ones that hold its words."""
    found = {forgotten.turn_id} if forgotten.turn_id else set()
    said: defaultdict[str, list[str]] = defaultdict(list)
    for event in events:
        if event.type == "replied" and forgotten.memory.id in event.memories:
            found.add(turn_of(event))
        elif event.at <= forgotten.at:
            said[turn_of(event)] += words_in(_text_of(event))
    fact = words_in(forgotten.memory.text)
    return found | {turn for turn, words in said.items() if _holds(words, fact)}


def _holds(words: list[str], fact: list[str]) -> bool:
    if len(fact) < 2:
        return False
    if len(fact) >= _TELLING_WORDS or any(word.isdigit() for word in fact):
        return set(fact) <= set(words)
    return f" {' '.join(fact)} " in f" {' '.join(words)} "


def _text_of(event: Event) -> str:
    match event:
        case Heard() | Replied() | Context() | Ignored():
            return event.text or ""
        case Tool():
            return f"{event.arguments} {event.result or ''}"
        case Shown():
            return f"{event.title} {event.data or ''}"
    return ""
