"""How long it is until a day or a time, since it, or from one to another, and how long a month or year is."""

import re
from calendar import isleap
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import count

from dateutil.relativedelta import relativedelta

from agent.lang.english.times.days import MONTHS
from agent.lang.requests.clock import ClockRequest
from agent.lang.when import Clock, Day, When, instant
from agent.tools.tool import TurnContext


def until(request: ClockRequest, context: TurnContext) -> str:
    say, now = context.wording, context.now
    if request.clock:
        moment = instant(request.clock, request.day, now, "alarm")
        return (
            f"It's {say.rough_length((moment - now).total_seconds())} until {say.time_and_day(moment, now)}."
        )
    asked = request.day or Day()
    is_past = asked.is_past or bool(re.search(r"(?i)\b(since|ago)\b", context.request))
    day = replace(asked, is_past=is_past).span(now)[0]
    days, named = (day - now.date()).days, say.calendar_day(day, with_year=True)
    if not days:
        return "That's today."
    gap = _gap(now, datetime.combine(day, time(), now.tzinfo), request.unit, context)
    return f"It's {gap} {'until' if days > 0 else 'since'} {named}."


def between(request: ClockRequest, context: TurnContext) -> str:
    say, now, start = context.wording, context.now, request.start or When()
    since, up_to = start.day or Day(), request.day or start.day or Day()
    first, last = since.span(now)[0], up_to.span(now)[0]
    if first > last:  # In January, "from Christmas to Easter".
        first = replace(since, is_past=True).span(now)[0]
    begin, end = (datetime.combine(day, time(), now.tzinfo) for day in (first, last))
    if not (start.clock and request.clock):
        names = [say.calendar_day(day, with_year=True) for day in (first, last)]
        return f"It's {_gap(begin, end, request.unit, context)} from {names[0]} to {names[1]}."
    begin = _next_at(start.clock, begin, earliest_hour=7)
    end = _next_at(request.clock, max(begin, end))
    hours, minutes = divmod(round(end.timestamp() - begin.timestamp()) // 60, 60)
    names = [say.time_and_day(one, now) if up_to.has_date else say.time_of_day(one) for one in (begin, end)]
    return f"It's {_counted(context, hour=hours, minute=minutes)} from {names[0]} to {names[1]}."


def days_in(request: ClockRequest, context: TurnContext) -> str:
    say, today = context.wording, context.now.date()
    first, last = (request.day or Day()).span(context.now)
    name = f"{MONTHS[first.month - 1].title()} {first.year}" if first.month == last.month else first.year
    if request.action == "days_left" and first <= today <= last:
        return f"{name} has {say.counted((last - today).days, 'day')} left after today."
    return f"{name} {'had' if last < today else 'has'} {say.counted((last - first).days + 1, 'day')}."


def leap_year(request: ClockRequest, context: TurnContext) -> str:
    year = (request.day or Day()).span(context.now)[0].year
    if request.day and isleap(year):
        return f"Yes, {year} is a leap year."
    following = next(filter(isleap, count(year + 1)))
    if request.day:
        return f"No, {year} is not. The first leap year after it is {following}."
    return f"The next leap year is {following}."


COUNTS = {"until": until, "between": between, "is_leap": leap_year, "next_leap": leap_year}
COUNTS |= dict.fromkeys(("days_in", "days_left"), days_in)


def _next_at(clock: Clock, after: datetime, earliest_hour: int = 0) -> datetime:
    hours = [hour for hour in clock.hours if hour >= earliest_hour] or clock.hours
    today = [after.replace(hour=hour, minute=clock.minute) for hour in hours]
    return min(moment if moment >= after else moment + timedelta(days=1) for moment in today)


def _gap(one: datetime, other: datetime, unit: str, context: TurnContext) -> str:
    first, last = sorted((one.date(), other.date()))
    days, apart = (last - first).days, relativedelta(last, first)
    match unit:
        case "hours":
            return _counted(context, hour=round(abs(other.timestamp() - one.timestamp()) / 3600))
        case "weeks":
            return _counted(context, week=days // 7, day=days % 7)
        case "months":
            return _counted(context, month=12 * apart.years + apart.months, day=apart.days)
    return _counted(context, day=days)


def _counted(context: TurnContext, **amounts: int) -> str:
    say = context.wording
    return say.series([say.counted(some, unit) for unit, some in amounts.items() if some]) or "no time"
