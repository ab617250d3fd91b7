"""Holds what the templates make of each line of a file against its label."""

import json
import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from agent.lang.request import Known, Match
from agent.lang.when import WEEKDAYS, Clock
from agent.skills.matching import match, warm
from roomtone.household import ListItem, Memory, Timer

ROOMS = ("kitchen", "living room", "bedroom", "office", "garage", "study", "nursery")
TIMERS = ("pasta", "eggs", "tea", "pizza", "laundry")
SHOPPING = ("milk", "eggs", "bread", "butter")

_FREE_TEXT = ("label", "text", "list", "room")
_IGNORED_WORDS = {"a", "an", "the", "some", "my", "that", "to", "about"}


@dataclass(frozen=True)
class Scored:
    text: str
    wanted: dict | None  # None for a near miss
    got: dict | None
    ms: float

    @property
    def is_right(self) -> bool:
        return self.got == self.wanted


def score(path: Path) -> list[Scored]:
    lines = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    known = household_of(lines)
    warm()
    scored = []
    for line in lines:
        started = time.thread_time()
        found = match(line["text"], "en", known)
        ms = 1000 * (time.thread_time() - started)
        wanted = comparable(line["action"], line.get("slots", {})) if line["action"] else None
        scored.append(Scored(line["text"], wanted, found and comparable(*labelled(found)), ms))
    return scored


def household_of(lines: list[dict]) -> Known:
    """It has whatever any request in the file takes for granted. The near misses meet the same household."""
    rooms, timers, memories = list(ROOMS), [("timer", label) for label in TIMERS], []
    lists = {"shopping": list(SHOPPING)}
    for line in lines:
        action, slots = line["action"], line.get("slots", {})
        if action == "announce" and slots["room"] != "all":
            rooms.append(slots["room"])
        elif action in ("check_timers", "change_timer", "cancel_timer"):
            timers.append((slots.get("kind", "timer"), slots.get("label", "")))
        elif action in ("read_list", "clear_list", "remove_items", "tick_items"):
            lists.setdefault(slots.get("list", "shopping"), []).extend(slots.get("items", []))
        elif action in ("forget", "memories") and "text" in slots:
            memories.append(slots["text"])
    now = datetime.now(UTC)
    return Known(
        [room.replace(" ", "-") for room in dict.fromkeys(rooms)],
        [Timer(id="", room="home", kind=kind, label=label, due=now) for kind, label in timers],
        {name: [ListItem(id="", text=text) for text in texts] for name, texts in lists.items()},
        [Memory(id="", text=text, at=now) for text in memories],
    )


def labelled(found: Match) -> tuple[str, dict]:
    """A match, in the form of a label."""
    slots = {name: getattr(found, name) for name in (*_FREE_TEXT, "items", "seconds", "by", "of_seconds")}
    slots |= {"clock": _clock(found.clock), "of_clock": _clock(found.of_clock)}
    if not found.action.startswith("set_"):
        slots["kind"] = found.kind
    if found.all and found.action == "announce":
        slots["room"] = "all"
    elif found.action in ("cancel_timer", "forget"):
        slots["all"] = found.all
    if day := found.to_day or found.day:
        if day.weekday is not None:
            slots["day"] = WEEKDAYS[day.weekday]
        elif day.has_date:
            slots["day"] = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(day.ahead, "later")
    return "stop" if found.action.startswith("undo") else found.action, slots


def comparable(action: str, slots: dict) -> dict:
    plain = {name: _plain(value) if name in _FREE_TEXT else value for name, value in slots.items() if value}
    if "items" in plain:
        plain["items"] = [_plain(item) for item in plain["items"]]
    return {"action": action, **plain}


def _plain(text: str) -> str:
    words = re.findall(r"\w+", re.sub("['’]", "", text.lower()))
    return " ".join(word for word in words if word not in _IGNORED_WORDS)


def _clock(clock: Clock | None) -> str | None:
    if clock is None:
        return None
    half = (" am" if clock.hour < 12 else " pm") if clock.is_exact else ""
    return f"{clock.hour % 12 or 12}:{clock.minute:02}{half}"
