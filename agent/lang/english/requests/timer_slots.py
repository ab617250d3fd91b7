"""The names and times in a request about timers, alarms or reminders."""

import re
from dataclasses import replace
from typing import TypeVar

from agent.lang.english.requests.catch import Catch, day_of, values
from agent.lang.english.requests.free_text import Refused, plain_name, task
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, joined
from agent.lang.requests.timers import Kind, TimerRequest
from agent.lang.when import Clock, Day, Repeat

SNOOZE_S = 9 * 60
_KINDS: dict[str, Kind] = {"timer": "timer", "alarm": "alarm", "reminder": "reminder"}
# "I need a new alarm clock" is shopping.
_GADGET = re.compile(r"\b(need|want|get|like|have) an? (\w+ timer|\w+ alarm|alarm clock)", re.IGNORECASE)
# "How long is a timer?" and "can you cancel alarms?" ask about them in general.
_IN_GENERAL = re.compile(
    r"\b(how|when|what time)\b.* an? (\w+ )?(timer|alarm|reminder)|\bcan you \w+ (timer|alarm|reminder)s\?",
    re.IGNORECASE,
)
_Value = TypeVar("_Value", int, Clock, Day)


def _only(found: list[_Value]) -> _Value | None:
    if len(found) > 1:
        raise Refused
    return found[0] if found else None


def _naming(catch: Catch) -> tuple[str, list[Word], bool]:
    """The label, the times that stood in its place ("the 10 minute timer"), and whether all are meant."""
    labels: list[str] = []
    times: list[Word] = []
    is_all = False
    for slot in ("name", "label"):
        words = catch.free.get(slot, [])
        while words and (
            words[0].value is not None
            or words[0].text in the("determiners") | the("every_one")
            or (words[0].text in ("at", "for") and times)
            or (words[0].text == "second" and catch.action.startswith("set_"))
        ):
            is_all |= words[0].text in the("every_one")
            times += [words[0]] * (words[0].value is not None)
            words = words[1:]
        while words and (words[-1].value is not None or (words[-1].text == "at" and times)):
            times += [words[-1]] * (words[-1].value is not None)
            words = words[:-1]
        if words and slot == "name" and any(word.text in the("not_alarms") for word in words):
            raise Refused
        if words:
            labels.append(plain_name(words, catch.said))
        elif slot in catch.free and catch.metadata.get("needs"):
            raise Refused
    if "task" in catch.free:
        labels.append(task(catch.free["task"], catch.said))
    if len(labels) > 1:
        raise Refused
    return "".join(labels), times, is_all


def new_timer(found: TimerRequest, catch: Catch) -> TimerRequest:
    label, times, is_all = _naming(catch)
    words = catch.fixed + times
    if any(isinstance(word.value, Repeat) for free in catch.free.values() for word in free):
        raise Refused
    seconds, clock, day = _only(values(words, int)), _only(values(words, Clock)), day_of(words)
    kind = _KINDS.get(found.action.removeprefix("set_"), "alarm")
    if found.action == "snooze":
        return replace(found, action="set_alarm", kind=kind, seconds=seconds or SNOOZE_S)
    has_time = seconds is not None or clock or (day and kind == "reminder")
    if is_all or (seconds is not None and (clock or day)) or (kind == "timer" and (clock or day)):
        raise Refused
    if not has_time and (catch.metadata.get("complete") or _has_a_time(catch.free.get("task", []))):
        raise Refused
    if catch.fixed[0].text == "said" and not has_time:  # Recognisers often write "said" for "set".
        raise Refused
    if not has_time and _GADGET.search(catch.said):
        raise Refused
    if clock and not clock.is_exact and "timer" in joined(catch.fixed):
        raise Refused  # "A timer for ten" is more likely minutes than o'clock.
    clock = clock.during(day.part) if clock and day else clock
    return replace(found, kind=kind, label=label, seconds=seconds, clock=clock, day=day)


def _has_a_time(words: list[Word]) -> bool:
    return any(word.value is not None or word.text in ("when", "if", "next", "later") for word in words)


def running_timer(found: TimerRequest, catch: Catch) -> TimerRequest:
    if _IN_GENERAL.search(catch.said):
        raise Refused
    label, times, is_all = _naming(catch)
    names = [word.text for word in catch.fixed if word.text.removesuffix("s") in _KINDS]
    kinds = {_KINDS[name.removesuffix("s")] for name in names}
    changes = found.action == "change_timer"
    day = day_of(times if changes else times + catch.fixed)
    clock = _only(values(times, Clock))
    found = replace(
        found,
        kind=kinds.pop() if len(kinds) == 1 else found.kind,
        label="" if label.lower() in ("next", "last") and found.action == "check_timers" else label,
        of_seconds=_only(values(times, int)),
        of_clock=clock.during(day.part) if clock and day else clock,
        day=day,
    )
    if found.action == "cancel_timer":
        is_plural = any(name.endswith("s") for name in names)
        return replace(found, all=found.all or is_all or is_plural)
    return _change(found, catch) if changes else found


def _change(found: TimerRequest, catch: Catch) -> TimerRequest:
    lengths, clocks, text = values(catch.fixed, int), values(catch.fixed, Clock), joined(catch.fixed)
    if "sign" in catch.metadata:
        return replace(found, by=catch.metadata["sign"] * lengths[0])
    if lengths and clocks:
        raise Refused
    old, new = (-1, 0) if re.search("instead of|rather than| not ", text) else (0, -1)
    if lengths:
        return replace(
            found, seconds=lengths[new], of_seconds=lengths[old] if lengths[1:] else found.of_seconds
        )
    if not clocks:
        return found
    if found.kind == "timer" and not clocks[new].is_exact:
        raise Refused
    day = day_of(catch.fixed)
    return replace(
        found,
        clock=clocks[new].during(day.part if day else ""),
        to_day=day if day and day.has_date else None,
        of_clock=clocks[old] if clocks[1:] else found.of_clock,
    )
