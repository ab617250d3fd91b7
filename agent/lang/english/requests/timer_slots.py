"""The names and times that a template about timers has caught."""

import re
from dataclasses import replace
from typing import TypeVar

from agent.lang.english.requests.catch import Catch, day_of, values
from agent.lang.english.requests.free_text import Refused, plain_name, task
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, as_said, joined
from agent.lang.requests.timers import KINDS, TimerRequest
from agent.lang.when import Clock, Day, Repeat, When

SNOOZE_S = 9 * 60
_AS_WELL = re.compile(r"(?i)\b(add|include|too|also|as well)\b")
_ONLY_ONCE = re.compile(r"(?i)\b(this|coming) \w+day")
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
        is_pronoun = len(words) > 1 and words[-1].text == "1" and words[-2].value is not None
        words = words[:-1] if is_pronoun else words  # "The ten minute one."
        while words and (
            words[0].value is not None
            or words[0].text in the("determiners") | the("every_one")
            or (words[0].text in ("at", "for") and times)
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
        elif slot in catch.free and catch.metadata.get("needs") and not is_pronoun:
            raise Refused
    if "task" in catch.free:
        task(catch.free["task"])
        labels.append(as_said(catch.free["task"], catch.said))
    if len(labels) > 1:
        raise Refused
    return "".join(labels), times, is_all


def new_timer(found: TimerRequest, catch: Catch) -> TimerRequest:
    label, times, is_all = _naming(catch)
    if times or is_all:
        raise Refused
    seconds, clock = _only(values(catch.fixed, int)), _only(values(catch.fixed, Clock))
    if found.action == "snooze":
        return replace(found, kind="alarm").at(When(seconds or SNOOZE_S))
    kind = KINDS[found.action.removeprefix("set_")]
    return replace(found, kind=kind, label=label).at(When(seconds, clock, day_of(catch.fixed)))


def running_timer(found: TimerRequest, catch: Catch) -> TimerRequest:
    label, times, is_all = _naming(catch)
    names = [word.text for word in catch.fixed if word.text.removesuffix("s") in KINDS]
    kinds = {KINDS[name.removesuffix("s")] for name in names}
    changes = found.action == "change_timer"
    naming = times if changes else times + catch.fixed
    day, clock = day_of(naming), _only(values(naming, Clock))
    found = replace(
        found,
        kind=kinds.pop() if len(kinds) == 1 else found.kind,
        label="" if label.lower() in ("next", "last") and found.action == "check_timers" else label,
        of_seconds=_only(values(times, int)),
        of_clock=clock.during(day.part) if clock and day else clock,
        day=day,
        repeat=next(iter(values(catch.fixed, Repeat)), None),
    )
    if found.action == "cancel_timer":
        is_plural = any(name.endswith("s") for name in names)
        return replace(found, all=found.all or is_all or is_plural)
    return _change(found, catch) if changes else found


def _weekly(catch: Catch) -> Repeat | None:
    """ "Add Saturday" means every one. "Add this Saturday" and "add tomorrow" do not."""
    days = values(catch.fixed, Day)
    weekdays = [day.weekday for day in days if day.weekday is not None and day == Day(weekday=day.weekday)]
    if len(weekdays) < len(days) or (days and _ONLY_ONCE.search(catch.said)):
        raise Refused
    return Repeat("WEEKLY", weekdays=tuple(sorted(weekdays))) if days else None


def _change(found: TimerRequest, catch: Catch) -> TimerRequest:
    lengths, clocks, text = values(catch.fixed, int), values(catch.fixed, Clock), joined(catch.fixed)
    if "new" in catch.free:
        return replace(found, new_label=plain_name(catch.free["new"], catch.said))
    if "sign" in catch.metadata:
        return replace(found, by=catch.metadata["sign"] * lengths[0])
    if lengths and clocks:
        raise Refused
    old, new = (-1, 0) if re.search("instead of|rather than| not ", text) else (0, -1)
    found = replace(found, or_new=old < 0 and text.startswith(("set ", "wake ")))
    if lengths:
        return replace(
            found, seconds=lengths[new], of_seconds=lengths[old] if lengths[1:] else found.of_seconds
        )
    if not clocks:
        repeat = found.repeat or _weekly(catch)
        return replace(found, repeat=repeat, adds_days=bool(repeat and _AS_WELL.search(catch.said)))
    if found.kind == "timer" and not clocks[new].is_exact:
        raise Refused
    day = day_of(catch.fixed)
    return replace(
        found,
        clock=clocks[new].during(day.part if day else ""),
        to_day=day if day and day.has_date else None,
        of_clock=clocks[old] if clocks[1:] else found.of_clock,
    )
