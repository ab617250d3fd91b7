"""Finds the lengths, times, days and repeats in a sentence, and what is left without them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from agent.lang.translated.time_words import TimeWords, slots_in
from agent.lang.translated.words import Word, joined, within
from agent.lang.when import Clock, Day, Repeat, When

Value = int | Clock | Day | Repeat


class _Mark(NamedTuple):
    start: int  # in the joined words
    end: int
    value: Value
    lead: str


class Timed(NamedTuple):
    rest: list[Word]
    when: When  # empty, too, if it says more about the time than could be read
    is_unclear: bool


def timed(said: str, words: list[Word], known: TimeWords, *, prefer: type[Value], in_a_task: bool) -> Timed:
    """`prefer` settles "2 heures". `in_a_task`, numbers and times may be a part of what is to be done."""
    digits = list(_with_commas(known.in_digits(words), said))
    text = joined(digits)
    kept: list[_Mark] = []
    used: list[tuple[int, int]] = []
    end, is_unclear = 0, False
    for mark in sorted(
        _marks(text, known), key=lambda one: (one.start, -one.end, type(one.value) is not prefer)
    ):
        if mark.start < end:
            continue
        end, last = mark.end, kept[-1] if kept else None
        between = text[last.end : mark.start].strip(" ,") if last else "?"
        same = next((one for one in kept if type(one.value) is type(mark.value)), None)
        is_joined = not between or bool(known.joint.fullmatch(between))
        is_corrected = bool(known.correction.fullmatch(between))
        if in_a_task and not (is_corrected or (is_joined and same) or _is_sure(mark, not between, known)):
            continue
        if same and last and is_corrected:
            kept.remove(same)
        elif same and (both := _together(same.value, mark.value, is_joined)) is not None:
            kept.remove(same)
            mark = mark._replace(value=both)
        elif same and is_joined and between:
            is_unclear = True  # "At eight and at ten."
        elif same:
            continue
        kept.append(mark)
        used.append((last.end + 1 if last and same and (is_joined or is_corrected) else mark.start, mark.end))
    for found in known.unread.finditer(text):
        if not any(start <= found.start() < end for start, end in used):
            is_unclear = True
            used.append(found.span())
    gone = [word for span in used for word in within(digits, *span)]
    rest = [word for word in words if not any(one.start <= word.start < one.end for one in gone)]
    return Timed(rest, When() if is_unclear else _when([mark.value for mark in kept]), is_unclear)


def _with_commas(words: Sequence[Word], said: str) -> Iterator[Word]:
    """A comma keeps a number apart from the time before it: "um 8, 10 Eier zu kaufen"."""
    for before, word in zip([None, *words], words, strict=False):
        if before and word.text.isdigit() and "," in said[before.end : word.start]:
            yield Word(",", word.start, word.start)
        yield word


def _is_sure(mark: _Mark, follows_a_time: bool, known: TimeWords) -> bool:
    if isinstance(mark.value, int):
        return bool(known.delay.match(mark.lead))
    return (
        bool(known.sure.match(mark.lead))
        if mark.lead
        else follows_a_time or not isinstance(mark.value, Clock)
    )


def _together(first: Value, second: Value, is_joined: bool) -> Value | None:
    """ "An hour and ten minutes", or "tomorrow" and "in the evening"."""
    if isinstance(first, int) and isinstance(second, int) and is_joined and second < first:
        return first + second
    if isinstance(first, Day) and isinstance(second, Day) and not (first.has_date and second.has_date):
        return replace(first if first.has_date else second, part=first.part or second.part)
    return None


def _when(values: list[Value]) -> When:
    of: dict[type, Any] = {type(value): value for value in values}
    seconds, clock, day = of.get(int), of.get(Clock), of.get(Day)
    if seconds and seconds % 86400 == 0 and (clock or day) and not (day and day.has_date):
        day = replace(day or Day(), ahead=seconds // 86400)  # "In three days at nine."
        seconds = None
    return When(seconds, clock, day, of.get(Repeat))


def _marks(text: str, known: TimeWords) -> Iterator[_Mark]:
    for rule in known.rules:
        for found in rule.pattern.finditer(text):
            slots = slots_in(found)
            lead = slots.get("lead", "")
            if rule.kind != "clock" or lead or known.clock_marks.search(found[0]):
                yield _Mark(*found.span(), _READERS[rule.kind](slots, rule.given, known), lead)


def _number(text: str) -> float:
    return float(text.replace(",", ".")) if text[0].isdigit() else 1


def _length(slots: dict[str, str], given: Mapping[str, Any], known: TimeWords) -> int:
    unit = given.get("unit") or known.units[slots["unit"]]
    number = given.get("n") or _number(slots.get("n", "1"))
    return round(int(unit) * float(number + given.get("plus", 0) + int(slots.get("loose_minute", 0)) / 60))


def _clock(slots: dict[str, str], given: Mapping[str, Any], _: TimeWords) -> Clock:
    hour = given["hour"] if "hour" in given else int(_number(slots["hour"]))
    is_exact = given.get("is_exact") or not 0 < hour <= 12 or slots["hour"].startswith("0")
    minutes = given.get("sign", 1) * int(slots.get("minute") or slots.get("loose_minute") or 0)
    hour, minute = divmod((60 * hour + minutes + given.get("shift", 0)) % 1440, 60)
    return Clock(hour if is_exact else hour or 12, minute, is_exact)


def _day(slots: dict[str, str], given: Mapping[str, Any], known: TimeWords) -> Day:
    day = Day(**{"part": known.parts.get(slots.get("part", ""), ""), **given})
    if "day" in slots:
        month = known.months.get(slots.get("month", "")) or int(slots.get("month_number", 0)) or None
        return replace(day, month=month, day=int(slots["day"]))
    return replace(day, weekday=known.weekdays.get(slots.get("weekday", "")))


def _repeats(slots: dict[str, str], given: Mapping[str, Any], known: TimeWords) -> Repeat:
    repeat = Repeat.of(given["rule"])
    assert repeat
    days = {day for name, day in known.weekdays.items() if re.search(name, slots.get("weekdays", ""))}
    return replace(
        repeat,
        interval=int(_number(slots["n"])) if "n" in slots else repeat.interval,
        weekdays=tuple(sorted(days)) or repeat.weekdays,
        day=int(slots.get("day", 0)) or None,
        part=known.parts.get(slots.get("part", ""), ""),
    )


_READERS: dict[str, Callable[[dict[str, str], Mapping[str, Any], TimeWords], Value]] = {
    "length": _length,
    "clock": _clock,
    "day": _day,
    "repeat": _repeats,
}
