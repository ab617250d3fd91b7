"""Setting, telling, changing and cancelling timers, alarms and reminders."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from agent.lang.english.wording import (
    counted,
    length,
    rough_length,
    sentence,
    series,
    spoken_name,
    time_and_day,
    time_of_day,
    turned_round,
)
from agent.lang.errors import ToolError
from agent.lang.likeness import named, says_my
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import PART_HOURS, instant, moved
from agent.skills.household import Household
from agent.tools.tool import TurnContext
from roomtone.household import Timer

MOST_READ_OUT = 6

_QUESTIONS = {"timer": "For how long?", "alarm": "For what time?", "reminder": "When should I remind you?"}


async def set_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    kind = request.kind or "timer"
    due = None
    if request.seconds is None:
        if not (request.clock or (request.day and kind == "reminder")):
            return Outcome(_QUESTIONS[kind], awaits=request)
        due = instant(request.clock, request.day, context.now, "waking" if request.waking else kind)
    elif request.seconds < 1:
        raise ToolError("That needs to be at least a second.")
    timer = await household.set_timer(
        context.room, kind=kind, label=request.label, seconds=request.seconds, due=due
    )
    when = length(request.seconds) if request.seconds else time_and_day(timer.due, context.now)
    if kind == "reminder":
        what = f": {turned_round(timer.label)}" if timer.label else ""
        said = f"I'll remind you {'in' if request.seconds else 'at'} {when}{what}"
    else:
        from_now = " from now" if request.seconds and kind == "alarm" else ""
        said = f"{_labelled(timer)} set for {when}{from_now}"
    return Outcome(sentence(said), about=(timer.id,))


async def check_timers(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    timers = await household.timers()
    found = picked(request, timers, context.now)
    if not found:
        return Outcome(_none_such(request, timers, context))
    found.sort(key=lambda timer: timer.room != context.room)
    lines = [sentence(state_of(timer, context)) for timer in found[:MOST_READ_OUT]]
    if len(found) > 1:
        lines.insert(0, f"You have {counted(len(found), request.kind or 'thing')} set.")
    if len(found) > MOST_READ_OUT:
        lines.append("The rest are on the page.")
    return Outcome(" ".join(lines))


async def cancel_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    found = await _meant(household, request, context)
    if len(found) > 1 and not request.all:
        return _which(request, found, context)
    for done, timer in enumerate(found):
        try:
            await household.cancel_timer(timer)
        except ToolError as error:
            raise ToolError(f"I cancelled {done} of {len(found)}. {error}" if done else str(error)) from error
    if len(found) == 1:
        return Outcome(sentence(f"cancelled {name_of(found[0], context)}"))
    return Outcome(f"Cancelled {counted(len(found), request.kind) if request.kind else f'all {len(found)}'}.")


async def change_timer(
    household: Household, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest]:
    could_be_new = (
        request.kind and not (_is_named(request) or request.needs) and (request.clock or request.seconds)
    )
    if could_be_new and all(timer.kind != request.kind for timer in await household.timers(context.room)):
        # "Set my alarm to seven", when there is none.
        return await set_timer(household, replace(request, day=request.to_day or request.day), context)
    found = await _meant(household, request, context)
    if len(found) > 1:
        return _which(request, found, context)
    (timer,) = found
    if request.by is not None:
        if _left_s(timer, context.now) + request.by < 1:
            raise ToolError(f"There's only {rough_length(_left_s(timer, context.now))} left.")
        changed = await household.change_timer(timer, add_seconds=request.by)
    elif request.clock:
        due = moved(timer.due, request.clock, context.now)
        if request.to_day:
            due = instant(request.clock, request.to_day, context.now, timer.kind)
        changed = await household.change_timer(timer, due=due)
    elif seconds := request.seconds or timer.seconds:
        changed = await household.change_timer(timer, seconds=seconds)
    else:
        return Outcome(_QUESTIONS["alarm"], awaits=replace(request, id=timer.id))
    name = sentence(f"the {_labelled(changed)}").removesuffix(".")
    if changed.kind == "timer":
        return Outcome(
            f"{name} now has {rough_length(_left_s(changed, context.now))} left.", about=(timer.id,)
        )
    return Outcome(f"{name} is now set for {time_and_day(changed.due, context.now)}.", about=(timer.id,))


def picked(request: TimerRequest, timers: list[Timer], now: datetime) -> list[Timer]:
    """Those that fit all that the request says of them."""
    if request.id:
        return [timer for timer in timers if timer.id == request.id]
    timers = [timer for timer in timers if timer.id in request.among or not request.among]
    of_kind = [timer for timer in timers if request.kind in (None, timer.kind)]
    if request.label:
        # People call a reminder a timer, so a name counts for more than a kind.
        of_kind = _called(request.label, of_kind, now) or _called(
            request.label, timers, now, by_name_only=True
        )
    return [timer for timer in of_kind if _is_at(request, timer, now)]


def _called(label: str, timers: list[Timer], now: datetime, *, by_name_only: bool = False) -> list[Timer]:
    labels = named(label, (timer.label for timer in timers))
    if labels or by_name_only:
        return [timer for timer in timers if timer.label in labels]
    label = label.lower()
    if label == "next":
        return timers[:1]
    if label in PART_HOURS:
        is_morning = label == "morning"
        return [timer for timer in timers if (timer.due.astimezone(now.tzinfo).hour < 12) == is_morning]
    rooms = named(label, (timer.room for timer in timers))
    return [timer for timer in timers if timer.room in rooms]


def _is_at(request: TimerRequest, timer: Timer, now: datetime) -> bool:
    local = timer.due.astimezone(now.tzinfo)
    clock, day = request.of_clock, request.day
    return (
        request.of_seconds in (None, timer.seconds)
        and (not clock or (local.hour in clock.hours and local.minute == clock.minute))
        and (not day or local.date() in islice(day.dates(now), 2))
    )


async def _meant(household: Household, request: TimerRequest, context: TurnContext) -> list[Timer]:
    """This room's come first: "cancel the timer" does not reach past one here to one in the kitchen."""
    timers = await household.timers()
    found = picked(request, timers, context.now)
    if not found:
        raise ToolError(_none_such(request, timers, context))
    if says_my(context.request):
        others = found
        if not (found := [timer for timer in found if timer.speaker in ("", context.speaker)]):
            whose = f"{others[0].speaker} set {name_of(others[0], context)}"
            raise ToolError(f"That isn't yours: {whose}. Name it without “my” if you mean that one.")
    here = [timer for timer in found if timer.room == context.room]
    is_the_only_timer = request.kind == "timer" and len(found) == 1
    if not (here or _is_named(request) or is_the_only_timer):  # Somebody else may be relying on that alarm.
        names = series([name_of(timer, context) for timer in found[:MOST_READ_OUT]])
        raise ToolError(f"There's none in this room, only {names}. Name the one you mean.")
    return here or found


def _is_named(request: TimerRequest) -> bool:
    return bool(request.label or request.of_clock or request.of_seconds or request.id)


def _which(request: TimerRequest, found: list[Timer], context: TurnContext) -> Outcome[TimerRequest]:
    names = list(dict.fromkeys(name_of(timer, context) for timer in found[:MOST_READ_OUT]))
    request = replace(request, among=tuple(timer.id for timer in found))
    if len(names) == 1:
        return Outcome(f"There are {len(found)} of those. Say all, or use the page.", awaits=request)
    return Outcome(f"Which one: {series(names, 'or')}?", awaits=request)


def _none_such(request: TimerRequest, timers: list[Timer], context: TurnContext) -> str:
    of_kind = [timer for timer in timers if request.kind in (None, timer.kind)]
    if not of_kind:
        return f"You have no {request.kind}s set." if request.kind else "You have nothing set."
    names = series([name_of(timer, context) for timer in of_kind[:MOST_READ_OUT]])
    return sentence(f"I can't find that one. You have {names}")


def _labelled(timer: Timer) -> str:
    label = turned_round(timer.label)
    if timer.kind == "reminder" or len(label.split()) > 2:
        return f'{timer.kind} "{label}"' if label else timer.kind
    return f"{label} {timer.kind}".strip()


def name_of(timer: Timer, context: TurnContext) -> str:
    if timer.label:
        name = _labelled(timer)
    elif timer.kind == "timer":
        name = f"{length(timer.seconds, before_noun=True)} timer" if timer.seconds else "timer"
    else:
        name = f"{time_of_day(timer.due.astimezone(context.now.tzinfo))} {timer.kind}"
    return f"the {name}{_where(timer, context)}"


def _where(timer: Timer, context: TurnContext) -> str:
    return "" if timer.room == context.room else f" in the {spoken_name(timer.room)}"


def state_of(timer: Timer, context: TurnContext) -> str:
    if timer.kind == "timer":
        return f"{name_of(timer, context)} has {rough_length(_left_s(timer, context.now))} left"
    return f"the {_labelled(timer)}{_where(timer, context)} is set for {time_and_day(timer.due, context.now)}"


def _left_s(timer: Timer, now: datetime) -> float:
    return (timer.due.astimezone(UTC) - now.astimezone(UTC)).total_seconds()
