"""Several moments in one phrase: "on Tuesday and Friday at six", "at 7 on weekdays and 9 on Sundays"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from agent.lang.english.requests.cues import cue_in
from agent.lang.english.requests.words import Word, phrase
from agent.lang.english.times.clocks import CLOCK
from agent.lang.english.times.days import DAY
from agent.lang.english.times.lengths import DURATION
from agent.lang.english.times.reader import merged, when_at
from agent.lang.english.times.repeats import REPEAT
from agent.lang.when import Clock, When

_MARK = f"(?:{CLOCK}|{DAY}|{REPEAT})"
_NEXT = rf"(?: (?:at|on|for))? {_MARK}"
_AND = " and(?: then| again| also)*"
_SERIES = phrase(
    rf"{_MARK}(?:{_NEXT})*(?:{_AND}(?:{_NEXT})+)+"
    rf"|(?<=in ){DURATION}(?: in {DURATION})*(?:{_AND} in {DURATION})+"
)


class Series(NamedTuple):
    words: list[Word]  # of the whole sentence, with the first moment in the place of them all
    first: list[Word]
    others: tuple[When, ...] = ()


def series_in(words: list[Word]) -> Series:
    cue = cue_in(words, _SERIES)
    moments = _moments(_parts(cue.words)) if cue else []
    if not (cue and moments[1:]):
        return Series(words, [])
    whole = replace(cue.words[0], end=cue.words[-1].end)
    when = moments[0]
    values = {CLOCK: when.clock, DAY: when.day, REPEAT: when.repeat, DURATION: when.seconds}
    first = [replace(whole, text=text, value=value) for text, value in values.items() if value]
    return Series(cue.before + first + cue.after, first, tuple(moments[1:]))


def _parts(words: list[Word]) -> list[When]:
    """Recognisers leave out commas, so a second day also begins a new part."""
    parts = [When()]
    for place, word in enumerate(words):
        one = when_at(words, place)
        both = None if word.text == "and" else merged(parts[-1], one)
        parts[-1:] = [parts[-1], one] if both is None else [both]
    return [_with_part_of_day(part) if part.day else part for part in parts]


def _with_part_of_day(when: When) -> When:
    """ "Eight in the evening" names no day."""
    if not when.clock:
        return when
    day = when.day if when.day and when.day.has_date else None
    return replace(when, clock=when.clock.during(when.part), day=day)


def _moments(parts: list[When]) -> list[When]:
    """Days that have no times of their own share them all."""
    if parts[0].seconds:
        return parts
    if sum(bool(part.clock and (part.day or part.repeat)) for part in parts) > 1:
        for place in range(1, len(parts)):
            parts[place] = parts[place].beside(parts[place - 1])
        return parts
    days = [replace(part, clock=None) for part in parts if part.day or part.repeat]
    clocks: list[Clock | None] = [*_in_one_half([part.clock for part in parts if part.clock])]
    pairs = product(days or [When()], clocks or [None])
    return list(dict.fromkeys(_with_part_of_day(replace(day, clock=clock)) for day, clock in pairs))


def _in_one_half(clocks: list[Clock]) -> Iterator[Clock]:
    """ "At 7 am and 7:30" and "at 6 and 7 pm" keep to one half of the day. "At 9 and 5 pm" does not."""
    exact = next((clock for clock in clocks if clock.is_exact), None)
    dial = [clock.hour % 12 for clock in clocks]
    for clock in clocks:
        yield (
            clock.during("morning" if exact.hour < 12 else "afternoon")
            if exact and dial == sorted(dial)
            else clock
        )
