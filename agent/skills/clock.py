"""The time and the date."""

from datetime import timedelta

from agent.lang.english.wording import calendar_day, time_of_day
from agent.lang.request import Outcome
from agent.lang.requests.clock import ClockRequest
from agent.skills.arguments import action_of, one_of
from agent.skills.household import Household
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext


async def tell_time(
    _household: Household, request: ClockRequest, context: TurnContext
) -> Outcome[ClockRequest]:
    day = f" on {calendar_day(context.now)}" if request.all else ""
    return Outcome(f"It's {time_of_day(context.now)}{day}.")


async def tell_date(
    _household: Household, request: ClockRequest, context: TurnContext
) -> Outcome[ClockRequest]:
    ahead = (request.day.ahead or 0) if request.day else 0
    day = context.now.date() + timedelta(ahead)
    opening = {-1: "Yesterday was", 0: "It's", 1: "Tomorrow is"}.get(ahead, "That will be")
    return Outcome(f"{opening} {calendar_day(day)}, {day.year}.")


_ACTIONS = {"time": tell_time, "date": tell_date}


def _clock(arguments: Arguments, _: TurnContext) -> ClockRequest:
    return ClockRequest(action_of(arguments, {name: name for name in _ACTIONS}))


class ClockSkill(Skill[ClockRequest]):
    name, request_type, for_guests = "clock", ClockRequest, True
    tool = SkillTool("clock", "Tell the time or date", _clock, {"action": one_of(_ACTIONS)})

    async def perform(
        self, request: ClockRequest, household: Household, context: TurnContext
    ) -> Outcome[ClockRequest]:
        return await _ACTIONS[request.action](household, request, context)
