"""Which of the household's timers a request means."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import islice, takewhile

from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.likeness import named, says_my
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import PART_HOURS, Day, Repeat, When
from agent.skills.household import Household
from agent.skills.timers.naming import name_of, names_of
from agent.tools.tool import TurnContext
from roomtone.household import Timer
from roomtone.recurrence import rings_on


def picked(request: TimerRequest, timers: list[Timer], now: datetime) -> list[Timer]:
    """Those that fit all that the request says of them."""
    if request.id:
        return [timer for timer in timers if timer.id == request.id]
    if request.among:
        timers = [timer for one in request.among for timer in timers if timer.id == one]
    found = [timer for timer in timers if request.kind in (None, timer.kind)]
    if request.label:
        # People call a reminder a timer, so a name counts for more than a kind.
        found = _called(request.label, found, now) or _called(request.label, timers, now, by_name_only=True)
    found = [timer for timer in found if any(_is_at(one, timer, now) for one in _each_moment(request))]
    if request.but:
        kept = picked(request.but, found, now)
        found = [timer for timer in found if kept and timer not in kept]
    return found if request.nth is None else found[request.nth :][:1]


def days_meant(request: TimerRequest, timer: Timer, now: datetime) -> list[date]:
    """Those of its days on which the timer rings."""
    moments = [one for one in _each_moment(request) if _is_at(one, timer, now)]
    return sorted({day for one in moments for day in _ringing_days(one.day, timer, now)})


async def meant(household: Household, request: TimerRequest, context: TurnContext) -> list[Timer]:
    """This room's come first: "cancel the timer" does not reach past one here to one in the kitchen."""
    say, timers = context.wording, await household.timers()
    found = picked(request, timers, context.now)
    if not found:
        raise ToolError(none_such(request, timers, context))
    if says_my(context.request):
        other = found[0]
        if not (found := [timer for timer in found if timer.speaker in ("", context.speaker)]):
            refusal = "That isn't yours: {who} set {name}. Name it without “my” if you mean that one."
            raise ToolError(say(refusal, who=other.speaker, name=name_of(other, context)))
    here = [timer for timer in found if timer.room == context.room]
    is_the_only_timer = found[0].kind == "timer" and len(found) == 1
    if not (here or is_named(request) or is_the_only_timer):  # Somebody else may be relying on that alarm.
        names = say.series(names_of(found, context))
        raise ToolError(say("There's none in this room, only {names}. Name the one you mean.", names=names))
    return here or found


def is_named(request: TimerRequest) -> bool:
    return bool(request.label or request.of_clock or request.of_seconds or request.id or request.among)


def which(request: TimerRequest, found: list[Timer], context: TurnContext) -> Outcome[TimerRequest]:
    say, names = context.wording, list(dict.fromkeys(names_of(found, context)))
    request = replace(request, among=tuple(timer.id for timer in found))
    if len(names) == 1:
        return Outcome(
            say("There are {count} of those. Say all, or use the page.", count=len(found)), request
        )
    return Outcome(say("Which one: {names}?", names=say.series(names, "or")), request)


def none_such(request: TimerRequest, timers: list[Timer], context: TurnContext) -> str:
    say, of_kind = context.wording, [timer for timer in timers if request.kind in (None, timer.kind)]
    if not of_kind:
        return say(f"You have no {request.kind}s set." if request.kind else "You have nothing set.")
    return sentence(
        say("I can't find that one. You have {names}", names=say.series(names_of(of_kind, context)))
    )


def _each_moment(request: TimerRequest) -> list[TimerRequest]:
    first = When(clock=request.of_clock, day=request.day, repeat=request.repeat)
    others = (one.beside(first) for one in request.also)
    return [
        request,
        *(replace(request, of_clock=one.clock, day=one.day, repeat=one.repeat) for one in others),
    ]


def _ringing_days(day: Day | None, timer: Timer, now: datetime) -> Iterator[date]:
    """ "Friday" may be today, whose alarm is over, and so mean the next."""
    if not (day and day.has_date and (zone := now.tzinfo)):
        return iter(())
    due, last = timer.due.astimezone(zone).date(), day.span(now)[1]
    dates = islice(day.dates(now), 2) if day.is_one_day else takewhile(lambda on: on <= last, day.dates(now))
    ringing = (on for on in dates if on == due or (timer.repeat and rings_on(timer, on, zone)))
    return islice(ringing, 1 if day.is_one_day else None)


def _called(label: str, timers: list[Timer], now: datetime, *, by_name_only: bool = False) -> list[Timer]:
    labels = named(label, (timer.label for timer in timers))
    if labels or by_name_only:
        return [timer for timer in timers if timer.label in labels]
    label = label.lower()
    if label == "next":
        return timers[:1]
    if label in PART_HOURS:
        return [timer for timer in timers if _is_in_part(label, timer, now)]
    rooms = named(label, (timer.room for timer in timers))
    return [timer for timer in timers if timer.room in rooms]


def _is_in_part(part: str, timer: Timer, now: datetime) -> bool:
    hour = timer.due.astimezone(now.tzinfo).hour
    return (hour < 12) == (part == "morning") or (part == "night" and hour < 5)


def _is_at(request: TimerRequest, timer: Timer, now: datetime) -> bool:
    local = timer.due.astimezone(now.tzinfo)
    clock, day, rule = request.of_clock, request.day, Repeat.of(timer.repeat or "")
    repeat = request.repeat
    if request.action == "change_timer":  # "To nine on weekends" is not about the one for weekdays.
        named = set(repeat.weekdays if repeat and request.clock else ())
        if named and rule and rule.days_of_week and named.isdisjoint(rule.days_of_week):
            return False
        repeat = None
    return (
        request.of_seconds in (None, timer.seconds)
        and (not clock or (local.hour in clock.hours and local.minute == clock.minute))
        and (not (day and day.has_date) or any(_ringing_days(day, timer, now)))
        and (not (day and day.part) or _is_in_part(day.part, timer, now))
        and (not repeat or (rule is not None and set(repeat.weekdays) <= set(rule.days_of_week)))
    )
