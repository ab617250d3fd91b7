"""Finds lengths of time, times of day and days, and puts one marked word in the place of each."""

import re
from fractions import Fraction

from agent.lang.english.requests.words import Replacement, Word, phrase, rewrite
from agent.lang.when import WEEKDAYS, Clock, Day

# No spoken word begins with a digit and goes on in letters.
DURATION, CLOCK, DAY = "0duration", "0clock", "0day"

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|(?<=\d )[hms])(?![^ ])"
_FRACTION = r"(?:3 quarters?|(?:a |1 )?(?:half|quarter)|[13]/[24])"
_AMOUNT = (
    rf"(?:\d+(?:\.\d+)?(?: and {_FRACTION}| [13]/[24])?|"
    rf"{_FRACTION}(?: of)?(?: an?)?|(?:a )?couple(?: of)?|an?)"
)
_PART = rf"({_AMOUNT}) ({_UNIT})(?: and ({_FRACTION})(?! (?:of )?(?:an? )?{_UNIT}))?"
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|exactly|like|maybe|say) )*"
_PARTS = re.compile(rf"(?<![^ ]){_PART}")
_DURATION = phrase(
    rf"(?!a second (?:timer|alarm|reminder|1)){_ROUGHLY}{_PART}(?: (?:and )?{_PART})*"
    rf"(?: (?:and )?(?P<rest>[1-5]?\d)(?! (?:[ap]m|oclock)))?(?: or so| exactly)?"
)
_MORE = phrase(rf"({_AMOUNT}) (?:more|extra|additional) ({_UNIT})")
_ANOTHER = phrase(rf"another (?={_UNIT})(\w+)")

_HOUR = r"(?P<hour>2[0-4]|[01]?\d|noon|midday|midnight)"
_AFTER_HOUR = (
    rf"(?! {_UNIT})(?P<oclock> oclock)?(?: (?P<half>[ap])m)?"
    r"(?: (?P<noon>noon|midday|midnight))?(?: sharp| ish)?"
)
_PAST_OR_TO = phrase(
    r"(?<!from )(?P<offset>half|(?:a )?quarter|[12]?\d minutes?|5|10|20|25|\d\d?(?= past)) "
    rf"(?P<way>past|after|to|till|til|before|of) {_HOUR}(?! \d){_AFTER_HOUR}"
)
_CLOCK = phrase(
    rf"(?P<british>half )?{_HOUR}"
    rf"(?:(?P<mark>[:.]| |)(?P<minute>[0-5]\d)| (?:oh|o|0) (?P<digit>\d))?{_AFTER_HOUR}"
)
_BEFORE_CLOCK = re.compile(
    rf"\b(?:at|for|to|by|from|until|till|around|about|alarm|up|make (?:it|that)|{DAY}) $"
)
_AFTER_CLOCK = re.compile(rf" (?:alarm|reminder|wakeup|{DAY})")

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
_NTH = rf"(?:\d\d?(?:st|nd|rd|th)|(?:[23]0 )?(?:{'|'.join(_ORDINALS)})|thirtieth)"
_MONTH = f"(?:{'|'.join(MONTHS)})"
_CALENDAR = (
    rf"(?:the )?{_NTH} (?:of )?{_MONTH}|{_MONTH} (?:the )?(?:{_NTH}|[0-3]?\d(?! [ap]m))|(?<=on )the {_NTH}"
)
_DATE = (
    r"(?:(?:the )?day after tomorrow|(?:later )?(?:today|tonight)|tomorrow|yesterday|"
    r"in (?:\d{1,3}|a) (?:day|week)s?(?: time)?|"
    rf"(?:on )?(?:(?:this coming |this |next )?(?:{'|'.join(WEEKDAYS)})(?: (?:{_CALENDAR}))?|{_CALENDAR}))"
)
_DAY_PART = "(?:morning|afternoon|evening|night)"
_DAY = phrase(rf"{_DATE}(?: (?:in the |at )?{_DAY_PART})?|(?:in the|this|at) {_DAY_PART}(?: {_DATE})?")


def with_times_marked(words: list[Word]) -> list[Word]:
    words = rewrite(words, _MORE, lambda found: f"{found[1]} {found[2]} more")
    words = rewrite(words, _ANOTHER, lambda found: f"another 1 {found[1]}")
    words = rewrite(words, _PAST_OR_TO, _past_or_to)
    words = rewrite(words, _DAY, _day)
    words = rewrite(words, _DURATION, _duration)
    return rewrite(words, _CLOCK, _clock)


def _duration(found: re.Match[str]) -> Replacement:
    total, unit = Fraction(0), 0
    for amount, name, and_a_bit in _PARTS.findall(found[0]):
        if 0 < unit <= _UNIT_SECONDS[name[0]]:
            return None  # "5 minutes, 10 minutes" is a correction or two timers, and not a sum.
        unit = _UNIT_SECONDS[name[0]]
        total += unit * (_amount(amount) + (_amount(and_a_bit) if and_a_bit else 0))
    if found["rest"]:
        if unit not in (60, 3600):
            return None
        total += int(found["rest"]) * unit // 60
    return DURATION, round(total)


def _amount(text: str) -> Fraction:
    if "couple" in text:
        return Fraction(2)
    for name, written in (("3 quarters?", "3/4"), ("(a |1 )?half", "1/2"), ("(a |1 )?quarter", "1/4")):
        text = re.sub(rf"\b{name}", written, text)
    numbers = [Fraction(word) for word in text.split() if word[0].isdigit()]
    return sum(numbers, Fraction(0)) if numbers else Fraction(1)


def _on_the_dial(found: re.Match[str], minutes: int) -> Replacement:
    name = found["noon"] or found["hour"]
    if not name.isdigit():
        hour, is_exact = (0 if name == "midnight" else 12), True
    elif found["half"] and int(name) <= 12:
        hour, is_exact = int(name) % 12 + (12 if found["half"] == "p" else 0), True
    else:
        hour, is_exact = int(name), int(name) > 12 or name[0] == "0"
    hour, minute = divmod((60 * hour + minutes) % 1440, 60)
    return CLOCK, Clock(hour, minute, is_exact)


def _past_or_to(found: re.Match[str]) -> Replacement:
    offset = found["offset"]
    minutes = int(offset.split()[0]) if offset[0].isdigit() else 30 if offset == "half" else 15
    return _on_the_dial(found, minutes if found["way"] in ("past", "after") else -minutes)


def _clock(found: re.Match[str]) -> Replacement:
    is_marked = any(found.group("half", "oclock", "noon")) or found["mark"] == ":" or found["hour"].isalpha()
    is_expected = _BEFORE_CLOCK.search(found.string, 0, found.start()) or _AFTER_CLOCK.match(
        found.string, found.end()
    )
    if not (is_marked or is_expected):
        return None
    return _on_the_dial(found, 30 if found["british"] else int(found["minute"] or found["digit"] or 0))


def _day(found: re.Match[str]) -> Replacement:
    text, names = found[0], found[0].split()
    part = next(iter(re.findall(_DAY_PART, text)), "")
    if span := re.search(r"in (\d+|a) (day|week)", text):
        return DAY, Day(int(_amount(span[1])) * (7 if span[2] == "week" else 1), part=part)
    for name, ahead in (
        ("after tomorrow", 2),
        ("tomorrow", 1),
        ("yesterday", -1),
        ("today", 0),
        ("tonight", 0),
    ):
        if name in text:
            return DAY, Day(ahead, part=part)
    weekday = next((WEEKDAYS.index(name) for name in names if name in WEEKDAYS), None)
    month = next((MONTHS.index(name) + 1 for name in names if name in MONTHS), None)
    day = sum(map(int, re.findall(r"\d+", text))) + 30 * ("thirtieth" in names)
    day += sum(_ORDINALS.index(name) + 1 for name in names if name in _ORDINALS)
    if weekday is None and not day:
        return DAY, Day(0 if "this" in names else None, part=part)
    return DAY, Day(weekday=weekday, is_next="next" in names, month=month, day=day or None, part=part)
