"""What this box can do for this asker, and where the rest is changed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from agent.lang.request import Exchange, Outcome, Request
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.question_values import spoken_name
from agent.tools.tool import Tool, TurnContext

MOST_TOOLS_NAMED = 4

_ABOUT_ITSELF = re.compile(r"(?i)\b(you|your|yourself)\b|^\W*help\W*$|\b(can|may) i (ask|say)\b")
_SETTINGS = re.compile(
    r"(?i)\b(change|switch|set|reset|restore|rename|use)\b.*\b(voice|accent|language|name|settings?)\b"
)


@dataclass(frozen=True)
class HelpRequest(Request):
    """`action` is "help" or "settings"."""


class HelpSkill(Skill[HelpRequest]):
    name, request_type, for_guests = "help", HelpRequest, True
    least_chance = 0.7

    def __init__(self, skills: Sequence[Skill[Any]], tools: Callable[[], Sequence[Tool]]) -> None:
        self._skills, self._tools = skills, tools

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> HelpRequest | None:
        if intent == "help.settings":
            return HelpRequest("settings") if _SETTINGS.search(context.request) else None
        return HelpRequest("help") if _ABOUT_ITSELF.search(context.request) else None

    async def perform(
        self, request: HelpRequest, household: Household, context: TurnContext
    ) -> Outcome[HelpRequest]:
        if request.action == "settings":
            return Outcome(
                "I can't change that by voice. My voice, language and name are in the page's settings."
            )
        usable = [
            one
            for one in self._skills
            if one.is_connected(context) and (one.for_guests or not context.is_guest)
        ]
        say, can = context.wording, [one.ability for one in usable if one.ability]
        said = f"I can {say.series([*can, 'answer questions'])}."
        if tools := [] if context.is_guest else [one.title or spoken_name(one.name) for one in self._tools()]:
            more = [f"{len(tools) - MOST_TOOLS_NAMED} more"] if tools[MOST_TOOLS_NAMED:] else []
            said += f" I also have {say.series(tools[:MOST_TOOLS_NAMED] + more)}."
        return Outcome(said)
