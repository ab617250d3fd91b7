"""Which words are about timers, and what is done for each."""

from dataclasses import replace
from typing import Any

from agent.lang.english.requests.timer_answers import completed
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.timers import TimerRequest
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.skills.timers import actions
from agent.skills.timers.tool import TOOL
from agent.tools.tool import TurnContext

_ACTIONS = {
    **dict.fromkeys(("set_timer", "set_alarm", "set_reminder"), actions.set_timer),
    "check_timers": actions.check_timers,
    "change_timer": actions.change_timer,
    "cancel_timer": actions.cancel_timer,
}


class TimersSkill(Skill[TimerRequest]):
    name, request_type, for_guests, tool = "timers", TimerRequest, True, TOOL

    async def follow(
        self, last: Exchange[TimerRequest], household: Household, context: TurnContext
    ) -> TimerRequest | None:
        answer = last.outcome.awaits and completed(last.outcome.awaits, context.request)
        return answer and await self.resolve(answer, last, household, context)

    async def resolve(
        self, request: TimerRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> TimerRequest | None:
        if not request.needs:
            return request
        if not actions.picked(
            replace(request, of_clock=None, day=None), await household.timers(), context.now
        ):
            return None
        # "Make it twenty minutes" is about the one that has just been set.
        about = last.outcome.about if last and isinstance(last.request, TimerRequest) else ()
        is_unnamed = request.action == "change_timer" and not request.label
        return replace(request, id=about[0]) if is_unnamed and about else request

    async def perform(
        self, request: TimerRequest, household: Household, context: TurnContext
    ) -> Outcome[TimerRequest]:
        return await _ACTIONS[request.action](household, request, context)
