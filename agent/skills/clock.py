"""The time and the date, here and elsewhere."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from babel.dates import get_timezone_name

from agent.lang.english.requests.clock_questions import calendar_question, clock_question
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import as_said, joined
from agent.lang.english.times.clocks import zone_called
from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.clock import ClockRequest
from agent.lang.when import instant
from agent.skills.arguments import action_of, one_of
from agent.skills.household import Household
from agent.skills.intervals import COUNTS
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext
from roomtone.places import place_called


class _Where(NamedTuple):
    zone: tzinfo
    said: str  # "in Tokyo"


async def _where(name: str, context: TurnContext) -> _Where | None:
    if not name:
        return _Where(context.now.tzinfo or UTC, "here")
    if zone := zone_called(name.lower().replace(".", "").replace(" ", "" if "." in name else " ")):
        is_town = zone.lower().endswith(name.lower().replace(" ", "_"))
        title = name.title() if is_town else get_timezone_name(ZoneInfo(zone), locale="en")
        return _Where(ZoneInfo(zone), f"in {title}")
    place = await asyncio.to_thread(place_called, name)
    return _Where(ZoneInfo(place.time_zone), f"in {place.name}") if place else None


def _time(request: ClockRequest, places: list[_Where], context: TurnContext) -> str:
    say, now = context.wording, context.now
    if clock := request.clock:
        here = _Where(now.tzinfo or UTC, "here")
        start, end = places[0] if places else here, places[-1] if places else here
        if clock.zone:
            zone = ZoneInfo(clock.zone)
            start = _Where(zone, f"in {get_timezone_name(zone, locale='en')}")
        moment = instant(replace(clock, zone=""), request.day, now.astimezone(start.zone), "reminder")
        there, then = moment.astimezone(start.zone), moment.astimezone(end.zone)
        shift = {0: "", 1: ", the next day", -1: ", the day before"}.get(
            (then.date() - there.date()).days, ""
        )
        return f"{say.time_of_day(there)} {start.said} is {say.time_of_day(then)} {end.said}{shift}."
    moment = now.astimezone(UTC) + timedelta(seconds=request.seconds)
    opening = "It's" if not request.seconds else "It will be" if request.seconds > 0 else "It was"
    if not (places or request.all or request.seconds):
        return say("It's {time}.", time=say.time_of_day(now))
    times = []
    for place in places or [_Where(now.tzinfo or UTC, "")]:
        local = moment.astimezone(place.zone)
        day = say.calendar_day(local) if request.all else say.weekday(local.weekday())
        on = f" on {day}" if request.all or local.date() != now.date() else ""
        times.append(f"{say.time_of_day(local)}{on} {place.said}".strip())
    return f"{opening} {say.series(times)}."


def _date(request: ClockRequest, places: list[_Where], context: TurnContext) -> str:
    say, now = context.wording, context.now.astimezone(places[0].zone) if places else context.now
    day = request.day.span(now)[0] if request.day else (now + timedelta(seconds=request.seconds)).date()
    ahead, named = (day - now.date()).days, say.calendar_day(day, with_year=True)
    if not ahead:
        return say("It's {day}.", day=f"{named} {places[0].said}" if places else named)
    opening = {-1: "Yesterday was", 1: "Tomorrow is"}.get(ahead, "That will be" if ahead > 0 else "That was")
    return f"{opening} {named}."


def _difference(_: ClockRequest, places: list[_Where], context: TurnContext) -> str:
    one, other = (*places, _Where(context.now.tzinfo or UTC, "here"))[:2]
    gap_s = _offset_s(one.zone, context.now) - _offset_s(other.zone, context.now)
    if not gap_s:
        return f"The time {one.said} is the same as {other.said}."
    way = "later" if gap_s > 0 else "earlier"
    return f"It's {context.wording.length(abs(gap_s))} {way} {one.said} than {other.said}."


def _zone(_: ClockRequest, places: list[_Where], context: TurnContext) -> str:
    place = places[0] if places else _Where(context.now.tzinfo or UTC, "here")
    local, offset_s = context.now.astimezone(place.zone), _offset_s(place.zone, context.now)
    gap = f", {context.wording.length(abs(offset_s))} {'ahead of' if offset_s > 0 else 'behind'} UTC"
    return f"The time zone {place.said} is {get_timezone_name(local, locale='en')}{gap if offset_s else ''}."


def _offset_s(zone: tzinfo, now: datetime) -> int:
    return int((now.astimezone(zone).utcoffset() or timedelta()).total_seconds())


_ACTIONS = {"time": _time, "date": _date, "difference": _difference, "zone": _zone}


def _clock(arguments: Arguments, _: TurnContext) -> ClockRequest:
    return ClockRequest(action_of(arguments, {"time": "time", "date": "date"}))


class ClockSkill(Skill[ClockRequest]):
    name, request_type, for_guests = "clock", ClockRequest, True
    ability = "tell the time anywhere"
    tool = SkillTool("clock", "Tell the time or date", _clock, {"action": one_of({"time": 0, "date": 0})})

    def preload(self) -> None:
        place_called("London")

    async def follow(
        self, last: Exchange[ClockRequest], household: Household, context: TurnContext
    ) -> ClockRequest | None:
        """ "And in Tokyo?"."""
        words = core_of(context.request)
        lead = next(
            (
                one
                for one in ("what about in", "how about in", "what about", "in")
                if joined(words).startswith(one + " ")
            ),
            "",
        )
        name = as_said(words[len(lead.split()) :], context.request)
        is_place = lead and last.request.action in ("time", "zone") and await _where(name, context)
        return ClockRequest(last.request.action, places=(name,)) if is_place else None

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ClockRequest | None:
        found = clock_question(core_of(context.request), context.request)
        for name in found.places if found else ():
            if not await _where(name, context) and f" in {name}" not in context.request:
                return None
        return found

    async def match(self, household: Household, context: TurnContext) -> ClockRequest | None:
        """The encoder takes "When is Easter?" for talk, or for the calendar."""
        words = core_of(context.request)
        if counted := calendar_question(words, context.request):
            return counted
        found = clock_question(words, context.request)
        is_dated = found and not found.places and (found.day or found.clock)
        return found if found and is_dated and found.action in ("until", "between", "date") else None

    async def perform(
        self, request: ClockRequest, household: Household, context: TurnContext
    ) -> Outcome[ClockRequest]:
        if request.action == "set_zone":
            return Outcome("I can't change the time zone by voice. The owner can, on the page.")
        if request.action in COUNTS:
            return Outcome(COUNTS[request.action](request, context))
        places = []
        for name in request.places:
            if not (place := await _where(name, context)):
                raise ToolError(f"I don't know where {name} is. Try a larger town near it.")
            places.append(place)
        return Outcome(_ACTIONS[request.action](request, places, context))
