"""Replies in any language: its own translations, over Home Assistant's, with Unicode's times and lists."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from typing import Any

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time, format_timedelta
from babel.lists import format_list
from babel.units import format_unit
from hassil import parse_sentence
from hassil.sample import sample_expression

from agent.lang.english.wording import UNITS
from agent.lang.published import published
from agent.lang.translated.data import data_of, locale_of
from agent.lang.wording import Wording

# Where Home Assistant has a reply for the same thing, and what follows it.
_PUBLISHED = {
    "{name} set for {length}": ("HassStartTimer", ": {length}"),
    "cancelled {name}": ("HassCancelTimer", ""),
    "Cancelled {some}.": ("HassCancelTimer", "."),
    "{name} is paused with {left} left": ("HassPauseTimer", ": {left}"),
    "Added {items} to {list}.": ("HassShoppingListAddItem", "."),
}
_NOT_FOUND = ("You have no timers set.", "I can't find that one. You have {names}")
# They need no words of their own.
_BARE = {
    "It's {time}.": "{time}.",
    "It's {day}.": "{day}.",
    "the {name}": "{name}",
    "the {name} in the {room}": "{name} ({room})",
    "{length} timer": "{length}",
    "{label} {kind}": "{label}",
    '{kind} "{label}"': "{label}",
    "{name} has {left} left": "{left}",
    "{name} now has {left} left": "{left}",
    "Which one: {names}?": "{names}?",
    "You have {some} set.": "",
    **dict.fromkeys(("{name} is {state}", "{name} are {state}"), "{name}: {state}"),
    **dict.fromkeys(("Turned on {names}.", "Turned off {names}.", "Started {names}."), "OK: {names}."),
    **dict.fromkeys(
        ("Opened {names}.", "Closed {names}.", "Locked {names}.", "Unlocked {names}."), "OK: {names}."
    ),
    "Set {names} to {value}.": "{names}: {value}.",
    "set to {value}": "{value}",
}


class Translated(Wording):
    def __init__(self, locale: Locale, replies: dict[str, Any]) -> None:
        self._locale = locale
        self._replies = replies

    def translated(self, text: str) -> str:
        return str(self._replies.get(text, text))

    def series(self, things: Sequence[str], joint: str = "and") -> str:
        has_or = joint == "or" and "or" in self._locale.list_patterns
        return format_list(things, "or" if has_or else "standard", self._locale)

    def counted(self, number: int, noun: str) -> str:
        if noun in ("second", "minute", "hour", "day", "week", "month", "year"):
            # A voice reads the 1 of "1 Minute" as "eins", so a language may respell it.
            return self.translated(
                format_unit(number, f"duration-{noun}", locale=self._locale).replace("\xa0", " ")
            )
        return f"{number} {self.translated(noun if number == 1 else f'{noun}s')}"

    def length(self, seconds: int, *, before_noun: bool = False) -> str:
        parts = []
        for unit, size in UNITS:
            number, seconds = divmod(seconds, size)
            parts += [self.counted(number, unit)] * bool(number)
        return self.series(parts) or self.counted(0, "second")

    def ago(self, seconds: float) -> str:
        return self.translated(format_timedelta(-round(seconds), add_direction=True, locale=self._locale))

    def time_of_day(self, moment: datetime) -> str:
        form = self._replies.get("time of day", {}).get("with minutes" if moment.minute else "on the hour")
        return format_time(moment.time(), form or "short", locale=self._locale)

    def weekday(self, number: int) -> str:
        return str(self._locale.days["format"]["wide"][number])

    def calendar_day(self, day: date, *, with_year: bool = False) -> str:
        if with_year:
            return format_date(day, "full", self._locale)
        moment = datetime(day.year, day.month, day.day)
        return f"{self.weekday(day.weekday())}, {format_skeleton('MMMMd', moment, locale=self._locale)}"

    def turned_round(self, text: str) -> str:
        return text

    def in_a_sentence(self, name: str) -> str:
        return name

    def day_of_month(self, place: int, weekday: str) -> str:
        return f"{self('day {number}', number=place) if place > 0 else self('the last')} {weekday}".strip()


@cache
def wording_in(language: str) -> Wording:
    """English where nothing is known of the language. The first call for one reads files."""
    locale = locale_of(language)
    if language == "en" or not locale:
        return Wording()
    own = data_of(language).get("replies", {})
    return Translated(locale, _BARE | _published(language) | own)


def _published(language: str) -> dict[str, str]:
    data = published(language, ())
    responses, found = (data or {}).get("responses", {}), {}
    for text, (intent, ending) in _PUBLISHED.items():
        theirs = responses.get("intents", {}).get(intent, {})
        reply = theirs.get("default") or next(iter(theirs.values()), "{%")
        reply = re.sub(r"\{\{ ?slots\.item[^}]*\}\}", "\0", reply).strip(" .\n")
        # One with logic of its own is left out, and only the figures are said.
        plain = ending.lstrip(": ") if "{" in ending else "OK" + ending
        found[text] = plain if "{" in reply else reply.replace("\0", "{items}") + ending
    for name in ("on_off_states", "cover_states", "lock_states"):
        for value in (data or {}).get("lists", {}).get(name, {}).get("values", ()):
            if "<" not in value["in"]:
                found[value["out"]] = next(
                    iter(sample_expression(parse_sentence(value["in"]).expression))
                ).strip()
    for text, state in (("Unlock {names}?", "unlocked"), ("Open {names}?", "open")):
        found |= {text: f"{{names}}: {found[state]}?"} if state in found else {}
    if missing := responses.get("errors", {}).get("timer_not_found"):
        found |= dict.fromkeys(_NOT_FOUND, missing)
    return found
