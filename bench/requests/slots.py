"""Checks a request against its label in slots.yaml.

at 06:00|18:00 DAY   one is set for either time, or for any with *, or one for each of several with commas
for SECONDS          a timer of that length is set
cancel 06:00         the alarm that was set for then is gone
add ITEM             a list has gained it
remove ITEM @LIST    it is gone from that list, by default the shopping list
has ITEM @LIST       it says that the list has it
says TEXT, day N     the reply has that text, or the date in N days
"""

import hashlib
import re
from datetime import UTC, datetime, time, timedelta
from functools import cache
from pathlib import Path

import yaml

from bench.requests.box import Box


@cache
def _labels() -> dict[str, str]:
    return yaml.safe_load(Path(__file__).with_name("slots.yaml").read_text())


def label_of(text: str) -> str | None:
    return _labels().get(hashlib.sha256(text.encode()).hexdigest()[:10])


async def prepare(box: Box, label: str) -> None:
    kind, _, wanted = label.partition(" ")
    if kind in ("remove", "has"):
        item, _, name = wanted.partition(" @")
        await box.api("POST", f"/api/lists/{name or 'shopping'}", {"text": item})
    elif kind == "cancel":
        due = datetime.combine(datetime.now(UTC) + timedelta(1), time.fromisoformat(wanted), UTC)
        await box.api("POST", f"/api/rooms/{box.room}/timers", {"kind": "alarm", "due": due.isoformat()})


def holds(label: str, reply: str, timers: list[dict], items: list[str]) -> bool:
    kind, _, wanted = label.partition(" ")
    item = wanted.partition(" @")[0]
    match kind:
        case "at":
            times, _, day = wanted.partition(" ")
            each = times.split(",")
            return len(timers) == len(each) and all(
                any(_is_at(it, one, day) for it in timers) for one in each
            )
        case "for":
            return [timer["seconds"] for timer in timers] == [int(wanted)]
        case "cancel":
            return not timers
        case "add":
            return item in [text.lower().removeprefix("the ") for text in items]
        case "remove":
            return item not in items
        case "has":
            return reply.startswith("Yes")
        case "day":
            day = datetime.now(UTC) + timedelta(int(wanted))
            return f"{day:%B} {day.day}, {day.year}" in reply
    answer = reply.partition(" is ")[2] or reply
    return bool(re.search(rf"(?<![\d.]){re.escape(wanted)}" + r"(?!\d|\.\d)" * ("." not in wanted), answer))


def _is_at(timer: dict, times: str, day: str) -> bool:
    due, now = datetime.fromisoformat(timer["due"]).astimezone(UTC), datetime.now(UTC)
    days = {f"{due:%a}", f"{due:%m-%d}", f"{due:-%d}", f"+{(due.date() - now.date()).days}"}
    is_on_the_day = not day or day in days or f"FREQ={day}" in (timer["repeat"] or "")
    return is_on_the_day and (times == "*" or f"{due:%H:%M}" in times.split("|"))
