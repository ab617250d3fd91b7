"""Sets a timer, an alarm or a reminder, or asks for what it lacks."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import PART_HOURS, Clock, Day, Repeat, instant
from agent.skills.household import Household
from agent.skills.timers.bounds import bounded, earliest
from agent.skills.timers.naming import labelled, when_of
from agent.tools.tool import TurnContext
from roomtone.household import Timer


async def set_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    say = context.wording
    if question := _lacking(request):
        return Outcome(say(question), awaits=request)
    if request.seconds is not None and request.seconds < 1:
        raise ToolError("That needs to be at least a second.")
    requests = [request, *(request.at(one.beside(request.when)) for one in request.also)]
    # All are worked out first, so that none is set if one cannot be.
    schedules = [_schedule(one, context.now) for one in requests]
    timers = [
        await household.set_timer(
            context.room,
            kind=request.kind or "timer",
            label=request.label,
            seconds=request.seconds,
            due=due,
            repeat=repeat.rule if repeat else None,
            station=request.station,
        )
        for due, repeat in schedules
    ]
    said = " ".join(sentence(_confirmation(timer, context)) for timer in timers)
    said += f" I'll wake you with {request.station}." if request.station else ""
    return Outcome(said, about=tuple(timer.id for timer in timers))


def _lacking(request: TimerRequest) -> str:
    """The question to ask, if any."""
    day, repeat, is_reminder = request.day, request.repeat, request.kind == "reminder"
    if request.seconds is not None or (repeat and repeat.step_s):
        return ""
    if request.offset and not request.clock:
        return "At what time is that?"
    if not (request.clock or (is_reminder and (day or repeat))):
        if request.kind in (None, "timer"):
            return "For how long?"
        return "When should I remind you?" if is_reminder else "For what time?"
    is_dated = bool(day and day.is_one_day)
    if repeat:
        is_dated |= repeat.frequency == "DAILY" or bool(repeat.weekdays or repeat.day)
    return "" if is_dated or not (repeat or (day and day.has_date)) else "On which day?"


def _schedule(request: TimerRequest, now: datetime) -> tuple[datetime | None, Repeat | None]:
    day, repeat, span = request.day, request.repeat, request.span
    if repeat and repeat.frequency == "WEEKLY" and not repeat.weekdays and day and day.weekday is not None:
        repeat = replace(repeat, weekdays=(day.weekday,))
    if request.seconds:
        return None, repeat
    if not repeat:
        return _due(request, now), None
    start = earliest(day, span, now)
    if repeat.step_s and not request.clock:  # From now, or from the morning of a later day.
        first = span.first or day
        is_later = first and first.span(now)[0] > now.date()
        due = (
            instant(Clock(PART_HOURS["morning"]), first, now, "")
            if is_later
            else now + timedelta(seconds=repeat.step_s)
        )
    elif span.opens and span.closes and start == now:  # Its hours may have begun already.
        due = _due(request, now.replace(hour=0, minute=0))
    else:
        due = _due(replace(request, repeat=repeat), start)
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


def _confirmation(timer: Timer, context: TurnContext) -> str:
    say = context.wording
    when = say.length(timer.seconds) if timer.seconds else when_of(timer, context)
    if timer.kind == "reminder":
        what = f": {say.turned_round(timer.label)}" if timer.label else ""
        return (
            say("I'll remind you in {when}" if timer.seconds else "I'll remind you at {when}", when=when)
            + what
        )
    form = "{name} set for {when}"
    if timer.seconds:
        form = "{name} set for {when} from now" if timer.kind == "alarm" else "{name} set for {length}"
    return say(form, name=labelled(timer, context), when=when, length=when)
