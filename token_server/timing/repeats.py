"""How a repeating timer begins, moves on and skips. The scheduler brings the time and the zone."""

from collections import deque
from datetime import UTC, date, datetime, timedelta, tzinfo
from itertools import takewhile

from roomtone.household import Timer
from roomtone.recurrence import Rule, occurrences, placed, rings_on
from token_server import limits
from token_server.refusal import Refusal

_MOMENT = timedelta(seconds=1)
_TIME_OF_DAY = ("BYHOUR", "BYMINUTE", "BYSECOND")


def begun(timer: Timer, repeat: str, start: datetime, since: datetime, zone: tzinfo) -> Timer:
    """Due at the rule's first occurrence that is before neither `start` nor `since`."""
    if timer.by_guest:
        raise Refusal(
            400, "too_long_for_guest", "A guest's timer may run for a day at most, so cannot repeat."
        )
    # 2:30 on the night that the clocks skip it is still 2:30 on the nights after.
    wall = start if placed(start, zone) == start else start.astimezone(zone)
    update = {"repeat": str(_parsed(repeat)), "occurrence": wall, "seconds": None, "seconds_left": None}
    if first := next(occurrences(timer.model_copy(update=update), zone, since), None):
        return first
    raise Refusal(
        400,
        "never_due",
        "That rule has no occurrence from then on. Check its days, and its UNTIL or COUNT.",
        plain="That would never ring. Choose other days.",
    )


def at_another_time(repeat: str) -> str:
    """The rule without a time of day of its own, which would overrule the new one."""
    rule = Rule.parse(repeat)
    if rule.parts["FREQ"] in ("MINUTELY", "HOURLY"):
        return repeat
    return str(rule.without(*(name for name in _TIME_OF_DAY if "," not in rule.parts.get(name, ""))))


def start_for(timer: Timer, repeat: str, now: datetime, zone: tzinfo) -> datetime:
    """For a new rule at the old time. Monday's alarm, made daily, does not wait for Monday."""
    parts = _parsed(repeat).parts
    names_its_days = parts["FREQ"] == "DAILY" or {"BYDAY", "BYMONTHDAY"} & parts.keys()
    if not (timer.occurrence and names_its_days and parts.get("INTERVAL", "1") == "1"):
        return timer.occurrence or timer.due
    today = datetime.combine(now.astimezone(zone).date(), timer.occurrence.time())
    return placed(today if placed(today, zone) > now else today + timedelta(days=1), zone)


def with_days_off(timer: Timer, now: datetime, zone: tzinfo) -> Timer:
    """`skipped` holds only the days after its next time. A new rule must leave out those before it too."""
    if not (timer.repeat and timer.occurrence):
        return timer
    start, rule = start_for(timer, timer.repeat, now, zone), Rule.parse(timer.repeat).without("COUNT")
    from_now = timer.model_copy(
        update={"due": start - timedelta(1), "occurrence": start, "repeat": str(rule)}
    )
    days = (start.date() + timedelta(step) for step in range((timer.occurrence.date() - start.date()).days))
    passed_over = [day for day in days if rings_on(from_now, day, zone)]
    return timer.model_copy(update={"skipped": sorted({*passed_over, *timer.skipped})})


def following(timer: Timer, now: datetime, zone: tzinfo) -> Timer | None:
    """At its next time that is still to come, however many have been missed."""
    if not timer.occurrence:
        return None
    return next(occurrences(timer, zone, max(now, placed(timer.occurrence, zone)) + _MOMENT), None)


def caught_up(timer: Timer, now: datetime, zone: tzinfo) -> Timer:
    """At the last of the times that it has missed: today's alarm rings, though yesterday's went unheard."""
    if not timer.occurrence:
        return timer
    # What was due over a day ago is late whichever time it was.
    since = max(timer.due, timer.occurrence, now - timedelta(days=1)) + _MOMENT
    missed = deque(takewhile(lambda one: one.due <= now, occurrences(timer, zone, since)), maxlen=1)
    return missed[0] if missed else timer


def skipping(timer: Timer, day: date | None, now: datetime, zone: tzinfo) -> Timer:
    """Without that day's occurrences, or else without the next one."""
    if day in timer.skipped:
        return timer
    if day and not rings_on(timer, day, zone):
        raise Refusal(409, "not_that_day", f"It does not ring on {day}. Give a day on which it does.")
    if day:
        if len(timer.skipped) >= limits.SKIPPED_DAYS:
            raise Refusal(409, "too_many_skipped", f"It skips {len(timer.skipped)} days already. Pause it.")
        timer = timer.model_copy(update={"skipped": sorted([*timer.skipped, day])})
        if day != timer.due.astimezone(zone).date():
            return timer
    if after := following(timer, now, zone):
        return after
    raise Refusal(409, "last_occurrence", "That is the last time that it rings. Cancel it instead.")


def in_zone(timer: Timer, zone: tzinfo) -> Timer:
    """Seven stays seven when the household's time zone is changed."""
    if timer.due != timer.occurrence or (at := placed(timer.occurrence, zone)) == timer.due:
        return timer
    return timer.model_copy(update={"due": at.astimezone(UTC), "occurrence": at})


def _parsed(repeat: str) -> Rule:
    try:
        return Rule.parse(repeat)
    except ValueError as error:
        message = f"That rule cannot be used: {error}. Write it like FREQ=WEEKLY;BYDAY=TU,TH."
        raise Refusal(400, "bad_repeat", message) from None
