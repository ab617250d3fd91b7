"""What a sentence says about time."""

from collections.abc import Iterable
from dataclasses import replace

from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import Word
from agent.lang.when import Clock, Day, Repeat, Span, When

_SIGNS = {"before": -1, "beforehand": -1, "ahead": -1, "early": -1, "prior": -1, "after": 1}
_PREPOSITIONS = ("at", "on", "in", "for", "from", "by", "until", "till", "to", "around", "between", "and")


def times_in(said: str) -> list[Word]:
    """Each has its place in `said`, and a value: seconds, a `Clock`, a `Day` or a `Repeat`."""
    return [word for word in read(said) if word.value is not None]


def when_in(said: str) -> When:
    return when_of(read(said))


def when_of(words: list[Word]) -> When:
    """Where two phrases disagree, the first counts. It is false if they name no time."""
    when = When()
    for place in range(len(words)):
        when = merged(when, when_at(words, place)) or when
    return when


def without_times(said: str) -> str:
    """The rest, as it was said: "Lunch with Zoë" of "Lunch at noon on Friday with Zoë"."""
    words = read(said)
    return cut_out(
        said,
        (
            word
            for word, after in zip(words, [*words[1:], None], strict=False)
            if word.value is not None or (word.text in _PREPOSITIONS and after and after.value is not None)
        ),
    )


def cut_out(said: str, words: Iterable[Word], start: int = 0, end: int | None = None) -> str:
    """`said[start:end]`, without those words."""
    kept = []
    for word in words:
        kept.append(said[start : word.start].rstrip(", "))
        start = max(start, word.end)
    return " ".join(" ".join([*kept, said[start:end]]).split()).strip(" ,.?!")


def when_at(words: list[Word], place: int) -> When:
    """What that one word says. A length may be counted from another time: "15 minutes before"."""
    match words[place].value:
        case Clock() as clock:
            return When(clock=clock)
        case Day() as day:
            return When(day=day)
        case Repeat() as repeat:
            return When(repeat=repeat)
        case Span() as span:
            return When(clock=span.opens, span=span)
        case int(seconds):
            after = [word.text for word in words[place + 1 : place + 3]]
            sign = -1 if after == ["in", "advance"] else _SIGNS.get(after[0], 0) if after else 0
            return When(offset=sign * seconds) if sign else When(seconds=seconds)
    return When()


def merged(one: When, other: When) -> When | None:
    """None if they cannot be about the same moment."""
    day = _one_day(one.day, other.day) if one.day and other.day else one.day or other.day
    repeat = (
        _one_rule(one.repeat, other.repeat) if one.repeat and other.repeat else one.repeat or other.repeat
    )
    lengths = [when.seconds for when in (one, other) if when.seconds is not None]
    if (one.day and not day) or (one.repeat and not repeat) or (one.offset and other.offset):
        return None
    if lengths[1:] or (one.clock and other.clock and one.clock != other.clock):
        return None
    clock, offset = one.clock or other.clock, one.offset or other.offset
    return When(next(iter(lengths), None), clock, day, repeat, offset, one.span | other.span)


def _one_day(one: Day, other: Day) -> Day | None:
    """A day may come in halves: "tomorrow at seven in the morning", "next week at noon on Friday"."""
    if one.part and other.part and one.part != other.part:
        return None
    part = one.part or other.part
    one, other = sorted(
        (replace(one, part=part), replace(other, part=part)), key=lambda day: not day.is_one_day
    )
    if one == other or not other.has_date:
        return one
    if not one.has_date:
        return other
    is_unplaced = one.is_one_day and one.ahead is None and not (one.period or one.month or one.year)
    if is_unplaced and other.ahead is None and not other.is_one_day:
        return replace(one, period=other.period, step=other.step, month=other.month, year=other.year)
    return None


def _one_rule(one: Repeat, other: Repeat) -> Repeat | None:
    """ "Every other week on Mondays", "every hour on weekdays"."""
    one, other = sorted((one, other), key=lambda repeat: bool(repeat.weekdays or repeat.day))
    if one.weekdays or one.day or other.interval > 1:
        return one if one == other else None
    frequency = one.frequency if one.step_s else other.frequency
    return replace(other, frequency=frequency, interval=one.interval, part=one.part or other.part)
