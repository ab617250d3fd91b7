"""Repeats: "weekdays", "Mondays and Thursdays", "every other week", "the first of the month"."""

import re
from dataclasses import replace

from agent.lang.english.requests.words import Replacement, Word, phrase, rewrite
from agent.lang.english.times.days import DAY_PART, NOT_A_NAME, NTH, WEEKDAY, number_of, weekday_of
from agent.lang.when import Frequency, Repeat

REPEAT = "0repeat"

_UNITS: dict[str, tuple[Frequency, int]] = {
    "half (?:an )?hour": ("MINUTELY", 30),
    "min": ("MINUTELY", 1),
    "hour": ("HOURLY", 1),
    "fortnight|biweekly": ("WEEKLY", 2),
    f"day|daily|{DAY_PART}": ("DAILY", 1),
    "week": ("WEEKLY", 1),
    "month": ("MONTHLY", 1),
    "year|annual": ("YEARLY", 1),
}
_WORKDAY = r"(?:week|work|working|business|school) ?(?:day|night)"
_NAME = rf"(?:{WEEKDAY}|{_WORKDAY}|week ?end)"
_MORE = rf"(?: (?:and |or |to |through |thru )?(?:on |every )?{_NAME}s?(?! off$)){{0,6}}"
_EVERY = r"(?:every|each)(?: single)?"
_INTERVAL = rf"(?:other|alternate|\d{{1,3}}|couple of|{NTH})"
_SEVERAL = r"(?:twice|[2-9] times)"
_MONTHLY = rf"of (?:{_EVERY}(?: {_INTERVAL})?|the) months?"
_REPEAT = phrase(
    rf"(?:on )?(?:(?P<monthly>(?:the |{_EVERY} )?(?:(?:{NTH}|last)(?: day| {WEEKDAY})?|end(?! of the))"
    rf" {_MONTHLY}|{_EVERY} (?:first|1st|last) {WEEKDAY})"
    rf"|(?:{_EVERY}(?: {_INTERVAL})?|alternate|all) {_NAME}s?{_MORE}|{_NAME}s{_MORE}|{_WORKDAY}"
    rf"|{_SEVERAL} (?:(?:a|per|every|each) (?:day|week|month)|daily|weekly)"
    rf"|(?:from )?{WEEKDAY} (?:to|through|thru) {WEEKDAY}|(?:every day )?during the week"
    rf"|(?:{_EVERY}(?: {_INTERVAL})?|once (?:an?|every|per)) "
    rf"(?:half (?:an )?hour|minute|min|hour|day(?: of the week)?|week|fortnight|month|year|{DAY_PART})s?"
    r"|everyday|all days|7 days a week|(?:hour|dai|night|week|biweek|fortnight|month|year|annual)ly)"
    rf"(?: {DAY_PART}s?)?"
    rf"(?: (?:except|but not|but|apart from|other than)(?: on| for| at)?(?: the)? (?P<but>{_NAME}s?{_MORE}))?"
    rf"{NOT_A_NAME}"
)
_TWO_IN_ONE = phrase(
    rf"(?P<every>{_EVERY}) {DAY_PART} and (?:at )?(?P<part>{DAY_PART})"
    rf"|(?P<first>the {NTH}) and (?:the )?(?P<second>(?:{NTH}|last)(?: day)? (?P<monthly>{_MONTHLY}))"
)


def with_repeats_marked(words: list[Word]) -> list[Word]:
    return rewrite(rewrite(words, _TWO_IN_ONE, _each_in_full), _REPEAT, _repeat)


def _each_in_full(found: re.Match[str]) -> str:
    """ "Every morning and evening", "the 1st and 15th of the month"."""
    if found["every"]:
        return f"{found[0].partition(' and ')[0]} and {found['every']} {found['part']}"
    return f"{found['first']} {found['monthly']} and the {found['second']}"


def _repeat(found: re.Match[str]) -> Replacement:
    text = found[0].removesuffix(found["but"] or "")
    repeat = _monthly(text) if found["monthly"] else _by_weekday(text) or _by_unit(text)
    if found["but"]:
        kept = set(repeat.weekdays or range(7)) - set(_weekdays(found["but"]))
        if not kept or (repeat.frequency, repeat.interval) not in (("DAILY", 1), ("WEEKLY", 1)):
            return None
        repeat = Repeat("WEEKLY", weekdays=tuple(sorted(kept)))
    part = re.search(rf"(?<!fort){DAY_PART}", text)
    repeat = replace(repeat, part=part[0] if part else "", is_several=bool(re.match(_SEVERAL, text)))
    return (REPEAT, repeat) if repeat.interval else None


def _interval(text: str) -> int:
    found = re.search(rf"(?:every |each |(?=alternate))({_INTERVAL}) ", text)
    if not found:
        return 1
    return 2 if found[1] in ("other", "alternate", "couple of") else number_of(found[1])


def _monthly(text: str) -> Repeat:
    which, _, months = text.partition(" of ")
    weekday = re.search(WEEKDAY, which)
    repeat = Repeat("MONTHLY", _interval(months))
    if weekday:
        return replace(repeat, weekdays=(weekday_of(weekday[0]),), nth=number_of(which))
    return replace(repeat, day=number_of(which))


def _by_weekday(text: str) -> Repeat | None:
    weekdays = _weekdays(text)
    return Repeat("WEEKLY", _interval(text), weekdays) if weekdays else None


def _by_unit(text: str) -> Repeat:
    frequency, interval = next(unit for pattern, unit in _UNITS.items() if re.search(pattern, text))
    return Repeat(frequency, interval * _interval(text))


def _weekdays(text: str) -> tuple[int, ...]:
    days = set(range(5) if re.search(f"{_WORKDAY}|during", text) else ())
    days.update((5, 6) if re.search("week ?end", text) else ())
    for first, last in re.findall(rf"\b({WEEKDAY})s?(?: (?:to|through|thru) ({WEEKDAY}))?", text):
        start = weekday_of(first)
        days.update((start + step) % 7 for step in range((weekday_of(last or first) - start) % 7 + 1))
    return tuple(sorted(days))
