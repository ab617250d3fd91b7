"""How long a repeat or a pause lasts: "until Friday", "for a week", "from nine to five"."""

import re
from dataclasses import replace

from agent.lang.english.requests.words import Replacement, Word, as_said, phrase, rewrite
from agent.lang.english.times.clocks import CLOCK
from agent.lang.english.times.days import DAY
from agent.lang.english.times.lengths import DURATION, amount
from agent.lang.english.times.repeats import REPEAT
from agent.lang.when import Clock, Day, Repeat, Span

SPAN = "0span"
EXCEPT = (
    "(?:except|but not|(?:apart|aside) from|other than|excluding|without|besides|minus"
    "|with the exception of)(?: for| on)?"
)

_DAY_S = 86400
_PERIOD_DAYS = {"DAILY": 1, "WEEKLY": 7, "MONTHLY": 31, "YEARLY": 366}
_SPAN = phrase(
    rf"(?P<hours>(?:from|between) {CLOCK} (?:and|to|until|till) (?:{CLOCK}|1?\d))"
    rf"|(?P<until>(?:(?:up )?(?:until|till)|through|thru|ending|(?<=from {DAY} )to) (?:{DAY}|{CLOCK}))"
    rf"|(?P<first>(?:starting from|starting|beginning|from)(?: at)?(?: {CLOCK})? {DAY}(?: on| onwards?)?)"
    rf"|for (?:the next )?(?:{DURATION}|{DAY}|(?P<count>[1-9]\d?|a) (?P<unit>fortnight|month|year)s?)"
    rf"|(?P<but>{EXCEPT} (?:{DAY}|{REPEAT})(?: (?:and |or )?{DAY})*)"
    # "Do the exercise ten times" is a task.
    rf"|(?:(?<={CLOCK} )|(?<={REPEAT} ))(?P<times>[2-9]|[1-9]\d|{CLOCK}) times"
    r"(?: in all| in total)?(?! (?:an?|per)\b)"
)
_ALL = phrase(f"all(?= {DAY})")
_UNTIL = re.compile(f" (?:to|until|till|through|thru) {DAY}")


def with_spans_marked(words: list[Word], said: str, repeat: Repeat) -> list[Word]:
    """What cannot bound `repeat` stays as it is: "every day, run for an hour"."""

    def span(found: re.Match[str]) -> Replacement:
        start = found.string.count(" ", 0, found.start())
        marked = _span(found, words[start : start + found[0].count(" ") + 1], said, repeat)
        return (SPAN, marked) if marked else None

    return rewrite(words, _SPAN, span)


def with_every_day_implied(words: list[Word], said: str) -> list[Word]:
    """ "Wake me at seven until Friday", or "all next week"."""
    daily = Repeat("DAILY")
    marked = rewrite(with_spans_marked(words, said, daily), _ALL, lambda _: (REPEAT, daily))
    if marked == words or not any(word.text == CLOCK for word in marked):
        return words
    return [*marked, replace(marked[-1], text=REPEAT, value=daily, opens_clause=False)]


def with_pauses_marked(words: list[Word], said: str) -> list[Word]:
    """To be off "from Thursday to Saturday" is to be so once."""
    words = with_spans_marked(words, said, Repeat("DAILY"))
    for place, word in enumerate(words):
        if isinstance(word.value, Repeat) and as_said([word], said).lower().startswith("from"):
            days = word.value.weekdays
            first = next((day for day in days if (day - 1) % 7 not in days), 0)
            span = Span(first=Day(weekday=first), seconds=len(days) * _DAY_S)
            words[place] = replace(word, text=SPAN, value=span)
    return words


def _span(found: re.Match[str], words: list[Word], said: str, repeat: Repeat) -> Span | None:
    values = [word.value for word in words if word.value is not None]
    period_s = repeat.step_s or _PERIOD_DAYS[repeat.frequency] * repeat.interval * _DAY_S
    match values:
        case _ if found["but"]:
            days = (one.days() if isinstance(one, Repeat) else [one] for one in values)
            return Span(but=tuple(day for some in days for day in some if isinstance(day, Day)))
        case [*marked] if found["times"]:  # After a repeat, a bare number has been taken for an hour.
            hours = [one.hour for one in marked if isinstance(one, Clock)]
            return Span(count=hours[0] if hours else int(found["times"]))
        case [Clock() as opens, *_] if found["hours"] and repeat.step_s:
            closes = words[-1].value or Clock(int(words[-1].text), is_exact=False)
            return Span(opens=opens, closes=closes) if isinstance(closes, Clock) else None
        case [Clock() as closes] if found["until"] and repeat.step_s:
            return Span(closes=closes)
        case [Day() as day] if found["until"] and day.has_date:
            return Span(until=day, is_through=words[0].text in ("to", "through", "thru"))
        case [*clocks, Day() as day] if found["first"]:
            starts = next((one.during(day.part) for one in clocks if isinstance(one, Clock)), None)
            # A single day is the first anyway, and may give a weekly repeat its weekday.
            is_bound = day.is_stretch or repeat.step_s or _UNTIL.match(found.string, found.end())
            return Span(first=day, opens=starts) if day.has_date and is_bound else None
        case [Day() as day] if day.length > 1:
            return Span(seconds=day.length * _DAY_S)
        case [Day() as day] if day.period in ("week", "month") and not day.is_one_day:
            if as_said(words, said).lower().startswith("for the next"):
                return _lasting(1, day.period)
            return None if day.step else Span(until=_last_of(day), is_through=True)
        case [int(seconds)] if seconds > period_s:
            return Span(seconds=seconds)
        case [] if found["unit"]:
            return _lasting(int(amount(found["count"])), found["unit"])
    return None


def _lasting(count: int, unit: str) -> Span:
    days, months = {"week": (7, 0), "fortnight": (14, 0), "month": (0, 1), "year": (0, 12)}[unit]
    return Span(seconds=count * days * _DAY_S, months=count * months)


def _last_of(stretch: Day) -> Day:
    return Day(period="week", weekday=6) if stretch.period == "week" else Day(period="month", day=-1)
