"""When a new alarm or reminder first rings, and by what rule after that."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from agent.lang.errors import ToolError
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import PART_HOURS, Clock, Day, Repeat, instant
from agent.skills.timers.bounds import bounded, earliest, without_weekdays


def schedule(request: TimerRequest, now: datetime) -> tuple[datetime | None, Repeat | None]:
    day, repeat, span = request.day, request.repeat, request.span
    if repeat and repeat.frequency == "WEEKLY" and not repeat.weekdays and day and day.weekday is not None:
        repeat = replace(repeat, weekdays=(day.weekday,))
    if request.seconds:
        return None, repeat
    if not repeat:
        return _due(request, now), None
    request = replace(request, repeat=(repeat := without_weekdays(repeat, span)))
    start = earliest(day, span, now)
    if repeat.step_s and not request.clock:  # From now, or from the morning of a later day.
        first = span.first or day
        is_later = first and first.span(now)[0] > now.date()
        morning = Clock(PART_HOURS["morning"])
        due = instant(morning, first, now, "") if is_later else now + timedelta(seconds=repeat.step_s)
    elif span.opens and span.closes and start == now:  # Its hours may have begun already.
        due = _due(request, now.replace(hour=0, minute=0))
    else:
        due = _due(request, start)
    return due, bounded(repeat, day, span, due, now)


def _due(request: TimerRequest, now: datetime) -> datetime:
    clock, day, repeat = request.clock, request.day, request.repeat
    purpose = "waking" if request.waking else request.kind or "alarm"
    offset = timedelta(seconds=request.offset)
    if not repeat:
        return instant(clock, day, now, purpose) + offset
    part = repeat.part or (day.part if day else "")
    if clock and not clock.during(part).is_exact:
        # "Seven every day" is not this evening only because that comes first.
        hour = instant(replace(clock, zone=""), Day(ahead=2), now, purpose).astimezone(now.tzinfo).hour
        clock = replace(clock, hour=hour, is_exact=True)
    moments = []
    for one in [day] if day and day.is_one_day else repeat.days():
        with suppress(ToolError):
            moments.append(instant(clock, replace(one, part=part), now, purpose))
    return (min(moments) if moments else instant(clock, day, now, purpose)) + offset
