"""Reads a question about the time or the date: here, elsewhere, or how long until."""

import re
from itertools import groupby

from agent.lang.english.requests.cues import cue_in, without
from agent.lang.english.requests.vocabulary import read, the
from agent.lang.english.requests.words import Word, as_said, joined, phrase, rewrite
from agent.lang.english.times.reader import when_of
from agent.lang.requests.clock import ClockRequest
from agent.lang.when import Clock, Day, When

_ACTIONS = (
    (
        "until",
        r"\bhow (long|much time|much longer|many (more )?(days|weeks|months|sleeps|hours|minutes"
        r"|0\w+))\b.*\b(until|till|to|left for"
        r"|before|since)\b|^how (long|many days) ago (was|is) 0day$",
    ),
    ("difference", r"\b(difference|different|ahead|behind|compared)\b"),
    (
        "zone",
        r"\b(what|which|the|my|\w+'s) (\w+ )?(time zone|timezone)\b(?<!in the time zone)"
        r"|^(?!.*\btime\b(?! zone)).*\b(time zone|timezone)$",
    ),
    ("time", r"\b(time|clock|hour|convert|how late is it)\b"),
    (
        "date",
        r"\b(date|day|month|year|weekday)\b|^when (is|was|does) 0day( fall)?$|^(what is|is it"
        r"|is 0day( an?| the)?) 0day|\b(what|when) will it be\b",
    ),
)
_KIND_OF_PLACE = phrase("(?:the )?(?:city|town|state|country) of|on your (?:watch|clock)")
_HERE = phrase("(?:this|my|our)(?: current)? (?:city|town|location|place|area|country)")
_AMERICA = phrase("(?<=in )us|(?<=the )us")
_FROM_NOW = phrase("between now and")
_ASKS_OUTRIGHT = phrase("what (?:time is it|time it is|is the time)|(?:what|which) (?:time zone|timezone)")
_CHANGES = re.compile(r"\b(set|change|switch|update|adjust)\b.*\b(time zone|timezone)\b")
_MOMENT = r"(?:(?:at |on )?0(?:day|clock) )+"
_BETWEEN = phrase(rf"(?:between|from|since) {_MOMENT}(?=(?:and|to|until|till) (?:at |on )?0(?:day|clock))\w+")
_HOW_LONG = re.compile(r"\b(?:how (?:long|much time|many)|number of)\b(?: more)?(?: (weeks|months|hours))?")
_DAYS_IN = re.compile(
    r"how many days (?:(?:are|were|will) )?(?:there )?(?:be )?(?P<left>left |remain )?(?:in |does |has )?"
    r"(?P<named>.+?)(?: have| got)?"
)
_IS_LEAP = re.compile(
    r"(?:is|was|will) (?:it|this|(?P<named>.+?))(?: be| going to be)? a leap year(?: this year)?"
)
_ASKS_THE_TIME = re.compile(r"\b(what (is the )?(current )?time\b(?! zone)|time in\b|current time\b)")


def calendar_question(words: list[Word], said: str) -> ClockRequest | None:
    """How many days a month or a year has, or has left, and whether it is a leap year."""
    text = as_said(words, said).lower()
    if re.fullmatch(r"when(?: is|'s) the next leap year", text):
        return ClockRequest("next_leap")
    if not (found := _DAYS_IN.fullmatch(text) or _IS_LEAP.fullmatch(text)):
        return None
    named = re.sub(r"^(?:the month of|the year(?= \d))\s|^the(?= month| year)", "", found["named"] or "year")
    if named.isdigit():
        day: Day | None = Day(year=int(named)) if len(named) == 4 and int(named) else None
    else:
        read_out = read(named if re.match("this|next|last", named) else f"this {named}")
        day = read_out[0].value if len(read_out) == 1 and isinstance(read_out[0].value, Day) else None
    if not (day and day.is_stretch and (day.month or day.year or day.period in ("month", "year"))):
        return None
    if found.re is _IS_LEAP and (day.month or day.period == "month"):
        return None
    action = "is_leap" if found.re is _IS_LEAP else "days_left" if found["left"] else "days_in"
    return ClockRequest(action, day=day)


def clock_question(words: list[Word], said: str) -> ClockRequest | None:
    """Every run of words that it does not know is taken for a place, which the skill has to find."""
    words = rewrite(without(words, _KIND_OF_PLACE), _HERE, lambda _: "here")
    words = rewrite(words, _AMERICA, lambda _: "usa")
    words = rewrite(words, _FROM_NOW, lambda _: "until")
    asked = cue_in(words, _ASKS_OUTRIGHT)
    if asked and any(_places(asked.after, said)) and all(word.value is None for word in asked.before):
        words = asked.words + asked.after  # What leads up to it names no place.
    text = joined(words)
    if _CHANGES.search(text):
        return ClockRequest("set_zone")
    how_long = _HOW_LONG.search(text)
    unit = (how_long and how_long[1]) or ""
    if how_long and (between := cue_in(words, _BETWEEN)):
        start, end = when_of(between.words), when_of(between.after)
        is_elsewhere = _places(words, said) or any(one.clock.zone for one in (start, end) if one.clock)
        found = ClockRequest("between", day=end.day, clock=end.clock, start=start, unit=unit)
        return None if is_elsewhere or bool(start.clock) != bool(end.clock) else found
    action = next((name for name, pattern in _ACTIONS if re.search(pattern, text)), "")
    when = when_of(words)
    if action == "date" and when.repeat and when.repeat.nth:  # "The last Sunday of the month."
        when = When(day=Day(weekday=when.repeat.weekdays[0], nth=when.repeat.nth))
    places = _places(words, said)
    if action == "zone" and (_ASKS_THE_TIME.search(text) or when.clock):
        action = "time"
    if not action and when.clock and (places or when.clock.zone):
        action = "time"
    is_whole = {
        "until": bool(when.clock or when.day) and not any(places),
        "difference": any(places) and bool(re.search(r"\b(time|hours?|timezones?)\b", text)),
        "zone": True,
        "time": not when.clock or any(places) or bool(when.clock.zone),
        "date": not when.clock,
    }
    if re.search(r"\ba (date|time)\b|\bleft in\b|^how is", text) or re.match(
        r"(?i)\W*what(?:'s| is) on\b", said
    ):
        return None
    if not is_whole.get(action) or when.repeat or len(places) > 2:
        return None
    is_both = action == "time" and bool(re.search(r"\b(date|(?<!of )day)\b", text))
    seconds = (when.seconds or 0) * (-1 if "ago" in text.split() else 1)
    return ClockRequest(
        action, all=is_both, day=when.day, places=places, clock=when.clock, seconds=seconds, unit=unit
    )


def _places(words: list[Word], said: str) -> tuple[str, ...]:
    """The one that a time of day is given for comes first."""
    found: list[tuple[int, str]] = []
    runs = groupby(
        enumerate(words), lambda one: one[1].value is None and one[1].text not in the("about_time")
    )
    for is_name, run in runs:
        places, some = zip(*run, strict=True)
        if is_name:
            found.append((places[0], re.sub(r"['’]s$", "", as_said(list(some), said))))
    found += [
        (at, "") for at, word in enumerate(words) if word.text in ("here", "our", "my", "local", "locally")
    ][:1]
    clocks = [(at, word.value) for at, word in enumerate(words) if isinstance(word.value, Clock)]
    if not any(name for _, name in found):
        return ()
    found.sort()
    if clocks and clocks[0][1].zone:
        return tuple(name for _, name in found if name)
    if clocks:
        at = clocks[0][0]
        is_asked = re.search(r"\b(what time|what is the time|convert)\b", joined(words[:at]))
        own = [one for one in found if one[0] > at and words[one[0] - 1].text != "to"][:1]
        if len(found) == 1 and not (own and is_asked and re.search(r"\b(when|if)\b", joined(words[:at]))):
            own = []
        own = own or ([min(found, key=lambda one: abs(one[0] - at))] if len(found) > 1 else [(at, "")])
        found = own + ([one for one in found if one not in own] or [(at, "")])
    return tuple(name for _, name in found)
