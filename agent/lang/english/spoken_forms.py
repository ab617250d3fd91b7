"""Spells out English as it is said: money, times, dates, units, signs and abbreviations."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from agent.lang.english import numbers
from agent.lang.english import spoken_tables as tables
from agent.lang.english.spoken_tables import counted

Found = re.Match[str]


def _any_of(spellings: Iterable[str]) -> str:
    return "(?:" + "|".join(re.escape(each) for each in sorted(spellings, key=len, reverse=True)) + ")"


_NUMBER = r"(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)*|(?<![\w.])\.\d+)"
_MONTH = _any_of(tables.MONTHS)
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_UNIT = _any_of(tables.UNITS)
_CURRENCY = _any_of(tables.CURRENCIES)
_SCALE = rf"(?:[ ]?(?P<scale>{_any_of(tables.SCALES)})\b)?"
_AMOUNT = rf"(?P<amount>{_NUMBER})(?:(?: ?[-–] ?| to )(?P<upto>{_NUMBER}))?{_SCALE}"
_HALF_DAY = r"(?P<half>[AaPp])(?:\.[Mm]\b\.?|[Mm]\b)"
_EXACT_TIME = r"(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
# After other words, 1:30:00 is a length of time.
_BEFORE_A_CLOCK = (
    r"(?i:\b(?:at|until|till|from|to|since|before|by|between|and) |\b(?:it is|it's|time is|now) (?=\d\d))"
)
_ROMAN = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})\b(?<=[IVX])"
_BEFORE_A_YEAR = re.compile(rf"\b(?:in|since|until|year|{_MONTH}(?: \S+)?),? $", re.IGNORECASE)
_COUNTED_THING = re.compile(r" (?:people|feet|men|women|children|(?!was|has|this|its)[a-z]{2,}s)\b")


def _date(year: str, month: int, day: int) -> str:
    return f"{tables.MONTHS[month - 1]} {numbers.ordinal(day)}, {numbers.year(year)}"


def _slashed_date(found: Found) -> str:
    first, second = int(found[1]), int(found[2])
    if (first <= 12) == (second <= 12) and not first == second <= 12:
        # 3/4 is March in one country and April in the next: leave that to the listener.
        return f"{first}, {second}, {numbers.year(found[3])}"
    return _date(found[3], min(first, second), max(first, second))


def _short_date(found: Found) -> str:
    first, second = int(found["first"]), int(found["second"])
    year = f", {numbers.year('20' + found['year'])}" if found["year"] else ""
    if (first <= 12) == (second <= 12):
        is_a_date = year or found["lead"].lower() not in ("by ", "from ", "through ", "after ", "before ")
        return f"{found['lead']}{first}, {second}{year}" if is_a_date and first <= 12 else found[0]
    month, day = sorted((first, second))
    return f"{found['lead']}{tables.MONTHS[month - 1]} {numbers.ordinal(day)}{year}"


def _weekday(typed: str) -> str:
    return (tables.DAYS | {"Sat": "Saturday", "Sun": "Sunday"}).get(typed, typed)


def _days_of_month(found: Found) -> str:
    return f"{found[1]} " + " to ".join(numbers.ordinal(int(day)) for day in (found[2], found[3]) if day)


def _clock(found: Found) -> str:
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found.groupdict().get("half")
    if minute:
        past = f"oh {minute}" if minute < 10 else str(minute)
    else:
        past = "" if half else "o'clock" if 1 <= hour <= 12 else "hundred"
    return f"{hour} {past} {half.upper()} M" if half else f"{hour} {past}"


def _exact_clock(found: Found) -> str:
    seconds = int(found["second"] or 0)
    return _clock(found) + (f" and {seconds} {counted('second~', one=seconds == 1)}" if seconds else "")


def _timestamp(found: Found) -> str:
    said, zone = f", {_exact_clock(found)}", found["zone"]
    if not zone:
        return said
    offset = " ".join(str(int(part)) for part in re.findall(r"\d\d", zone) if int(part))
    return f"{said} U T C {'minus' if zone[0] == '-' else 'plus'} {offset}" if offset else f"{said} U T C"


def _duration(found: Found) -> str:
    parts = zip(map(int, found.groups()), ("hour~", "minute~", "second~"), strict=True)
    return " ".join(f"{count} {counted(name, one=count == 1)}" for count, name in parts if count) or "0"


def _money(found: Found) -> str:
    name, small = tables.CURRENCIES[found["currency"]], tables.HUNDREDTHS.get(found["currency"])
    amount, scale = found["amount"], tables.SCALES.get(found["scale"] or "", "")
    whole, _, cents = amount.partition(".")
    if found["upto"] or scale or not (small and len(cents) == 2):
        said = " to ".join(numbers.cardinal(each) for each in (amount, found["upto"]) if each)
        return f" {said} {scale} {counted(name, one=said == 'one' and not scale)}"
    main = f"{numbers.cardinal(whole or '0')} {counted(name, one=whole == '1')}"
    change = f"{int(cents)} {counted(small, one=cents == '01')}"
    return " " + (main if cents == "00" else f"{main} and {change}" if whole.strip("0") else change)


def _measure(found: Found) -> str:
    amount, unit = found["amount"], found["unit"]
    if unit == "s" and not found["gap"] and re.fullmatch(r"\d0|\d{3}0", amount):
        return found[0]  # the 1990s
    # "A 5 kg bag", "a 10-km run" and "1/2 tsp" all take the singular.
    describes = found["gap"] == "-" or bool(
        found["article"] and re.match(r" \w", found.string[found.end() :])
    )
    one = amount == "1" or describes or bool(re.fullmatch(r"\d+/\d+", amount))
    said = amount if "/" in amount else numbers.cardinal(amount)
    return f"{found['article'] or ''}{said} {counted(tables.UNITS[unit], one=one)}"


def _range_or_minus(found: Found) -> str:
    is_sum = re.match(r"[\d.,]+ ?(?:=|equals\b|is\b)", found.string[found.end() :])
    return " minus " if is_sum else " to "


def _mixed_number(found: Found) -> str:
    part = numbers.fraction(int(found[2]), int(found[3]))
    part = re.sub(r"^one (?!over)", "an " if found[3] == "8" else "a ", part)
    return f"{found[1]} and {part} {counted(tables.UNITS.get(found[4], ''), one=False)}"


def _year_or_count(found: Found) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    in_a_sum = re.search(r"[+×÷=<>^]", before[-12:]) or re.match(r" ?[+×÷=<>]", after)
    counts = in_a_sum or (_COUNTED_THING.match(after) and not _BEFORE_A_YEAR.search(before[-24:]))
    return found[0] if counts else numbers.year(found[0])


def _decade(found: Found) -> str:
    said = numbers.year(found[1])
    return f"{said[:-1]}ies" if said.endswith("y") else f"{said}s"


def _number(found: Found) -> str:
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() :][:1]
    return f"{' ' if before.isalpha() else ''}{numbers.cardinal(found[0])}{' ' if after.isalpha() else ''}"


def _in_groups(found: Found) -> str:
    return ", ".join(numbers.digits(group) for group in re.findall(r"\d+", found[0]))


def _from(table: dict[str, str]) -> Callable[[Found], str]:
    return lambda found: table[found[1]]


# In order: each rule leaves digits behind only where a later one reads them rightly.
_RULES: list[tuple[str, str | Callable[[Found], str]]] = [
    # Abbreviations and addresses
    (rf"(?i:\b({_any_of(tables.LEADING)})\b\.?)", lambda found: tables.LEADING[found[1].lower()]),
    (rf"\b({_any_of(tables.TRAILING)})\b\.?", _from(tables.TRAILING)),
    (rf"\b({_any_of(tables.BEFORE_A_NUMBER)})\.(?= \d)", _from(tables.BEFORE_A_NUMBER)),
    (rf"\b({_WEEKDAY})[-–]({_WEEKDAY})\b", lambda found: f"{_weekday(found[1])} to {_weekday(found[2])}"),
    (rf"\b({_any_of(tables.DAYS)})(?:\.|(?=,))", _from(tables.DAYS)),
    (rf"\b({_any_of(tables.SHORT_MONTHS)})\b\.?(?= \d)", _from(tables.SHORT_MONTHS)),
    (rf"(?<=\d )({_any_of(tables.SHORT_MONTHS)})\b", _from(tables.SHORT_MONTHS)),
    (
        rf"(\b(?:\d+\w* |[a-z]+ )[A-Z]\w+ |\d\w\w )({_any_of(tables.STREETS)})\b(?!\.? [A-Z])\.?",
        lambda found: found[1] + tables.STREETS[found[2]],
    ),
    (rf"\b({_any_of(tables.TITLES)})\b\.?(?= [A-Z])", _from(tables.TITLES)),
    (rf"\b({_any_of(tables.STREETS)})\b\.?", _from(tables.STREETS | {"Dr": "Doctor"})),
    (r"\b([A-Z])\.(?=[A-Z]\b| \w)", r"\1 "),  # A voice would end its sentence at each initial.
    (r"\bw/(o\b)?(?= )", lambda found: "without" if found[1] else "with"),
    (r"(?<=\w\w)\.(?=[a-z]{2})|(?<=\w)\.(?=(?:com|org|net)\b)", " dot "),
    (r"\b(?:24/7|50[/-]50)\b", lambda found: re.sub("[/-]", " ", found[0])),
    (r"\b\d{1,3}(?:\.\d{1,3}){3}\b", lambda found: " dot ".join(map(numbers.digits, found[0].split(".")))),
    (rf"\b({_any_of(tables.NUMBERED)}|(?i:{_any_of(tables.NUMBERED)})(?= [IVX]{{2}})) ({_ROMAN})(?!')",
     lambda found: f"{found[1]} {numbers.roman(found[2])}"),
    (rf"\b([A-Z][a-z]+) (?=[IVX]{{2}})({_ROMAN})",
     lambda found: f"{found[1]} the {numbers.ordinal(numbers.roman(found[2]))}"),
    # Dates, telephone numbers and times
    (rf"(?<=\d{{4}}-\d\d-\d\d)[T ]{_EXACT_TIME}(?:\.\d+)?(?P<zone>Z|[+-]\d\d:?\d\d)?"
     r"(?![\w:]| ?[AaPp]\.?[Mm]\b)", _timestamp),
    (rf"\b(\d{{4}})-(0[1-9]|1[0-2])-({_DAY})(?:T|\b)",
     lambda found: _date(found[1], int(found[2]), int(found[3])) + " "),
    (rf"\b({_DAY})/({_DAY})/(\d{{4}})\b", _slashed_date),
    (rf"(?P<lead>\b(?:(?i:on|by|due|until|till|from|since|before|after|through|dated?)|{_WEEKDAY},?) )"
     rf"(?P<first>{_DAY})/(?P<second>{_DAY})(?:/(?P<year>\d\d))?\b(?![./]\d| ?(?:of|inch|cup|{_UNIT})\b)",
     _short_date),
    (rf"\b({_MONTH}) ({_DAY})(?:[-–]({_DAY}))?\b(?![.:,]\d)", _days_of_month),
    (rf"\b(?:[Tt]he )?(?<![\d.,:-])({_DAY})(?:st|nd|rd|th)? (?={_MONTH}\b)",
     lambda found: f"the {numbers.ordinal(int(found[1]))} of "),
    (r"(?:\(\d{3}\) ?|\b(?:1-)?\d{3}[-.])\d{3}[-.]\d{4}\b|(?<=\+)\d{1,3}(?:[ -]\d{2,6}){2,4}\b", _in_groups),
    (r"\b\d{3}-(?!\d\d[05]0)\d{4}\b|\b0\d{2,4}(?: \d{3,6}){1,2}\b", _in_groups),
    (r"(?i)\b(call|dial|ring|text) (\d{3})\b(?![-,.]?\d| [a-z]+s\b)",
     lambda found: f"{found[1]} {numbers.digits(found[2])}"),
    (r"(?i)(?<=\d)( ?[ap]\.?m\.?) ?[-–] ?(?=\d)", r"\1 to "),
    (r"(?<=:\d\d) ?[-–] ?(?=\d)|(?<=\d)[-–](?=\d\d?(?::\d\d| ?[AaPp]\.?[Mm]\b))", " to "),
    (rf"\b(?P<hour>1[0-2]|0?\d)(?:[:.](?P<minute>[0-5]\d)(?::\d\d)?)? ?{_HALF_DAY}", _clock),
    (rf"(?P<lead>{_BEFORE_A_CLOCK})(?=\d\d?:\d\d:){_EXACT_TIME}\b",
     lambda found: found["lead"] + _exact_clock(found)),
    (rf"\b(?=\d\d?:\d\d:){_EXACT_TIME}(?= (?:UTC|GMT|[A-Z]{{1,2}}[SDE]T)\b)", _exact_clock),
    (r"\b(\d\d?):([0-5]\d):([0-5]\d)\b", _duration),
    (r"\b(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)\b(?: o'clock)?", _clock),
    (r"(?<=\d):(?=\d)", " to "),
    # Money, ranges, fractions and units
    (r"(?<=\d)[ ]?[-–][ ]?(?=[$£€])", " to "),
    (rf"(?<![\w)%°])(?<!\d )[-–](?={_CURRENCY}?\.?\d)", "minus "),
    (rf"(?<![A-Za-z])(?P<currency>{_CURRENCY}) ?{_AMOUNT}", _money),
    (rf"(?<![\d.,]){_AMOUNT} ?(?P<currency>{_CURRENCY})(?!\w)", _money),
    (r"\b(\d\d)(\d\d)[-–](\d\d)\b(?!-)", r"\1\2 to \3"),
    (r"(?<=[\d%°])(?: ?[-–] ?)(?=\d)|(?<=°[CF]) ?[-–] ?(?=\d)", _range_or_minus),
    (r"""\b(\d)['′] ?(\d\d?)(?:"|″|'')""", r"\1 foot \2"),
    (r"(?<=\d) ?x ?(?=\d)", lambda found: " times " if "=" in found.string else " by "),
    (r"(?<=\d)x\b(?! ?[-+=^²])", " times"),
    (r"° (?=[CF]\b)", "°"),
    (r"(?:(?<=\d )|(?<=[a-z\d]/))([ck]?m|ft)\^?([23])\b", lambda found: found[1] + "²³"[int(found[2]) - 2]),
    (r"\bsq\.? ?(ft|km|m)\b", r"\1²"),
    (r"\b([\d.]+) in\.(?= [a-z])", lambda found: f"{found[1]} {'inch' if found[1] == '1' else 'inches'}"),
    (r"(?<=\d) ?fl\.? ?oz\b", " fluid ounces"),
    (rf"\b(\d+) (\d)/(\d\d?)\b(?: ?({_UNIT})(?!\w)(?:\.(?= [a-z]))?)?",
     _mixed_number),
    (rf"(?P<article>\b[Aa]n? )?(?<![\w.,/])(?P<amount>\d+/\d+|{_NUMBER})(?P<gap>[ -]?)(?P<unit>{_UNIT})"
     r"(?![\w'’])(?:\.(?= [a-z]))?", _measure),
    (rf"(?:(?<=illion )|(?<=thousand ))({_UNIT})(?![\w'’])",
     lambda found: counted(tables.UNITS[found[1]], one=False)),
    (rf"(?<=[a-z\d])/({_UNIT})(?![\w'’])", lambda found: f" per {counted(tables.UNITS[found[1]], one=True)}"),
    (r"(?<=[a-z\d])/(?=(?:second|minute|hour|day|night|week|month|year|person)\b)", " per "),
    (r"\b([1-5]|10)/(10)\b|\b(\d(?:\.\d)?)/(10)\b|\b(\d\.\d)/(5)\b",
     lambda found: " out of ".join(part for part in found.groups() if part)),
    (r"(?<![\d./])(\d{1,9})/(\d{1,9})(?:ths?|rds?)?\b(?![./]\d)",
     lambda found: numbers.fraction(int(found[1]), int(found[2]))),
    (r"(?<=\d) ?/ ?(?=\d)", " divided by "),
    # What is left of numbers and signs
    (r"\b(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:st|nd|rd|th)\b",
     lambda found: numbers.ordinal(int(found[1].replace(",", "")))),
    (r"['’]?\b(\d{3}0|[1-9]0)['’]?s\b", _decade),
    (r"(?<![\w.])(?<!\d,)(?:1\d|20)\d\d\b(?![.,]\d)", _year_or_count),
    (r"(?<=[A-Za-z])-(?=\d)", " "),
    (r"(?<=\d)k\b", " thousand"),
    (r"\bv(?=\d+\.\d)", "version "),
    (r"#(?=\d)", "number "),
    (r"\b([A-G])#", r"\1 sharp"),
    (r"~ ?(?=\w)", "about "),
    (r"\^ ?([23])\b", lambda found: "²" if found[1] == "2" else "³"),
    (r"(?<=[a-z]) >(?= [A-Z][a-z])", ","),  # Settings > General
    (r"(?<=\b[a-z]) - (?=\w)(?=.*=)", " minus "),
    (r"(?:(?<=\bis )|(?<=\bare )|^ ?)([<>])(?= ?\d)",
     lambda found: " less than " if found[1] == "<" else " more than "),
    (_NUMBER, _number),
    (f"({_any_of(tables.SIGNS)})", lambda found: f" {tables.SIGNS[found[1]]} "),
    (r"\band/or\b", "and or"),
    (r"[/#~]", " "),
]  # fmt: skip
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


def spelt_out(text: str) -> str:
    text = re.sub("[¼-¾⅐-⅞]", lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
    text = " ".join(text.replace("⁄", "/").replace("º", "°").replace("₂", "2").split())
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text
