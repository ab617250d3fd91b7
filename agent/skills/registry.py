"""The skills that every box has. Of two that match the same words, the first answers."""

from typing import Any

from agent.meaning.encoder import Encoder
from agent.skills.clock import ClockSkill
from agent.skills.control import ControlSkill
from agent.skills.intercom import IntercomSkill
from agent.skills.lists import ListsSkill
from agent.skills.memory import MemorySkill
from agent.skills.skill import Skill
from agent.skills.timers.skill import TimersSkill


def built_in(encoder: Encoder) -> list[Skill[Any]]:
    return [
        TimersSkill(),
        ListsSkill(),
        MemorySkill(),
        IntercomSkill(),
        ClockSkill(),
        ControlSkill(),
    ]
