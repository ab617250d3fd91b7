"""What is on, when something is, and adding an event."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from agent.lang.english.requests.calendar_requests import calendar_request
from agent.lang.english.requests.compounds import continues
from agent.lang.english.requests.timer_answers import only_time
from agent.lang.english.times.reader import merged, when_in
from agent.lang.english.wording import sentence
from agent.lang.errors import ToolError
from agent.lang.likeness import covers, terms
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.calendar import CalendarRequest
from agent.lang.when import Day, instant
from agent.lang.yes_no import answer_in
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext
from roomtone.agenda import Agenda, Appointment

MOST_READ_OUT = 8
USUAL_LENGTH_S = 3600
SEARCHED = timedelta(days=366)

_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24), "": (0, 24)}
_JUST_EVENTS = terms("appointment event meeting")


class CalendarSkill(Skill[CalendarRequest]):
    name, request_type, connection = "calendar", CalendarRequest, "calendar"
    ability, least_chance = "read and add to your calendar", 0.5

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> CalendarRequest | None:
        return calendar_request(context.request, intent)

    async def follow(
        self, last: Exchange[CalendarRequest], household: Household, context: TurnContext
    ) -> CalendarRequest | None:
        awaits, said = last.outcome.awaits, context.request
        if awaits and (when := only_time(said, is_length=False)):
            return replace(awaits, when=merged(awaits.when, when) or when)
        is_another_day = last.request.action == "agenda" and continues(said) and when_in(said).day
        return replace(last.request, when=when_in(said)) if is_another_day else None

    async def take_answer(
        self, last: Exchange[CalendarRequest], context: TurnContext
    ) -> CalendarRequest | None:
        awaits, title = last.outcome.awaits, context.request.strip(" .!")
        is_title = len(title.split()) <= 6 and not title.endswith("?") and answer_in(title) is None
        return replace(awaits, title=title) if awaits and not awaits.title and is_title else None

    async def perform(
        self, request: CalendarRequest, household: Household, context: TurnContext
    ) -> Outcome[CalendarRequest]:
        if request.action == "remove_event":
            raise ToolError("I can add events, but not remove them. Use your calendar's own app.")
        if request.action == "add_event":
            return await _add(request, household, context)
        start, end = _span(request, context.now)
        agenda = Agenda(
            **await household.call(
                "GET", "calendar", query=[("start", start.isoformat()), ("end", end.isoformat())]
            )
        )
        said = (
            _found(request, agenda.events, context)
            if request.action == "find_event"
            else _agenda(agenda.events, start, end, context)
        )
        return Outcome(said + " One calendar didn't answer, so there may be more." * bool(agenda.unread))


def _span(request: CalendarRequest, now: datetime) -> tuple[datetime, datetime]:
    day = request.when.day
    if not day and request.action == "find_event":
        return now, now + SEARCHED
    first, last = (day or Day()).span(now)
    begins, ends = _PARTS[day.part if day else ""]
    start = datetime.combine(first, time(begins), now.tzinfo)
    end = datetime.combine(last, time(), now.tzinfo) + timedelta(hours=ends)
    return (max(start, now) if first < last and end > now else start), end


def _agenda(events: list[Appointment], start: datetime, end: datetime, context: TurnContext) -> str:
    say, is_one_day = (
        context.wording,
        end.date() - start.date() <= timedelta(1) and end - start <= timedelta(hours=25),
    )
    when = say.day(start.date(), context.now) if is_one_day else "then"
    if not events:
        return f"There's nothing in the calendar {'then' if end - start < timedelta(hours=23) else when}."
    told = [f"{one.title} {_when(one, context, with_day=not is_one_day)}" for one in events[:MOST_READ_OUT]]
    told += [f"{len(events) - MOST_READ_OUT} more"] * (len(events) > MOST_READ_OUT)
    return sentence(f"{when if is_one_day else 'you have'}: {say.series(told)}")


def _found(request: CalendarRequest, events: list[Appointment], context: TurnContext) -> str:
    sought = " ".join(word for word in request.title.split() if not terms(word) <= _JUST_EVENTS)
    event = next((one for one in events if not sought or covers(one.title, sought)), None)
    if not event:
        return f"I can't find {request.title or 'anything'} in the calendar."
    return sentence(
        f"{event.title} is {_when(event, context)}{f', at {event.location}' if event.location else ''}"
    )


def _when(event: Appointment, context: TurnContext, *, with_day: bool = True) -> str:
    say, now = context.wording, context.now
    if isinstance(event.start, datetime):
        local = event.start.astimezone(now.tzinfo)
        return f"at {say.time_and_day(local, now) if with_day else say.time_of_day(local)}"
    last = event.end - timedelta(1)
    until = f", until {say.day(last, now).removeprefix('on ')}" if last > max(event.start, now.date()) else ""
    return f"all day {say.day(max(event.start, now.date()), now)}{until}" if with_day else "all day"


async def _add(
    request: CalendarRequest, household: Household, context: TurnContext
) -> Outcome[CalendarRequest]:
    when = request.when
    if when.repeat:
        raise ToolError("I can't add an event that repeats, but I can set a reminder that does.")
    if not request.title:
        return Outcome("What should I call it?", awaits=request)
    if not (when.day.is_one_day if when.day and when.day.has_date else when.clock):
        return Outcome("When is it?", awaits=request)
    start: date
    if when.clock or (when.day and when.day.part):
        start = instant(when.clock, when.day, context.now, "reminder").astimezone(context.now.tzinfo)
        end: date = start + timedelta(seconds=when.seconds or USUAL_LENGTH_S)
    else:
        start = (when.day or Day()).span(context.now)[0]
        end = start + timedelta(max(1, (when.seconds or 0) // 86400))
    event = Appointment(title=request.title[:1].upper() + request.title[1:], start=start, end=end)
    await household.call("POST", "calendar", body=event.model_dump(mode="json"))
    return Outcome(
        f"Added {context.wording.turned_round(event.title)} to the calendar, {_when(event, context)}."
    )
