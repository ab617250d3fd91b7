"""The intent of each public request."""

import re
from functools import cache
from pathlib import Path

import yaml

from bench.requests.data import Labelled

_REMINDER = r"\b(remind\w*|remainder|alarm|alert me|notify me|notification)\b"
# Where a set's label spans several intents, or lies across two skills, the words decide.
_FINER = {
    "calendar.add": [
        (r"\b(remove|delete|cancel|clear|erase|off (of )?(my|the) calendar)\b", "calendar.remove"),
        (r"calendar", "calendar.add"),
        (_REMINDER, "timers.set"),
    ],
    "calendar.read": [(r"\b(reminders?|alarms?)\b", "timers.check")],
    "calendar.remove": [(r"\b(reminders?|alarms?)\b", "timers.cancel")],
    "timers.set": [(r"^(please )?(change|move|reset)\b", "timers.change")],
    "lists.add": [
        (r"\b(remove|delete|erase|clear|off|nix|empty|wipe|get rid|scratch|cross)\b", "lists.remove")
    ],
    "clock.time": [(r"^(?!.*\b(time|hours?|clock)).*\b(date|day|month|year|today)", "clock.date")],
}


@cache
def _intents() -> dict[str, str]:
    labels = yaml.safe_load(Path(__file__).with_name("intents.yaml").read_text(encoding="utf-8"))
    return {label: intent for intent, some in labels.items() for label in some}


def intent_of(request: Labelled) -> str | None:
    intent = _intents().get(request.label)
    finer = _FINER.get(intent or "", [])
    return next((other for words, other in finer if re.search(words, request.text.lower())), intent)
