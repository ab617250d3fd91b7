"""The time and the date."""

from datetime import timedelta

from agent.lang.english.wording import calendar_day, time_of_day
from agent.lang.request import Match, Outcome
from agent.skills.household import Household
from agent.tools.tool import TurnContext


async def tell_time(_household: Household, request: Match, context: TurnContext) -> Outcome:
    day = f" on {calendar_day(context.now)}" if request.all else ""
    return Outcome(f"It's {time_of_day(context.now)}{day}.")


async def tell_date(_household: Household, request: Match, context: TurnContext) -> Outcome:
    ahead = (request.day.ahead or 0) if request.day else 0
    day = context.now.date() + timedelta(ahead)
    opening = {-1: "Yesterday was", 0: "It's", 1: "Tomorrow is"}.get(ahead, "That will be")
    return Outcome(f"{opening} {calendar_day(day)}, {day.year}.")
