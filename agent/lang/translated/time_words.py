"""A language's patterns for lengths and times. Its numbers, units, weekdays and months are Unicode's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from babel import Locale
from babel.units import format_unit
from hassil.numbers import get_rbnf_engine
from unicode_rbnf import FormatPurpose

from agent.lang.translated.words import Word, joined, phrase, plain, unaccented

# Lengths beyond this are written in digits by every recogniser.
LARGEST_SPELT_OUT = 180

_UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_KINDS = ("length", "clock", "day", "repeat")
# All that a language needs for "dieci minuti".
_LENGTH_ONLY: dict[str, Any] = {"length": {"say": {"{n} {unit}": {}}}}


class Rule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    given: Mapping[str, Any]


class TimeWords:
    def __init__(self, locale: Locale, data: Mapping[str, Any]) -> None:
        data = _LENGTH_ONLY | dict(data)
        self._numbers = dict(_numbers(locale, data.get("ordinals", 0)))
        # "Une" and "ein" are articles too, so only a pattern takes them for numbers.
        self.ones = {word for word, number in _numbers(locale, 0) if number == 1}
        self._any_number = phrase(_any_of(self._numbers.keys() - self.ones))
        self.units = dict(_units(locale)) | _plain_keys(data.get("units", {}))
        self.weekdays = _named(locale.days["format"]["wide"]) | _plain_keys(data.get("weekdays", {}))
        self.months = _named(locale.months["format"]["wide"])
        self.parts = {word: part for part, words in data.get("parts", {}).items() for word in _choices(words)}
        self._between_days = data.get("between_days", "")
        self.rules = [
            Rule(
                kind, self._compiled(f"(?:(?P<lead>{data[kind].get('lead', '(?!)')}) )?(?:{pattern})"), given
            )
            for kind in _KINDS
            for pattern, given in data.get(kind, {}).get("say", {}).items()
        ]
        self.clock_marks = re.compile(unaccented(data.get("clock", {}).get("marks", "(?!)")) + r"|\d\.\d")
        self.joint, self.correction, self.delay, self.sure, self.unread = (
            self._compiled(data.get(name, "(?!)"))
            for name in ("joint", "correction", "delay", "sure", "unread")
        )

    def in_digits(self, words: list[Word]) -> list[Word]:
        text, result, done = joined(words), [], 0
        for found in self._any_number.finditer(text):
            first, last = text.count(" ", 0, found.start()), text.count(" ", 0, found.end())
            number = Word(str(self._numbers[found[0]]), words[first].start, words[last].end)
            result += [*words[done:first], number]
            done = last + 1
        return result + words[done:]

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        one, weekday, unit = _any_of(self.ones), _any_of(self.weekdays), _any_of(self.units)
        slots = {
            "n": rf"\d{{1,6}}(?:[.,]\d\d?)?|{one}",
            "hour": rf"2[0-4]|[01]?\d|{one}",
            "minute": r"[0-5]?\d",
            # In "um 8 Uhr 2 Tabletten", the two is no minute.
            "loose_minute": rf"(?:[0-5]\d|5|\d$)(?! (?:{unit})\b)",
            "day": r"3[01]|[12]\d|0?[1-9]",
            "month_number": r"1[0-2]|0?[1-9]",
            "year": r"20\d\d",
            "one": one,
            "unit": unit,
            "weekday": weekday,
            "weekdays": rf"(?:(?:{weekday})s?{self._between_days} )*(?:{weekday})",
            "month": _any_of(self.months),
            "part": _any_of(self.parts),
        }
        serial = count()  # `re` allows no name twice.
        return phrase(
            re.sub(r"\{(\w+)\}", lambda slot: f"(?P<{slot[1]}{next(serial)}>{slots[slot[1]]})", pattern)
        )


def slots_in(found: re.Match[str]) -> dict[str, str]:
    return {name.rstrip("0123456789"): text for name, text in found.groupdict().items() if text}


def _numbers(locale: Locale, ordinals: int) -> Iterator[tuple[str, int]]:
    try:
        engine = get_rbnf_engine(locale.language)
    except ValueError:
        return
    for purpose, last in ((FormatPurpose.CARDINAL, LARGEST_SPELT_OUT), (FormatPurpose.ORDINAL, ordinals)):
        for number in range(1, last + 1):
            for text in engine.format_number(number, purpose).text_by_ruleset.values():
                yield plain(text.replace("\xad", "")), number


def _units(locale: Locale) -> Iterator[tuple[str, int]]:
    for unit, seconds in _UNIT_SECONDS.items():
        for number in (1, 2, 5):  # one for each plural form
            yield (
                plain(format_unit(number, f"duration-{unit}", locale=locale).replace(str(number), "")),
                seconds,
            )


def _named(names: Mapping[int, str]) -> dict[str, int]:
    return {plain(name): number for number, name in names.items()}


def _plain_keys(values: Mapping[str, int]) -> dict[str, int]:
    return {plain(word): value for word, value in values.items()}


def _choices(words: str) -> list[str]:
    return [plain(word) for word in words.split("|")]


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(filter(None, words), key=len, reverse=True)) or "(?!)"
