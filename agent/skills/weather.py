"""The weather: now, on a day, somewhere else, and whether it needs a coat."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from agent.lang.english import weather as words
from agent.lang.english.requests.compounds import continues
from agent.lang.english.times.reader import when_in
from agent.lang.request import Exchange, Outcome, Request
from agent.lang.when import Day
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext
from roomtone.events import Shown
from roomtone.weather import Forecast


@dataclass(frozen=True)
class WeatherRequest(Request):
    """`action` is what is asked about: "weather", "rain", "coat" and so on."""

    day: Day | None = None
    place: str = ""


class WeatherSkill(Skill[WeatherRequest]):
    name, request_type, connection = "weather", WeatherRequest, "weather"
    ability, least_chance = "give the forecast", 0.5

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> WeatherRequest | None:
        said = context.request
        return WeatherRequest(words.subject_of(said), day=when_in(said).day, place=words.place_in(said))

    async def follow(
        self, last: Exchange[WeatherRequest], household: Household, context: TurnContext
    ) -> WeatherRequest | None:
        """ "And tomorrow?", "what about in Leeds?"."""
        day, place = when_in(context.request).day, words.place_in(context.request)
        if not (continues(context.request) and (day or place)):
            return None
        return replace(last.request, day=day or last.request.day, place=place or last.request.place)

    async def perform(
        self, request: WeatherRequest, household: Household, context: TurnContext
    ) -> Outcome[WeatherRequest]:
        query = [("place", request.place)] if request.place else []
        forecast = Forecast(**await household.call("GET", "weather", query=query))
        first, last = request.day.span(context.now) if request.day else (context.now.date(),) * 2
        days = [day for day in forecast.days if first <= day.day <= last]
        is_now = (
            not forecast.is_old
            and first == last == context.now.date()
            and not (request.day and request.day.part)
        )
        if not (days or is_now):
            return Outcome("I don't have a forecast for that day.")
        context.record(
            Shown(turn_id=context.turn_id, title=_title(forecast), data=_table(forecast, first, context))
        )
        return Outcome(words.answer(request.action, forecast, days, context.now, with_now=is_now))


def _title(forecast: Forecast) -> str:
    return f"Weather{f' in {forecast.place}' if forecast.place else ''}, from {forecast.source}"


def _table(forecast: Forecast, first: date, context: TurnContext) -> Any:
    def figure(value: float | None, unit: str) -> str:
        return "–" if value is None else f"{round(value)}{unit}"

    return [
        {
            "day": context.wording.weekday(day.day.weekday())[:3],
            "sky": words.condition(day.condition).capitalize(),
            "high": figure(day.high, "°"),
            "low": figure(day.low, "°"),
            "rain": figure(day.rain_chance, "%"),
        }
        for day in [day for day in forecast.days if day.day >= first][:5]
    ]
