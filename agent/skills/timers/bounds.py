"""When a repeat begins and ends, and which days a pause covers."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from agent.lang.errors import ToolError
from agent.lang.when import Day, Repeat, Span, instant

MOST_SKIPPED = 62  # Each day is a change of its own.
TOO_MANY_SKIPPED = "That's too many days to skip. Pause it instead, and resume it when you want it."
_TICK = timedelta(seconds=1)


def earliest(day: Day | None, span: Span, now: datetime) -> datetime:
    """A repeat for a stretch of days, such as next week, first rings after this moment."""
    first = span.first or (day if day and day.is_stretch else None)
    return max(now, datetime.combine(first.span(now)[0], time(), now.tzinfo) - _TICK) if first else now


def bounded(repeat: Repeat, day: Day | None, span: Span, due: datetime, now: datetime) -> Repeat:
    """With its end, and its hours if it keeps to some. `due` is its first time."""
    due = due.astimezone(now.tzinfo)
    last: date | datetime | None = None
    if span.lasting:
        end = due + span.lasting
        last = end - timedelta(seconds=repeat.step_s) if repeat.step_s else end.date() - timedelta(1)
    elif span.until:
        last = _last_day(span.until, due.date(), now)
    elif day and repeat.frequency != "YEARLY" and (day.is_stretch or (repeat.step_s and day.is_one_day)):
        last = day.span(now)[1]
    if span.closes:
        closes = instant(span.closes, None, due, "alarm").astimezone(now.tzinfo)
        if span.opens or last or repeat.weekdays:
            repeat = replace(repeat, hours=_hours(repeat, due, closes))
        else:
            last = closes
    if isinstance(last, datetime):
        return replace(repeat, until=f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    return replace(repeat, until=f"{last:%Y%m%d}") if last else replace(repeat, count=span.count)


def without_weekdays(repeat: Repeat, span: Span) -> Repeat:
    """ "Except Sunday" means every Sunday."""
    weekdays = {
        day.weekday for day in span.but if day.weekday is not None and day == Day(weekday=day.weekday)
    }
    if fewer := repeat.without(weekdays) if weekdays else repeat:
        return fewer
    raise ToolError("I can't leave those days out. Name the days on which it should ring.")


def dates_left_out(span: Span, now: datetime) -> list[date]:
    """ "Except tomorrow", "except Christmas"."""
    spans = [day.span(now) for day in span.but if day != Day(weekday=day.weekday)]
    days = [first + timedelta(step) for first, last in spans for step in range((last - first).days + 1)]
    if len(days) > MOST_SKIPPED:
        raise ToolError(TOO_MANY_SKIPPED)
    return days


def days_off(day: Day | None, span: Span, dues: list[datetime], now: datetime) -> Day:
    """ "Off until Thursday" rings again on Thursday. "For two days" counts today if one is still due."""
    start = span.first or day
    is_over = bool(span.lasting) and all(due.astimezone(now.tzinfo).date() > now.date() for due in dues)
    first = start.span(now)[0] if start else now.date() + timedelta(is_over)
    if span.lasting:
        back = (datetime.combine(first, time()) + span.lasting - _TICK).date() + timedelta(1)
    elif span.until:
        back = _on_or_after(span.until, first + timedelta(not span.is_through), now)
        back += timedelta(span.is_through)
    else:
        raise ToolError("Say until when, such as until Friday.")
    if (back - first).days > MOST_SKIPPED:
        raise ToolError(TOO_MANY_SKIPPED)
    return Day((first - now.date()).days, length=max(1, (back - first).days))


def _last_day(until: Day, first: date, now: datetime) -> date:
    """ "Until Friday" has Friday in it, and "until March" none of March."""
    return _on_or_after(until, first, now) - timedelta(until.is_stretch)


def _on_or_after(day: Day, first: date, now: datetime) -> date:
    if found := next((one for one in day.dates(now) if one >= first), None):
        return found
    raise ToolError("That would end before it begins.")


def _hours(repeat: Repeat, opens: datetime, closes: datetime) -> tuple[int, ...]:
    """A rule counts whole hours, so the last is left out if it would ring only after the close."""
    is_past = closes.minute == 0 if repeat.frequency == "MINUTELY" else opens.minute > closes.minute
    count = max(1, (closes.hour - opens.hour) % 24 + 1 - is_past)
    return tuple((opens.hour + step) % 24 for step in range(count))
