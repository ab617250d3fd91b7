"""Decides which skill a request is for, and says why. It has no effect."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from agent.lang.errors import ToolError
from agent.lang.readings import readings
from agent.lang.request import Exchange, Request
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext


@dataclass(frozen=True)
class Step:
    """One request, and who is to carry it out."""

    skill: Skill[Any]
    request: Request
    text: str
    reason: str
    refusal: str = ""  # to be said instead


@dataclass(frozen=True)
class Route:
    steps: tuple[Step, ...] = ()


class Router:
    def __init__(self, skills: Sequence[Skill[Any]]) -> None:
        self.skills = {skill.name: skill for skill in skills}
        self._by_type = {skill.request_type: skill for skill in skills}

    def skill_for(self, request: Request) -> Skill[Any]:
        return self._by_type[type(request)]

    async def route(self, last: Exchange[Any] | None, household: Household, context: TurnContext) -> Route:
        step = await self._step(last, household, context)
        return Route((step,) if step else ())

    async def _step(
        self, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> Step | None:
        text = context.request
        if last:
            skill = self.skill_for(last.request)
            try:
                if request := await skill.follow(last, household, context):
                    return Step(skill, request, text, "follow_up")
            except ToolError as error:
                return Step(skill, last.request, text, "follow_up", str(error))
        for reading in readings(text, context.settings.language):
            skill = self.skill_for(reading)
            with suppress(ToolError):
                if request := await skill.resolve(reading, last, household, context):
                    return Step(skill, replace(request, confirmed=False), text, "template")
        for skill in self.skills.values():
            with suppress(ToolError):
                if skill.is_connected(context) and (request := await skill.match(household, context)):
                    return Step(skill, replace(request, confirmed=False), text, "template")
        return None
