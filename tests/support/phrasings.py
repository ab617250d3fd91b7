"""Holds what the router makes of each model-written sentence of a file against its label."""

import json
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from agent.lang.request import Request
from agent.lang.when import WEEKDAYS, Clock
from agent.skills.household import Household
from tests.support.everyday_talk import Talk
from tests.support.front_door import FrontDoor

LABELLED = ("timers", "lists", "memory", "intercom", "clock", "control")
ROOMS = ("kitchen", "living room", "bedroom", "office", "garage", "study", "nursery")
TIMERS = ("pasta", "eggs", "tea", "pizza", "laundry")
SHOPPING = ("milk", "eggs", "bread", "butter")

_FREE_TEXT = ("label", "text", "list", "room")
_SLOTS = (
    *_FREE_TEXT,
    "items",
    "seconds",
    "by",
    "of_seconds",
    "clock",
    "of_clock",
    "kind",
    "all",
    "day",
    "to_day",
)
_IGNORED_WORDS = {"a", "an", "the", "some", "my", "that", "to", "about"}


async def misread(door: FrontDoor, say: Talk, path: Path) -> dict[str, list[dict]]:
    """What was made of each line that was not read as labelled."""
    lines = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    await furnish(door, say.household, lines)
    context, wrong = await say.context(""), {}
    for line in lines:
        route = await say.skills.route(replace(context, request=line["text"]))
        got = [comparable(*labelled(step.request)) for step in route.steps if step.name in LABELLED]
        if got != ([comparable(line["action"], line.get("slots", {}))] if line["action"] else []):
            wrong[line["text"]] = got
    return wrong


async def furnish(door: FrontDoor, household: Household, lines: list[dict]) -> None:
    """With whatever any request in the file takes for granted. The near misses meet the same household."""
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
    for room in set(rooms):
        await door.api("PATCH", f"/api/rooms/{room.replace(' ', '-')}", {})
    for kind, label in set(timers):
        await household.set_timer("home", kind=kind, label=label, seconds=3600)
    for name, texts in lists.items():
        for text in set(texts):
            await household.add_item(name, text)
    for text in set(memories):
        await household.remember(text)


def labelled(request: Request) -> tuple[str, dict]:
    """In the form of a label."""
    found = SimpleNamespace(**dict.fromkeys(_SLOTS) | vars(request))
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
