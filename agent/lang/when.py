"""Times of day and days as people give them, and the instant that they mean."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from agent.lang.errors import ToolError
from agent.lang.holidays import holiday_date

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The hour that "tomorrow afternoon" stands for.
PART_HOURS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
# Before this hour it is still last night to whoever is awake.
SMALL_HOURS_END = 4
# "Wake me at 4", said at half past two, is a nap. Any later, and it is the next morning.
NAP = timedelta(hours=3)
# Far enough to find a 29 February.
SEARCHED_YEARS = 4

Period = Literal["", "week", "weekend", "month", "year"]
Frequency = Literal["MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"]

_RULE_DAYS = tuple(name[:2].upper() for name in WEEKDAYS)
_STEP_S = {"MINUTELY": 60, "HOURLY": 3600}
_NO_SUCH_DAY = "There is no such day in the calendar."


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0
    is_exact: bool = True  # False for "seven", which may be morning or evening
    zone: str = ""  # an IANA name, if it is not the household's time

    @property
    def hours(self) -> tuple[int, ...]:
        return (self.hour,) if self.is_exact else (self.hour % 12, self.hour % 12 + 12)

    def during(self, part: str) -> "Clock":
        if self.is_exact or not part:
            return self
        hour = self.hour % 12
        is_early = part == "morning" or (part == "night" and hour < 5)
        return replace(self, hour=hour if is_early else hour + 12, is_exact=True)


@dataclass(frozen=True)
class Day:
    """One day, or a stretch of them such as "next week" or "in March"."""

    ahead: int | None = None  # 0 is today
    weekday: int | None = None
    is_next: bool = False  # "next Friday" is never today
    month: int | None = None
    day: int | None = None  # -1 is a month's last
    part: str = ""
    year: int | None = None
    nth: int | None = None  # which such weekday of its month; -1 is the last
    holiday: str = ""  # one of `HOLIDAYS`
    is_past: bool = False  # "last Friday"
    period: Period = ""  # that it lies in...
    step: int = 0  # ...counted from the present one: -1 for "last week". Weeks begin on Monday.
    days_after: int = 0  # "a week on Friday"
    months_after: int = 0
    length: int = 1  # "the next three days"

    @property
    def has_date(self) -> bool:
        return replace(self, part="") != Day()

    @property
    def is_one_day(self) -> bool:
        return self.length == 1 and (
            bool(self.holiday) or (self.ahead, self.weekday, self.day) != (None, None, None)
        )

    @property
    def is_stretch(self) -> bool:
        return self.has_date and not self.is_one_day

    def span(self, now: datetime) -> tuple[date, date]:
        """The first and last of its days, past ones included. Today, if it is only a part of a day."""
        first = next(self.dates(now), None)
        if first is None:
            raise ToolError(_NO_SUCH_DAY)
        if self.is_one_day or not self.has_date:
            return first, first
        if self.month:
            return first.replace(day=1), first + relativedelta(day=31)
        return self._bounds(now.date())

    def dates(self, now: datetime) -> Iterator[date]:
        """Those that it may mean, the nearest first."""
        first, last = self._bounds(now.date())
        after = relativedelta(days=self.days_after, months=self.months_after)
        steps = range((last - first).days + 1)
        for step in reversed(steps) if self.is_past else steps:
            if self._fits(one := first + timedelta(step), now.tzinfo):
                yield one + after

    def _bounds(self, today: date) -> tuple[date, date]:
        if self.ahead is not None:
            return today + timedelta(self.ahead), today + timedelta(self.ahead + self.length - 1)
        if self.year or self.period == "year":
            year = self.year or today.year + self.step
            return date(year, 1, 1), date(year, 12, 31)
        if self.period == "month":
            first = today + relativedelta(months=self.step, day=1)
            return first, first + relativedelta(day=31)
        if self.period:
            monday = today + timedelta(7 * self.step - today.weekday())
            return monday + timedelta(5 * (self.period == "weekend")), monday + timedelta(6)
        reach = relativedelta(years=SEARCHED_YEARS)
        if self.is_past:
            return today - reach, today - timedelta(1)
        return today + timedelta(self.is_next), today + reach

    def _fits(self, one: date, zone: tzinfo | None) -> bool:
        if self.weekday not in (None, one.weekday()) or self.month not in (None, one.month):
            return False
        from_end = one.day - monthrange(one.year, one.month)[1] - 1
        return (
            self.day in (None, one.day, from_end)
            and self.nth in (None, (one.day + 6) // 7, from_end // 7)
            and (not self.holiday or one == holiday_date(self.holiday, one.year, zone))
        )


@dataclass(frozen=True)
class Repeat:
    """The part of RFC 5545's recurrence rules that people say."""

    frequency: Frequency
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    nth: int | None = None  # as in `Day`
    day: int | None = None
    month: int | None = None
    part: str = ""  # "every morning"
    hours: tuple[int, ...] = ()  # that one by the minute or the hour keeps to, from the first to the last
    until: str = ""  # as in a rule
    count: int = 0
    is_several: bool = False  # "twice a day", "three times a week"

    @classmethod
    def of(cls, rule: str) -> "Repeat | None":
        """None for a rule that says more than this can hold."""
        parts = dict(part.partition("=")[::2] for part in rule.split(";"))
        names = parts["BYDAY"].split(",") if "BYDAY" in parts else []
        try:
            found = cls(
                parts["FREQ"],  # type: ignore[arg-type]
                int(parts.get("INTERVAL", 1)),
                tuple(_RULE_DAYS.index(name[-2:]) for name in names),
                int(names[0][:-2]) if names and names[0][:-2] else None,
                int(parts.get("BYMONTHDAY", 0)) or None,
                int(parts.get("BYMONTH", 0)) or None,
                hours=_run_of_hours(parts["BYHOUR"])
                if parts["FREQ"] in _STEP_S and "BYHOUR" in parts
                else (),
                until=parts.get("UNTIL", ""),
                count=int(parts.get("COUNT", 0)),
            )
        except (KeyError, ValueError):
            return None
        return found if {*found.rule.split(";"), "INTERVAL=1"} >= set(rule.split(";")) else None

    @property
    def rule(self) -> str:
        parts = {
            "FREQ": self.frequency,
            "INTERVAL": self.interval > 1 and self.interval,
            "BYMONTH": self.month,
            "BYMONTHDAY": self.day,
            "BYDAY": ",".join(f"{self.nth or ''}{_RULE_DAYS[day]}" for day in self.weekdays),
            "BYHOUR": ",".join(map(str, self.hours)),
            "UNTIL": self.until,
            "COUNT": self.count,
        }
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    @property
    def step_s(self) -> int | None:
        """The time between rings, if it goes by the minute or the hour."""
        return _STEP_S.get(self.frequency, 0) * self.interval or None

    @property
    def is_several_a_day(self) -> bool:
        return self.is_several and self.frequency == "DAILY"

    @property
    def days_of_week(self) -> tuple[int, ...]:
        """Those on which it rings every time."""
        is_daily = self.step_s or (self.frequency, self.interval) == ("DAILY", 1)
        return self.weekdays or (tuple(range(7)) if is_daily else ())

    def without(self, weekdays: set[int]) -> "Repeat | None":
        kept = tuple(day for day in self.days_of_week if day not in weekdays)
        frequency = "WEEKLY" if self.frequency == "DAILY" else self.frequency
        return replace(self, frequency=frequency, weekdays=kept) if kept else None

    def days(self) -> list[Day]:
        """It rings on each day that is one of these."""
        return [
            Day(weekday=weekday, nth=self.nth, day=self.day, month=self.month, part=self.part)
            for weekday in self.weekdays or (None,)
        ]


@dataclass(frozen=True)
class Span:
    """How long a repeat or a pause lasts."""

    first: Day | None = None  # "starting in March"
    until: Day | None = None
    is_through: bool = False  # A pause "to the 17th" has that day in it, and one "until the 17th" has not.
    seconds: int = 0
    months: int = 0
    count: int = 0  # "five times"
    but: tuple[Day, ...] = ()  # "except Sunday"
    opens: Clock | None = None  # "from nine to five"
    closes: Clock | None = None

    @property
    def lasting(self) -> relativedelta:
        return relativedelta(seconds=self.seconds, months=self.months)

    def __or__(self, other: "Span") -> "Span":
        return replace(self, **{name: value for name, value in vars(other).items() if value})


@dataclass(frozen=True)
class When:
    """All that is said of one moment."""

    seconds: int | None = None  # a length, or that long from now
    clock: Clock | None = None
    day: Day | None = None
    repeat: Repeat | None = None
    offset: int = 0  # seconds after that moment, or if negative before it
    span: Span = Span()

    def __bool__(self) -> bool:
        return self != When()

    @property
    def part(self) -> str:
        return (self.day and self.day.part) or (self.repeat and self.repeat.part) or ""

    def beside(self, first: "When") -> "When":
        """The "and Friday" of "Tuesday at six and Friday", with all that it shares."""
        has_own_days = self.repeat or (self.day and first.repeat and first.repeat.weekdays)
        return replace(
            first,
            seconds=self.seconds or first.seconds,
            clock=self.clock or first.clock,
            day=self.day or first.day,
            repeat=self.repeat if has_own_days else first.repeat,
        )


def instant(clock: Clock | None, day: Day | None, now: datetime, purpose: str) -> datetime:
    """The next moment that fits, in UTC. `purpose` (waking, alarm, reminder) settles a bare "seven"."""
    day = day or Day()
    clock = clock.during(day.part) if clock else _usual_clock(day, now)
    now = now.astimezone(ZoneInfo(clock.zone)) if clock.zone else now
    is_up_late = now.hour < SMALL_HOURS_END
    if purpose == "waking" and day == Day(1, part=day.part) and is_up_late and clock.hours[0] < 12:
        day = Day(part=day.part)
    for on in day.dates(now):
        after_midnight = clock.is_exact and clock.hour < 5 and day.has_date and day.part == "night"
        if after_midnight and not (on == now.date() and is_up_late):
            on += timedelta(1)
        elif (clock.hours, clock.minute, day.ahead, on) == ((0,), 0, 0, now.date()):
            on += timedelta(1)  # "Midnight today" is the one to come.
        for hour in clock.hours:
            for moment in _instants(on, time(hour, clock.minute), now.tzinfo):
                if moment > now and (clock.is_exact or _is_likely(hour, moment - now, day, purpose)):
                    return moment
    raise ToolError("That time has already passed." if any(day.dates(now)) else _NO_SUCH_DAY)


def moved(due: datetime, clock: Clock, now: datetime) -> datetime:
    """An alarm keeps its day, and a bare "eight" is the one nearer to where it was."""
    local = due.astimezone(now.tzinfo)
    hour = min(clock.hours, key=lambda one: abs(one - local.hour))
    if due - now.astimezone(UTC) > timedelta(1):
        return instant(Clock(hour, clock.minute), Day((local.date() - now.date()).days), now, "alarm")
    same_day = _instants(local.date(), time(hour, clock.minute), now.tzinfo)[0]
    return same_day if same_day > now else instant(Clock(hour, clock.minute), None, now, "alarm")


def _run_of_hours(written: str) -> tuple[int, ...]:
    hours = written.split(",")
    return tuple((int(hours[0]) + step) % 24 for step in range(len(hours)))


def _usual_clock(day: Day, now: datetime) -> Clock:
    if not day.part and day.ahead is not None and (day.ahead > 1 or day.months_after):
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
    if day == Day(0) or (not day.has_date and wait <= NAP):
        return True
    if purpose == "alarm" and not day.has_date:
        return True
    earliest = {"waking": 3, "alarm": 4}.get(purpose, 7)
    is_that_day_only = day.has_date or purpose == "waking"
    return earliest <= hour < (earliest + 12 if is_that_day_only else 24)
