"""Sets a timer, an alarm or a reminder, or asks for what it lacks."""

import re
from datetime import date, datetime

from agent.lang.english.wording import sentence, spoken_name
from agent.lang.errors import ToolError
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.skills.household import Household
from agent.skills.intercom import room_called
from agent.skills.timers.bounds import dates_left_out
from agent.skills.timers.naming import days_said, labelled, when_of
from agent.skills.timers.schedule import schedule
from agent.tools.tool import TurnContext
from roomtone.household import Timer
from roomtone.recurrence import rings_on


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
    schedules = [schedule(one, context.now) for one in requests]
    left_out = dates_left_out(request.span, context.now)
    room, label = await _room_and_label(household, request, context)
    timers = [
        await household.set_timer(
            room,
            kind=request.kind or "timer",
            label=label,
            seconds=one.seconds,
            due=due,
            repeat=repeat.rule if repeat else None,
            station=request.station,
        )
        for one, (due, repeat) in zip(requests, schedules, strict=True)
    ]
    timers = [await skipping(household, timer, left_out, context.now) for timer in timers]
    said = " ".join(sentence(_confirmation(timer, context)) for timer in timers)
    said += f" It won't ring {days_said(left_out, context)}." if left_out else ""
    said += f" It rings in the {spoken_name(room)}." if room != context.room else ""
    said += f" I'll wake you with {request.station}." if request.station else ""
    return Outcome(said, about=tuple(timer.id for timer in timers))


async def _room_and_label(
    household: Household, request: TimerRequest, context: TurnContext
) -> tuple[str, str]:
    """ "An alarm in the bedroom" rings there, if there is such a room. A guest's stays where they are."""
    label = request.label
    is_a_place = label and re.search(rf"(?i)\bin (the|my|our) {re.escape(label)}\b", context.request)
    if is_a_place and request.kind != "reminder" and not context.is_guest:
        rooms = room_called(label, [room.name for room in await household.rooms()])
        if len(rooms) == 1:
            return rooms[0], ""
    return context.room, label


async def skipping(household: Household, timer: Timer, days: list[date], now: datetime) -> Timer:
    for day in days:
        if now.tzinfo and rings_on(timer, day, now.tzinfo):
            timer = await household.change_timer(timer, skip=day)
    return timer


def _lacking(request: TimerRequest) -> str:
    """The question to ask, if any."""
    day, repeat, is_reminder = request.day, request.repeat, request.kind == "reminder"
    if request.seconds is not None or (repeat and repeat.step_s):
        return ""
    if request.offset and not request.clock and not (is_reminder and day and request.offset % 86400 == 0):
        return "At what time is that?"
    if repeat and repeat.is_several_a_day and not request.also:
        return "At what times?"
    if not (request.clock or (is_reminder and (day or repeat))):
        if request.kind in (None, "timer"):
            return "For how long?"
        return "When should I remind you?" if is_reminder else "For what time?"
    is_dated = bool(day and day.is_one_day)
    if repeat:
        is_dated |= repeat.frequency == "DAILY" or bool(repeat.weekdays or repeat.day)
    return "" if is_dated or not (repeat or (day and day.has_date)) else "On which day?"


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
