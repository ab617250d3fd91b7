"""The skills that every box has. Of two that match the same words, the first answers."""

from collections.abc import Callable, Sequence
from typing import Any

from agent.meaning.classifier import Classifier
from agent.meaning.encoder import Encoder
from agent.skills.calendar import CalendarSkill
from agent.skills.clock import ClockSkill
from agent.skills.control import ControlSkill
from agent.skills.help import HelpSkill
from agent.skills.home.skill import HomeSkill
from agent.skills.intercom import IntercomSkill
from agent.skills.lists.skill import ListsSkill
from agent.skills.maths.skill import MathsSkill
from agent.skills.media import MediaSkill
from agent.skills.memory.skill import MemorySkill
from agent.skills.notices import NoticesSkill
from agent.skills.plug_ins import PluginSkills
from agent.skills.router import Router
from agent.skills.skill import Skill
from agent.skills.timers.skill import TimersSkill
from agent.skills.unavailable import UnavailableSkill
from agent.skills.weather import WeatherSkill
from agent.tools.tool import PluginSkill, Tool


def router_for(
    encoder: Encoder,
    added: Sequence[PluginSkill] = (),
    tools: Callable[[], Sequence[Tool]] = tuple,
    secrets: Sequence[str] = (),
) -> Router:
    """`tools` are the owner's, from plug-ins and MCP servers."""
    skills: list[Skill[Any]] = [
        TimersSkill(),
        ListsSkill(),
        MemorySkill(encoder),
        IntercomSkill(),
        ClockSkill(),
        MathsSkill(),
        ControlSkill(),
        HomeSkill(),
        WeatherSkill(),
        CalendarSkill(),
        MediaSkill(),
        NoticesSkill(),
        PluginSkills(added, encoder, secrets),
        UnavailableSkill(),
    ]
    helper = HelpSkill(skills, lambda: [*(one.tool for one in added), *tools()])
    return Router([*skills, helper], Classifier(encoder))
