"""Days and stretches of days: "Friday the 15th", "a week on Friday", "Christmas Eve", "next weekend"."""

import re
from dataclasses import replace

from agent.lang.english.requests.words import Replacement, Word, phrase, rewrite
from agent.lang.english.times.lengths import UNIT, amount
from agent.lang.holidays import HOLIDAYS
from agent.lang.when import WEEKDAYS, Day, Period

DAY = "0day"

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
_OTHER_NAMES = {
    "christmas": "xmas",
    "new year": "new year'?s",
    "easter": "easter sunday",
    "thanksgiving": "thanks giving",
    "pancake day": "shrove tuesday|mardi gras",
    "labor day": "labour day",
    "valentine's day": "valentine'?s",
    "veterans day": "veteran's day",
    "st patrick's day": "saint patrick'?s day",
    "martin luther king day": "mlk day",
    "chinese new year": "lunar new year",
    "eid": "eid al fitr",
}
_HOLIDAYS = {
    name: "|".join(filter(None, (_OTHER_NAMES.get(name), name.replace("'", "'?"))))
    for name in sorted(HOLIDAYS, key=len, reverse=True)
}

NTH = rf"(?:\d\d?(?:st|nd|rd|th)|(?:[23]0 )?(?:{'|'.join(ORDINALS)})|thirtieth)"
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)}|tues|weds|thurs?|fri)"
DAY_PART = "(?:morning|afternoon|evening|night)"
# "The weekend packing list" is a name.
NOT_A_NAME = r"(?! (?:(?!(?:to|on|my|the)\b)\w+ )?list\b)"
_FULL_MONTH = f"(?:{'|'.join(MONTHS)})"
_MONTH = f"(?:{_FULL_MONTH}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_NUMBER = rf"(?:3[01]|[12]\d|0?[1-9])(?! (?:[ap]m|oclock|{UNIT}))"
_YEAR = r"(?:(?:19|20) ?\d\d|2 thousand(?: and)? \d\d?)(?! [ap]m)"
_WHICH = r"(?:this coming|this past|this|(?:the )?(?:next|coming|upcoming|following|last)|the current)"
_IN_YEAR = rf"(?: (?:of |in )?(?:{_YEAR}|{_WHICH} year))?"
_OF_MONTH = rf"(?:(?:of|in) )?(?:{_MONTH}{_IN_YEAR}|{_WHICH} month)"
_CALENDAR = (
    rf"(?:the )?(?:{NTH}|last) {WEEKDAY} (?:(?=of|in){_OF_MONTH}|of the month)"
    rf"|(?:the )?(?:{NTH}(?: day)?|last day|end|start|beginning) {_OF_MONTH}|(?:the )?end of the month"
    rf"|{_MONTH} (?:the )?(?:{NTH}|{_NUMBER}){_IN_YEAR}"
    rf"|(?<!at )(?:the )?{_NUMBER} (?:of )?(?!may (?:i|we|be)\b){_MONTH}{_IN_YEAR}"
)
# A bare "the third" is a date only where no noun follows it.
_BARE_NTH = (
    rf"(?:the {NTH}|\d\d?(?:st|nd|rd|th))"
    r"(?= (?:at|to|in|on|and|that|about|for|until|till|please|is|i|remind|set|wake|fall|land"
    r"|\d\d+|[02-9])\b|$)"
)
_RELATIVE = r"(?:later )?(?:today|tonight)|tomm?orr?ow|yesterday"
_DATE = (
    rf"{_RELATIVE}|(?:19|20)\d\d [01]\d [0-3]\d"
    rf"|(?:on )?(?:(?:{_WHICH} )?(?:{'|'.join(_HOLIDAYS.values())})(?: day)?{_IN_YEAR}|{_CALENDAR}"
    rf"|{_WHICH} week (?:on )?{WEEKDAY}|(?:{_WHICH} )?{WEEKDAY}"
    rf"(?: (?:{_CALENDAR}|the {NTH}|\d\d?(?:st|nd|rd|th)|(?:of )?{_WHICH} week|after next))?)"
    rf"|(?:on |(?<=for )|(?<=by )|(?<=until )|(?<=is )|(?<=does )){_BARE_NTH}"
    rf"|(?:(?<=(?:st|nd|rd|th) and )|(?<=(?:st|nd|rd|th) to )|(?<=from )|(?<=till )){_BARE_NTH}"
    rf"|{_WHICH} month on the {NTH}|^the {NTH}(?= (?:is|falls|lands) (?:on )?wh)"
)
_COUNT = r"(?:\d{1,4}|an?|(?:a )?couple(?: of)?)"
_SPAN = rf"({_COUNT}) (day|week|fortnight|month|year)s?"
_SHIFT = (
    rf"(?:in )?(?:(?:{_SPAN}|(?:the )?day|the (?:week|{DAY_PART})) (?:from|after|before)"
    rf"|{_COUNT} (?:weeks?|fortnight)(?: on)?)"
)
_AWAY = (
    rf"(?:in|after(?! \S+ (?:day|week))) {_SPAN}(?: time)?(?! (?:and )?(?:\d+|an?) (?:{UNIT}"
    rf"|half))(?! (?:from|on {WEEKDAY}))"
    rf"|(?:in )?{_SPAN} (?:from now|ago)"
)
_STRETCH = (
    rf"(?:{_WHICH}|the rest of (?:the|this)) (?:week ?end|week|month|year)|the (?:week ?end|week) after next"
    rf"|(?:at|on|over|for) the week ?end|{_WHICH} (?:\d{{1,3}}|few|couple of) (?:days|weeks)"
    rf"|(?:(?:in|during|{_WHICH}) |(?<=until )|(?<=till )|(?<=starting )){_FULL_MONTH}{_IN_YEAR}"
)
_ONE_DAY = rf"(?:(?P<shift>{_SHIFT}) )?(?:{_DATE})(?P<week> week)?|{_AWAY}"
_DAY = phrase(
    rf"(?:(?:in the|this|at|on the) {DAY_PART} (?:of )?)?(?:{_ONE_DAY})"
    rf"(?: (?:in the |at )?{DAY_PART})?{NOT_A_NAME}"
    rf"|(?:{_STRETCH}){NOT_A_NAME}|(?:in the|this|at|last|(?:the )?next) {DAY_PART}"
    rf"|(?:(?<=[ap]m )|(?<=oclock )){DAY_PART}"
)
_AHEAD = {f"tomm?orr?ow|next {DAY_PART}": 1, f"yesterday|last {DAY_PART}": -1, "today|tonight": 0}
_PERIODS: tuple[Period, ...] = ("weekend", "week", "month", "year")
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_A_FEW = 3


def with_days_marked(words: list[Word]) -> list[Word]:
    return rewrite(words, _DAY, _day)


def weekday_of(name: str) -> int:
    return [full[:3] for full in WEEKDAYS].index(name[:3])


def number_of(nth: str) -> int:
    """From "21st", "20 first" or "last"."""
    if re.search("last|end", nth):
        return -1
    named = sum(ORDINALS.index(name) + 1 for name in nth.split() if name in ORDINALS)
    return named + sum(map(int, re.findall(r"\d+", nth))) + 30 * ("thirtieth" in nth)


def _day(found: re.Match[str]) -> Replacement:
    text = found[0].replace("week end", "weekend")
    part = next(iter(re.findall(rf"(?<!fort){DAY_PART}", text)), "")
    if shift := found["shift"]:
        day = _shifted(_dated(text.replace(shift, "", 1)), shift)
    elif re.search(_SPAN, text) and not re.search(_WHICH, text):
        day = _shifted(Day(0), text)
    elif found["week"]:  # "Friday week"
        day = _shifted(_dated(text.replace(" week", "")), "a week")
    else:
        day = _dated(text)
    if day.ahead is not None:
        day = replace(day, ahead=day.ahead + day.days_after, days_after=0)
    return DAY, replace(day, part=part)


def _shifted(day: Day, shift: str) -> Day:
    span = re.search(_SPAN, shift)
    count, unit = (int(amount(span[1])), span[2]) if span else (1, "week" if "week" in shift else "day")
    count *= -1 if re.search("before|ago", shift) else 1
    if unit in _DAYS_IN:
        return replace(day, days_after=count * _DAYS_IN[unit])
    return replace(day, months_after=count * (12 if unit == "year" else 1))


def _dated(text: str) -> Day:
    for pattern, ahead in _AHEAD.items():
        if re.search(rf"\b(?:{pattern})\b", text):
            return Day(ahead)
    if iso := re.fullmatch(r"(\d{4}) (\d\d) (\d\d)", text):
        return Day(year=int(iso[1]), month=int(iso[2]), day=int(iso[3]))
    if run := re.search(r"(\d+|few|couple of) (day|week)s", text):
        length = (_A_FEW if run[1] == "few" else int(amount(run[1]))) * _DAYS_IN[run[2]]
        return Day(-length if re.search("last|past", text) else 0, length=length)
    day, text = _in_period(text)
    if year := re.search(rf"(?<= ){_YEAR}(?= in the| at| {DAY_PART}|$)", text):
        century = 1900 if year[0].startswith("19") else 2000
        day, text = replace(day, year=century + int(year[0][-2:])), text.replace(year[0], "")
    if not (day.period or re.search(rf"last (?:day|{WEEKDAY} (?:of|in))", text)):
        day = replace(day, is_next="next" in text, is_past=bool(re.search("last|past", text)))
    for name, pattern in _HOLIDAYS.items():
        if re.search(rf"\b(?:{pattern})\b", text):
            return replace(day, holiday=name)
    return _on_the_calendar(day, text)


def _in_period(text: str) -> tuple[Day, str]:
    """With the rest of the text."""
    found = re.search(rf"(?:{_WHICH}|the) ({'|'.join(_PERIODS)})\b( after next)?", text)
    if not found:
        return Day(days_after=7 * ("after next" in text)), text
    # The coming weekend ends this week, and the coming week is the next.
    is_next = re.search("next|following|coming (?!weekend)", found[0])
    step = 2 if found[2] else 1 if is_next else -1 if re.search("last|past", found[0]) else 0
    period = next(one for one in _PERIODS if one == found[1])
    return Day(period=period, step=step), text.replace(found[0], "")


def _on_the_calendar(day: Day, text: str) -> Day:
    weekday, month = re.search(rf"\b{WEEKDAY}\b", text), re.search(rf"\b{_MONTH}\b", text)
    day = replace(
        day,
        weekday=weekday_of(weekday[0]) if weekday else None,
        month=[name[:3] for name in MONTHS].index(month[0][:3]) + 1 if month else None,
    )
    if nth := re.search(rf"({NTH}|last) {WEEKDAY} (?:of|in)\b", text):
        return replace(day, nth=number_of(nth[1]))
    if number := re.search(rf"\b(?:{NTH}|\d\d?|last day|end|(start|beginning))\b", text):
        return replace(day, day=1 if number[1] else number_of(number[0]))
    return replace(day, ahead=0) if day == Day() and "this" in text else day
