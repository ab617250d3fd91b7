"""What the next request may refer to, in a form that outlasts the agent."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import JsonValue, TypeAdapter

from agent.lang.request import Exchange, Outcome
from agent.link.kept import Kept, Slot
from agent.skills.skill import Skill
from agent.tools.asking import Asked
from agent.tools.tool import TurnContext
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
    call: events.Tool | None = None  # puts Yes and No on the page, if it waits for one
    missed: events.Replied | None = None  # After "louder", what they missed is not "Okay, louder."
    before: "FollowUp | None" = None  # what its own request referred to: "Ten... minutes" comes twice

    def exchange(self, skill: Skill[Any]) -> Exchange[Any]:
        awaits = skill.shape.validate_python(self.awaits) if self.awaits else None
        outcome = Outcome(self.asked.text, awaits, self.about)
        return Exchange(skill.shape.validate_python(self.request), outcome, self.changed_in)


_FOLLOW_UP = TypeAdapter(FollowUp)


class FollowUps:
    """A room's latest, and the journal's record of its question."""

    def __init__(self, kept: Kept) -> None:
        self._slot = Slot(kept, "follow_up", _FOLLOW_UP)
        self._answered = ""

    @property
    def latest(self) -> FollowUp | None:
        return self._slot.value

    @property
    def awaiting(self) -> str | None:
        """The id of the call that waits for a yes."""
        return closing.call_id if (closing := self._slot.unanswered) else None

    def answered(self, ending: events.Tool) -> None:
        """Makes that event the end of the call that waited."""
        if awaiting := self.awaiting:
            ending.call_id = self._answered = awaiting

    def replace(self, follow_up: FollowUp | None, context: TurnContext) -> None:
        call = follow_up and follow_up.call
        if not (call and call.call_id == self.awaiting):
            self._decline(context)
        if not follow_up:
            self._slot.drop()
            return
        closing = None
        if call:
            now = datetime.now(UTC)
            context.record(
                call := call.model_copy(update={"id": events.new_id(), "turn_id": context.turn_id, "at": now})
            )
            closing = _declined(call, "Nobody answered in time.", now + timedelta(seconds=FOLLOW_UP_S))
        asked = replace(follow_up.asked, turn_id=context.turn_id)
        self._slot.put(replace(follow_up, asked=asked), FOLLOW_UP_S, closing, FOLLOW_UP_S * bool(call))

    def withdraw_question(self, context: TurnContext) -> None:
        """For words that no skill has answered."""
        last = self.latest
        if last and self.awaiting and last.asked.turn_id != context.turn_id and not context.is_guest:
            self.replace(None, context)

    def forget_replies(self) -> None:
        if (last := self.latest) and (last.missed or (last.before and last.before.missed)):
            closing = self._slot.unanswered
            self._slot.put(
                replace(last, missed=None, before=None), FOLLOW_UP_S, closing, FOLLOW_UP_S * bool(closing)
            )

    def _decline(self, context: TurnContext) -> None:
        if (closing := self._slot.unanswered) and closing.call_id != self._answered:
            context.record(_declined(closing, "Something else was said.", datetime.now(UTC)))


def _declined(call: events.Tool, why: str, at: datetime) -> events.Tool:
    return call.model_copy(
        update={"id": events.new_id(), "at": at, "status": "declined", "result": why, "question": None}
    )
