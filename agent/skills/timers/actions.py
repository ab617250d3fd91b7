"""Tells, changes, pauses, skips and cancels the timers that are set."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import Clock, instant, moved
from agent.skills.household import Household
from agent.skills.timers.naming import MOST_READ_OUT, labelled, name_of, state_of, when_of
from agent.skills.timers.picking import day_meant, is_named, meant, none_such, picked, which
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
    """For one day of a repeating one, that day is skipped."""
    say, found = context.wording, await meant(household, request, context)
    if len(found) > 1 and not request.all:
        return which(request, found, context)
    skipped = []

    async def cancel(timer: Timer) -> str:
        day = day_meant(request.day, timer, context.now)
        if not (timer.repeat and (day or request.action == "skip_timer")):
            await household.cancel_timer(timer)
            return say("cancelled {name}", name=name_of(timer, context))
        skipped.append(changed := await household.change_timer(timer, skip=day or "next"))
        return say(
            "{name} won't ring {day}. It rings next at {when}",
            name=name_of(timer, context),
            day=say.day(day or timer.due.astimezone(context.now.tzinfo).date(), context.now),
            when=say.time_and_day(changed.due, context.now),
        )

    said = await _with_each(found, cancel, context)
    if len(found) > 1 and not skipped:
        some = say.counted(len(found), request.kind) if request.kind else say("all {count}", count=len(found))
        said = say("Cancelled {some}.", some=some)
    return Outcome(said)


async def pause_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    paused, found = request.action == "pause_timer", await meant(household, request, context)
    found = [timer for timer in found if timer.paused != paused] or found
    if len(found) > 1 and not request.all:
        return which(request, found, context)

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
    if could_be_new and all(timer.kind != request.kind for timer in await household.timers(context.room)):
        # "Set my alarm to seven", when there is none.
        return await set_timer(household, replace(request, day=request.to_day or request.day), context)
    found = await ringing(household, request, context) or await meant(household, request, context)
    if len(found) > 1:
        return which(request, found, context)
    (timer,) = found
    local, repeat = timer.due.astimezone(now.tzinfo), request.repeat.rule if request.repeat else None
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
    name = say("the {name}", name=labelled(changed, context))
    if changed.kind == "timer":
        said = say("{name} now has {left} left", name=name, left=say.rough_length(changed.left_s(now)))
    else:
        said = say("{name} is now set for {when}", name=name, when=when_of(changed, context))
    return Outcome(sentence(said), about=(timer.id,))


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
