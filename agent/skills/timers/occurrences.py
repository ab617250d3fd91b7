"""Skips or moves some days of a repeating alarm or reminder, and leaves the rest."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.request import Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import Clock, Day, Repeat, instant
from agent.skills.household import Household
from agent.skills.timers.bounds import MOST_SKIPPED, TOO_MANY_SKIPPED
from agent.skills.timers.naming import days_said, name_of, now_set
from agent.skills.timers.picking import days_meant
from agent.skills.timers.schedule import schedule
from agent.skills.timers.setting import skipping
from agent.tools.tool import TurnContext
from roomtone.household import Timer
from roomtone.recurrence import occurrences


def is_for_some_days(request: TimerRequest, timer: Timer) -> bool:
    """Whoever pauses an alarm for tomorrow expects it back the day after."""
    rule, named = Repeat.of(timer.repeat or ""), set(request.repeat.weekdays if request.repeat else ())
    return bool(timer.repeat and request.day and request.day.has_date) or bool(
        rule and named and rule.without(named)
    )


def ends_by(timer: Timer, days: list[date], now: datetime) -> bool:
    """Whether it rings on no other days."""
    if not (days and now.tzinfo):
        return False
    without = timer.model_copy(update={"skipped": [*timer.skipped, *days]})
    return not any(occurrences(without, now.tzinfo, now))


def with_days_added(timer: Timer, more: Repeat) -> Repeat:
    rule = Repeat.of(timer.repeat or "")
    if not (rule and rule.days_of_week and more.days_of_week) or rule.nth or more.nth or more.interval > 1:
        raise ToolError("I can only add weekdays to one that rings every week. Set another for those days.")
    days = tuple(sorted({*rule.days_of_week, *more.days_of_week}))
    if len(days) < 7 or rule.interval > 1:
        return replace(rule, weekdays=days) if rule.weekdays else rule
    return replace(rule, frequency=rule.frequency if rule.step_s else "DAILY", weekdays=())


async def skip(household: Household, timer: Timer, days: list[date], context: TurnContext) -> str:
    """With no days, the next time."""
    say, now = context.wording, context.now
    if len(days) > MOST_SKIPPED:
        raise ToolError(TOO_MANY_SKIPPED)
    changed = timer if days else await household.change_timer(timer, skip="next")
    for day in days:
        changed = await household.change_timer(timer, skip=day)
    return say(
        "{name} won't ring {day}. It rings next at {when}",
        name=name_of(timer, context),
        day=days_said(days or [timer.due.astimezone(now.tzinfo).date()], context),
        when=say.time_and_day(changed.due, now),
    )


async def moved_once(
    household: Household, timer: Timer, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest] | None:
    """ "Change Friday's alarm to eight" leaves its other days alone. None if all of them are meant."""
    now, rule = context.now, Repeat.of(timer.repeat or "")
    day = request.day if request.day and request.day.has_date else request.to_day
    if not (day and (request.clock or request.to_day or request.by)):
        return None
    days, due = days_meant(TimerRequest("", day=day), timer, now), timer.due.astimezone(now.tzinfo)
    if days[1:]:
        raise ToolError("I can move one day or all of them. Name one day, or set another for those days.")
    if not (days or (rule and rule.days_of_week)):
        return None  # The rent is now due on the fifth of every month.
    to_day = None if days and day == request.to_day else request.to_day
    if not days or days[0] == due.date():
        seconds = _new_time(due, request, to_day, now).timestamp() - due.timestamp()
        changed = await household.change_timer(timer, add_seconds=round(seconds))
        return Outcome(sentence(now_set(changed, context)), about=(timer.id,))
    old = datetime.combine(days[0], (timer.occurrence or due).time(), now.tzinfo)
    new = _new_time(old, request, to_day, now)
    extra = await household.set_timer(
        timer.room, kind=timer.kind, label=timer.label, due=new, station=timer.station
    )
    await household.change_timer(timer, skip=days[0])
    return Outcome(f"{sentence(now_set(extra, context))} Its other days stay the same.", about=(extra.id,))


async def weekdays_moved(
    household: Household, timer: Timer, request: TimerRequest, context: TurnContext
) -> Outcome[TimerRequest] | None:
    """ "Change my alarm to eight on Fridays" gives those days one of their own. None if all are meant."""
    now, rule = context.now, Repeat.of(timer.repeat or "")
    named = set(request.repeat.weekdays if request.repeat and request.clock else ())
    kept = rule.without(named) if rule and named <= set(rule.days_of_week) else None
    if not (rule and named and kept and (moved := rule.without(set(kept.weekdays)))):
        return None
    if rule.interval > 1 or rule.step_s or rule.count:
        raise ToolError("I can only move all of that one's days. Set another for those days.")
    old = (timer.occurrence or timer.due).astimezone(now.tzinfo)
    new = _new_time(old, request, None, now).astimezone(now.tzinfo)
    start = max(now, old.replace(hour=0, minute=0))  # Any days before its next time are days off.
    due, _ = schedule(TimerRequest("", clock=Clock(new.hour, new.minute), repeat=moved), start)
    extra = await household.set_timer(
        timer.room, kind=timer.kind, label=timer.label, due=due, repeat=moved.rule, station=timer.station
    )
    extra = await skipping(household, extra, timer.skipped, now)
    extra = await household.change_timer(extra, paused=True) if timer.paused else extra
    await household.change_timer(timer, repeat=kept.rule)
    return Outcome(f"{sentence(now_set(extra, context))} Its other days stay the same.", about=(extra.id,))


def _new_time(old: datetime, request: TimerRequest, to_day: Day | None, now: datetime) -> datetime:
    """A bare "eight" is the one nearer to where it was."""
    if request.by:
        return old + timedelta(seconds=request.by)
    clock = request.clock or Clock(old.hour, old.minute)
    clock = replace(clock, hour=min(clock.hours, key=lambda one: abs(one - old.hour)), is_exact=True)
    return instant(clock, to_day or Day((old.date() - now.date()).days), now, "alarm")
