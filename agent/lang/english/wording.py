"""Times, lengths and lists of things, as they are said in English."""

from collections.abc import Sequence
from datetime import date, datetime

from agent.lang.english.times.days import MONTHS
from agent.lang.when import SMALL_HOURS_END, WEEKDAYS

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def series(things: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(things[:-1])} {joint} {things[-1]}" if len(things) > 1 else "".join(things)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def length(seconds: int, *, before_noun: bool = False) -> str:
    parts = []
    for unit, size in _UNITS:
        number, seconds = divmod(seconds, size)
        if number:
            parts.append(f"{number} {unit}" if before_noun else counted(number, unit))
    return (" ".join(parts) if before_noun else series(parts)) or "0 seconds"


def rough_length(seconds: float) -> str:
    """Nobody wants the seconds of an hour's wait."""
    return length(max(1, round(seconds)) if seconds < 600 else 60 * round(seconds / 60))


def time_of_day(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def calendar_day(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()].title()}, {MONTHS[day.month - 1].title()} {day.day}"


def time_and_day(due: datetime, now: datetime) -> str:
    local = due.astimezone(now.tzinfo)
    ahead = (local.date() - now.date()).days
    weekday = WEEKDAYS[local.weekday()].title()
    if ahead == 0:
        day = "today"
    elif ahead == 1:
        day = f"tomorrow, {weekday}" if now.hour < SMALL_HOURS_END else "tomorrow"
    else:
        day = f"on {weekday if 0 < ahead < 7 else calendar_day(local)}"
    return f"{time_of_day(local)} {day}"


def spoken_name(name: str) -> str:
    """A room or a list."""
    return name if name == "to-do" else name.replace("-", " ").replace("_", " ")


_YOURS = {"my": "your", "our": "your", "myself": "yourself", "mine": "yours", "me": "you", "i": "you"}
_YOURS |= {"i'm": "you're", "i've": "you've", "i'll": "you'll", "i'd": "you'd"}


def turned_round(text: str) -> str:
    """The speaker's words, said back to them: "call my mum" is "call your mum"."""
    turned = " ".join(_YOURS.get(word.lower().replace("’", "'"), word) for word in text.split())
    return f" {turned} ".replace(" you am ", " you are ").replace(" you was ", " you were ").strip()
