"""Tells, changes, pauses, skips and cancels the timers that are set."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime

from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import Clock, Repeat, instant, moved
from agent.skills.household import Household
from agent.skills.timers.naming import MOST_READ_OUT, name_of, now_set, state_of
from agent.skills.timers.occurrences import (
    ends_by,
    is_for_some_days,
    moved_once,
    skip,
    weekdays_moved,
    with_days_added,
)
from agent.skills.timers.picking import days_meant, is_named, meant, none_such, picked, which
from agent.skills.timers.setting import set_timer
from agent.tools.tool import TurnContext
from roomtone.household import Timer


async def check_timers(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    say, timers = context.wording, await household.timers()
    found = picked(request, timers, context.now)
    if not found:
        return Outcome(none_such(request, timers, context))
    found.sort(key=lambda timer: timer.room != context.room)
    lines = [sentence(state_of(timer, context)) for timer in found[:MOST_READ_OUT]]
    if len(found) > 1:
        lines.insert(0, say("You have {some} set.", some=say.counted(len(found), request.kind or "thing")))
    if len(found) > MOST_READ_OUT:
        lines.append(say("The rest are on the page."))
    return Outcome(" ".join(lines), about=tuple(timer.id for timer in found))


async def cancel_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    """Of a repeating one, only the days that are named go."""
    say, now = context.wording, context.now
    if await _bells_meant(household, request, now):  # Any request to the room silences them.
        return Outcome(say("It has stopped ringing."))
    found = await meant(household, request, context)
    if len(found) > 1 and not request.all:
        return which(request, found, context)
    weekdays = {day for one in (request.when, *request.also) if one.repeat for day in one.repeat.weekdays}
    kept = []

    async def cancel(timer: Timer) -> str:
        days, rule = days_meant(request, timer, now), Repeat.of(timer.repeat or "")
        if weekdays and not days and rule and (fewer := rule.without(weekdays)):
            kept.append(changed := await household.change_timer(timer, repeat=fewer.rule))
            return now_set(changed, context)
        if timer.repeat and (days or request.action == "skip_timer") and not ends_by(timer, days, now):
            kept.append(timer)
            return await skip(household, timer, days, context)
        if timer.repeat and timer.kind == "alarm" and request.is_switch and not days:
            kept.append(changed := await household.change_timer(timer, paused=True))
            return state_of(changed, context)
        await household.cancel_timer(timer)
        return say("cancelled {name}", name=name_of(timer, context))

    said = await _with_each(found, cancel, context)
    if len(found) > 1 and not kept:
        some = say.counted(len(found), request.kind) if request.kind else say("all {count}", count=len(found))
        said = say("Cancelled {some}.", some=some)
    return Outcome(said)


async def _bells_meant(household: Household, request: TimerRequest, now: datetime) -> list[Timer]:
    """ "I'm up, turn off the alarm" is for the one that rings, and leaves tomorrow's."""
    if not request.is_switch or request.all or request.when or request.nth is not None:
        return []
    rung = await household.ringing()
    if request.label and not picked(request, rung + await household.timers(), now):
        request = replace(request, label="")  # "That wretched alarm."
    return picked(request, rung, now)


async def pause_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    paused, found = request.action == "pause_timer", await meant(household, request, context)
    found = [timer for timer in found if timer.paused != paused] or found
    if len(found) > 1 and not request.all:
        return which(request, found, context)
    if paused and all(is_for_some_days(request, timer) for timer in found):
        return await cancel_timer(household, replace(request, action="skip_timer"), context)

    async def pause(timer: Timer) -> str:
        return state_of(await household.change_timer(timer, paused=paused), context)

    return Outcome(await _with_each(found, pause, context), about=tuple(timer.id for timer in found))


async def change_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    say, now = context.wording, context.now
    could_be_new = (
        request.kind and not (is_named(request) or request.needs) and (request.clock or request.seconds)
    )
    if (could_be_new or request.or_new) and not picked(
        replace(request, day=None), await household.timers(context.room), now
    ):
        # "Set my alarm to seven", when there is none.
        return await set_timer(household, replace(request, day=request.to_day or request.day), context)
    found = await ringing(household, request, context) or await meant(household, request, context)
    if len(found) > 1:
        return which(request, found, context)
    (timer,) = found
    if request.new_label:
        await household.change_timer(timer, label=request.new_label)
        said = f"{name_of(timer, context)} is now called {request.new_label}"
        return Outcome(sentence(said), about=(timer.id,))
    if request.adds_days and request.repeat:
        request = replace(request, repeat=with_days_added(timer, request.repeat))
    local, repeat = timer.due.astimezone(now.tzinfo), request.repeat.rule if request.repeat else None
    if timer.repeat and not repeat and (once := await moved_once(household, timer, request, context)):
        return once
    if some := await weekdays_moved(household, timer, request, context):
        return some
    if request.by is not None:
        if request.by < 0 and timer.left_s(now) + request.by < 1:
            raise ToolError(say("There's only {left} left.", left=say.rough_length(timer.left_s(now))))
        changed = await household.change_timer(timer, add_seconds=request.by)
    elif request.clock or request.to_day:
        clock = request.clock or Clock(local.hour, local.minute)
        due = (
            instant(clock, request.to_day, now, timer.kind)
            if request.to_day
            else moved(timer.due, clock, now)
        )
        changed = await household.change_timer(timer, due=due, repeat=repeat)
    elif repeat:
        changed = await household.change_timer(timer, repeat=repeat)
    elif seconds := request.seconds or timer.seconds:
        changed = await household.change_timer(timer, seconds=seconds)
    else:
        return Outcome(say("For what time?"), awaits=replace(request, id=timer.id))
    return Outcome(sentence(now_set(changed, context)), about=(timer.id,))


async def ringing(household: Household, request: TimerRequest, context: TurnContext) -> list[Timer]:
    """ "Two more minutes" is for the one that rings."""
    if not (request.by and request.by > 0):
        return []
    asked = replace(request, kind=None, id="") if request.needs else request
    return picked(asked, await household.ringing(), context.now)[:1]


async def _with_each(timers: list[Timer], do: Callable[[Timer], Awaitable[str]], context: TurnContext) -> str:
    said: list[str] = []
    for timer in timers:
        try:
            said.append(sentence(await do(timer)))
        except ToolError as error:
            part = context.wording("I got through {done} of {count}.", done=len(said), count=len(timers))
            raise ToolError(f"{part} {error}" if said else str(error)) from error
    return " ".join(said[:MOST_READ_OUT])
