"""What the next request may refer to, in a form that outlasts the agent."""

from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue, TypeAdapter

from agent.lang.request import Exchange, Outcome
from agent.skills.skill import Skill
from agent.tools.asking import Asked
from roomtone import events

# After this, "ten minutes" no longer answers "For how long?", and "cancel that" undoes nothing.
FOLLOW_UP_S = 65.0


@dataclass(frozen=True)
class FollowUp:
    skill: str
    request: JsonValue
    awaits: JsonValue
    about: tuple[str, ...]
    asked: Asked  # all that was said
    guest: str | None  # A guest follows up only their own requests, and nobody else does.
    changed_in: str = ""  # the turn that "cancel that" would undo
    waiting: tuple[str, ...] = ()  # requests whose own questions come after this one's
    missed: events.Replied | None = None  # After "louder", what they missed is not "Okay, louder."
    before: "FollowUp | None" = None  # what its own request referred to: "Ten... minutes" comes twice

    def exchange(self, skill: Skill[Any]) -> Exchange[Any]:
        awaits = skill.shape.validate_python(self.awaits) if self.awaits else None
        outcome = Outcome(self.asked.text, awaits, self.about)
        return Exchange(skill.shape.validate_python(self.request), outcome, self.changed_in)


FOLLOW_UP = TypeAdapter(FollowUp)
