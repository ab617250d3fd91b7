"""Offers skills to the model, for the requests that the router misses."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from agent.skills.router import Step
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import Tool, TurnContext


def tools_for(skills: Iterable[Skill[Any]], do: Callable[[Step, TurnContext], Awaitable[str]]) -> list[Tool]:
    def offered(skill: Skill[Any], tool: SkillTool[Any]) -> Tool:
        async def run(context: TurnContext, arguments: Arguments) -> str:
            return await do(Step(skill, tool.read(arguments, context), context.request, "tool"), context)

        schema = {"type": "object", "properties": tool.properties, "required": list(tool.properties)[:1]}
        return Tool(tool.name, tool.description, schema, run, speaks=True, topic=skill.name)

    return [offered(skill, skill.tool) for skill in skills if skill.tool]
