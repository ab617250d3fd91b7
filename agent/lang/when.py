"""Times of day and days as people give them, and the instant that they mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from agent.lang.errors import ToolError

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The hour that "tomorrow afternoon" stands for.
PART_HOURS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
# Before this hour it is still last night to whoever is awake.
SMALL_HOURS_END = 4
# "Wake me at 4", said at half past two, is a nap. Any later, and it is the next morning.
NAP = timedelta(hours=3)


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0
    is_exact: bool = True  # False for "seven", which may be morning or evening

    @property
    def hours(self) -> tuple[int, ...]:
        return (self.hour,) if self.is_exact else (self.hour % 12, self.hour % 12 + 12)

    def during(self, part: str) -> "Clock":
        if self.is_exact or not part:
            return self
        hour = self.hour % 12
        is_early = part == "morning" or (part == "night" and hour < 5)
        return Clock(hour if is_early else hour + 12, self.minute)


@dataclass(frozen=True)
class Day:
    ahead: int | None = None  # 0 is today
    weekday: int | None = None
    is_next: bool = False  # "next Friday" is never today
    month: int | None = None
    day: int | None = None
    part: str = ""

    @property
    def has_date(self) -> bool:
        return (self.ahead, self.weekday, self.day) != (None, None, None)

    def dates(self, today: date) -> Iterator[date]:
        """Those that it may mean, the soonest first."""
        if self.ahead is not None:
            yield today + timedelta(self.ahead)
            return
        for ahead in range(self.is_next, 2 * 366):
            one = today + timedelta(ahead)
            wanted = ((self.weekday, one.weekday()), (self.month, one.month), (self.day, one.day))
            if all(said in (None, actual) for said, actual in wanted):
                yield one


def instant(clock: Clock | None, day: Day | None, now: datetime, purpose: str) -> datetime:
    """The next moment that fits, in UTC. `purpose` (waking, alarm, reminder) settles a bare "seven"."""
    day = day or Day()
    clock = clock.during(day.part) if clock else _usual_clock(day, now)
    today = now.date()
    if purpose == "waking" and day.ahead == 1 and now.hour < SMALL_HOURS_END and clock.hours[0] < 12:
        day = Day(part=day.part)
    for on in day.dates(today):
        after_midnight = clock.is_exact and clock.hour < 5 and day.has_date and day.part == "night"
        if after_midnight and not (on == today and now.hour < SMALL_HOURS_END):
            on += timedelta(1)
        elif (clock, day.ahead) == (Clock(0), 0):
            on += timedelta(1)  # "Midnight today" is the one to come.
        for hour in clock.hours:
            for moment in _instants(on, time(hour, clock.minute), now.tzinfo):
                if moment > now and (clock.is_exact or _is_likely(hour, moment - now, day, purpose)):
                    return moment
    if day.ahead is None:
        raise ToolError("There is no such day in the calendar.")
    raise ToolError("That time has already passed.")


def moved(due: datetime, clock: Clock, now: datetime) -> datetime:
    """An alarm keeps its day, and a bare "eight" is the one nearer to where it was."""
    local = due.astimezone(now.tzinfo)
    hour = min(clock.hours, key=lambda one: abs(one - local.hour))
    if due - now.astimezone(UTC) > timedelta(1):
        return instant(Clock(hour, clock.minute), Day((local.date() - now.date()).days), now, "alarm")
    same_day = _instants(local.date(), time(hour, clock.minute), now.tzinfo)[0]
    return same_day if same_day > now else instant(Clock(hour, clock.minute), None, now, "alarm")


def _usual_clock(day: Day, now: datetime) -> Clock:
    if not day.part and day.ahead is not None and day.ahead > 1:
        return Clock(now.hour, now.minute)
    hour = PART_HOURS[day.part or "morning"]
    if day.ahead == 0 and hour <= now.hour:
        return Clock(min(now.hour + 1, 23), now.minute if now.hour < 23 else 59)
    return Clock(hour)


def _instants(on: date, at: time, zone: tzinfo | None) -> list[datetime]:
    """Two in the hour that a clock change repeats. In the hour that it skips, the one after the jump."""
    first, second = (datetime.combine(on, at.replace(fold=fold), zone).astimezone(UTC) for fold in (0, 1))
    return [first, second] if second > first else [first]


def _is_likely(hour: int, wait: timedelta, day: Day, purpose: str) -> bool:
    if day.ahead == 0 or (not day.has_date and wait <= NAP):
        return True
    if purpose == "alarm" and not day.has_date:
        return True
    earliest = {"waking": 3, "alarm": 4}.get(purpose, 7)
    is_that_day_only = day.has_date or purpose == "waking"
    return earliest <= hour < (earliest + 12 if is_that_day_only else 24)
