"""RFC 5545 recurrence rules. They count in wall-clock time, so 7:00 stays 7:00 when the clocks change."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import MAXYEAR, UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache
from itertools import takewhile
from typing import Self

from dateutil.rrule import rrulestr

from roomtone.household import Timer

# The longest wait between two 29ths of February.
_YEARS_AHEAD = 8
_TIMES_A_DAY = 96
_PERIODS = {
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1),
    "WEEKLY": timedelta(weeks=1),
}
# RFC 5545 allows a few more, which nobody sets an alarm by and which take seconds to search.
_FILTERS = {
    "MINUTELY": "BYDAY BYHOUR",
    "HOURLY": "BYDAY BYHOUR BYMINUTE BYSECOND",
    "DAILY": "BYDAY BYHOUR BYMINUTE BYSECOND BYMONTH BYMONTHDAY",
    "WEEKLY": "BYDAY BYHOUR BYMINUTE BYSECOND BYMONTH",
    "MONTHLY": "BYDAY BYHOUR BYMINUTE BYSECOND BYMONTH BYMONTHDAY BYSETPOS",
    "YEARLY": "BYDAY BYHOUR BYMINUTE BYSECOND BYMONTH BYMONTHDAY BYSETPOS BYYEARDAY BYWEEKNO",
}
_RANGES = {
    "INTERVAL": (1, 1000),
    "COUNT": (1, 1000),
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-31, 31),
}
_SINGLE = ("INTERVAL", "COUNT", "BYSECOND", "UNTIL", "WKST")
_WEEKDAY = "(MO|TU|WE|TH|FR|SA|SU)"


@dataclass(frozen=True)
class Rule:
    parts: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, which says what is wrong with it."""
        written = text.strip().upper().removeprefix("RRULE:").removesuffix(";").split(";")
        parts = {name: value for name, _, value in (part.partition("=") for part in written)}
        if (frequency := parts.get("FREQ", "")) not in _FILTERS:
            raise ValueError(f"FREQ must be one of {', '.join(_FILTERS)}")
        if len(parts) < len(written):
            raise ValueError("a part is given twice")
        if {"COUNT", "UNTIL"} <= parts.keys():
            raise ValueError("it may have COUNT or UNTIL, but not both")
        allowed = ["INTERVAL", "COUNT", "UNTIL", "WKST", *_FILTERS[frequency].split()]
        for name in [name for name in parts if name != "FREQ"]:
            if name not in allowed:
                raise ValueError(f"FREQ={frequency} takes only {', '.join(allowed)}, and not {name!r}")
            for value in [parts[name]] if name in _SINGLE else parts[name].split(","):
                _check(name, value, parts)
        hours, minutes = (parts.get(name, "").count(",") + 1 for name in ("BYHOUR", "BYMINUTE"))
        if hours * minutes > _TIMES_A_DAY:
            raise ValueError(f"it may name {_TIMES_A_DAY} times of day at most")
        return cls(parts)

    def __str__(self) -> str:
        return ";".join(f"{name}={value}" for name, value in self.parts.items())

    def without(self, *names: str) -> "Rule":
        return Rule({name: value for name, value in self.parts.items() if name not in names})

    def times(self, start: datetime, zone: tzinfo, since: datetime) -> Iterator[tuple[datetime, "Rule"]]:
        """Each occurrence from `since` on, with the rule for the rest. `start` is a wall-clock time."""
        start = start.replace(tzinfo=None)
        count = int(self.parts.get("COUNT", 0))
        if not count and (period := _PERIODS.get(self.parts["FREQ"])):
            # Whole intervals keep the phase. The margin is for a change of the clocks.
            step = period * int(self.parts.get("INTERVAL", 1))
            behind = since.astimezone(zone).replace(tzinfo=None) - timedelta(hours=2) - start
            start += step * max(0, behind // step)
        until = _until(self.parts["UNTIL"], zone) if "UNTIL" in self.parts else None
        last_year = max(start.year, since.year) + _YEARS_AHEAD
        for passed, wall in enumerate(_expanded(str(self.without("UNTIL")), start, last_year)):
            at = placed(wall, zone)
            if until and at > until:
                return
            if at >= since:
                yield at, Rule(self.parts | {"COUNT": str(count - passed)}) if count else self


def placed(wall: datetime, zone: tzinfo) -> datetime:
    """A time that comes twice is the first, and one that is skipped comes as much later as the clocks jump.

    The offset is fixed, so the result keeps the time as it was asked for, and compares as an instant.
    """
    return wall.replace(tzinfo=timezone(wall.replace(tzinfo=zone, fold=0).utcoffset() or timedelta()))


def occurrences(timer: Timer, zone: tzinfo, since: datetime) -> Iterator[Timer]:
    """A repeating timer as it will be at each of its times from `since` on, but for skipped days."""
    assert timer.repeat and timer.occurrence
    for at, rest in Rule.parse(timer.repeat).times(timer.occurrence, zone, since):
        if at.date() not in timer.skipped:
            skipped = [day for day in timer.skipped if day > at.date()]
            yield timer.model_copy(
                update={"due": at.astimezone(UTC), "occurrence": at, "repeat": str(rest), "skipped": skipped}
            )


def rings_on(timer: Timer, day: date, zone: tzinfo) -> bool:
    if timer.due.astimezone(zone).date() == day:
        return True
    if not timer.repeat or not 0 <= day.year - timer.due.astimezone(zone).year <= _YEARS_AHEAD:
        return False
    first = next(occurrences(timer, zone, datetime.combine(day, datetime.min.time(), zone)), None)
    return first is not None and first.due.astimezone(zone).date() == day


def _check(name: str, value: str, parts: dict[str, str]) -> None:
    if name == "UNTIL":
        _until(value, UTC)
    elif name in _RANGES:
        low, high = _RANGES[name]
        is_number = re.fullmatch(r"[+-]?[0-9]{1,4}", value)
        if not (is_number and low <= int(value) <= high and (int(value) or not low)):
            raise ValueError(f"{name} takes a number from {low} to {high}, and not {value!r}")
    else:
        place = ""
        if name == "BYDAY" and parts["FREQ"] not in _PERIODS:
            is_in_month = parts["FREQ"] == "MONTHLY" or "BYMONTH" in parts
            place = "([+-]?[1-5])?" if is_in_month else "([+-]?([1-9]|[1-4][0-9]|5[0-2]))?"
        if not re.fullmatch(place + _WEEKDAY, value):
            raise ValueError(f"{name} takes a day such as MO{' or -1FR' if place else ''}, and not {value!r}")


def _until(value: str, zone: tzinfo) -> datetime:
    """A date counts to its end."""
    try:
        until = datetime.fromisoformat(value if "T" in value else f"{value}T235959")
    except ValueError:
        raise ValueError(f"UNTIL is written as 20301231 or 20301231T235959Z, and not {value!r}") from None
    return until if until.tzinfo else until.replace(tzinfo=zone)


def _expanded(rule: str, start: datetime, last_year: int) -> Iterator[datetime]:
    """For a day that never comes, such as 30 February, dateutil searches on to the year 9999.

    So the search is made in the last years before then that have the same calendar.
    """
    shift = _years_to_same_calendar(start.year, last_year)
    found = rrulestr(rule, dtstart=start.replace(year=start.year + shift))
    try:
        for at in takewhile(lambda at: at.year - shift <= last_year, found):
            yield at.replace(year=at.year - shift)
    except ValueError:  # Its INTERVAL never meets its BYHOUR, or its last week runs into the year 10000.
        return


@cache
def _years_to_same_calendar(first: int, last: int) -> int:
    years = range(first - 1, last + 2)  # A week may begin in the year before, and end in the next.
    return next(
        shift
        for shift in range(MAXYEAR - years[-1], -1, -1)
        if all(date(year, 1, 1).weekday() == date(year + shift, 1, 1).weekday() for year in years)
    )
