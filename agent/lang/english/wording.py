"""Times, lengths and lists of things, as they are said in English."""

from collections.abc import Sequence
from datetime import date, datetime

from agent.lang.english.times.days import MONTHS
from agent.lang.when import WEEKDAYS

UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def series(things: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(things[:-1])} {joint} {things[-1]}" if len(things) > 1 else "".join(things)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def length(seconds: int, *, before_noun: bool = False) -> str:
    parts = []
    for unit, size in UNITS:
        number, seconds = divmod(seconds, size)
        if number:
            parts.append(f"{number} {unit}" if before_noun else counted(number, unit))
    return (" ".join(parts) if before_noun else series(parts)) or "0 seconds"


def time_of_day(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def calendar_day(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()].title()}, {MONTHS[day.month - 1].title()} {day.day}"


def spoken_name(name: str) -> str:
    """A room or a list."""
    return name if name == "to-do" else name.replace("-", " ").replace("_", " ")


_YOURS = {"my": "your", "our": "your", "myself": "yourself", "mine": "yours", "me": "you", "i": "you"}
_YOURS |= {"i'm": "you're", "i've": "you've", "i'll": "you'll", "i'd": "you'd"}


def turned_round(text: str) -> str:
    """The speaker's words, said back to them: "call my mum" is "call your mum"."""
    turned = " ".join(_YOURS.get(word.lower().replace("’", "'"), word) for word in text.split())
    return f" {turned} ".replace(" you am ", " you are ").replace(" you was ", " you were ").strip()
