"""Undoing, and the voice's volume and speed. The room itself stops and repeats."""

import re
from typing import Any, NamedTuple

from agent.lang.english.requests.loose_control import control_request
from agent.lang.english.requests.sentences import core_of
from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.control import ControlRequest
from agent.skills.arguments import action_of, one_of
from agent.skills.changes import described
from agent.skills.household import Household
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext


class _Step(NamedTuple):
    setting: str
    factor: float
    limit: float
    done: str
    at_limit: str


# 3 dB is the least change of level that everybody notices.
_STEPS = {
    "louder": _Step("volume", 2**0.5, 2.0, "Okay, louder.", "That's as loud as I go."),
    "softer": _Step("volume", 2**-0.5, 0.25, "Okay, softer.", "That's as soft as I go."),
    "faster": _Step("rate", 1.15, 2.0, "Okay, faster.", "That's as fast as I go."),
    "slower": _Step("rate", 1 / 1.15, 0.5, "Okay, slower.", "That's as slow as I go."),
}
_NORMAL = {"normal_volume": "volume", "normal_speed": "rate"}
VOICE_ACTIONS = (*_STEPS, *_NORMAL, "set_volume")
_USUAL_LEVEL = 5
_REMOVALS = ("forget", "remove_items", "clear_list", "cancel_timer")
_CONTROL = {name: name for name in (*_STEPS, "repeat", "stop")}


async def change_voice(
    household: Household, request: ControlRequest, context: TurnContext
) -> Outcome[ControlRequest]:
    if request.action == "set_volume":
        if request.level is None:
            return Outcome("How loud, from 1 to 10?", awaits=request)
        level = max(request.level, 1)  # At 0, nobody would hear it say how to turn it up again.
        volume = 2 ** ((level - _USUAL_LEVEL) / (5 if level > _USUAL_LEVEL else 2))
        await household.change_room(context.room, volume=round(volume, 2))
        return Outcome(f"Volume {level:g} of 10.")
    if request.action in _NORMAL:
        await household.change_room(context.room, **{_NORMAL[request.action]: 1.0})
        return Outcome("Okay, back to normal.")
    step = _STEPS[request.action]
    now = getattr(context.settings, step.setting)
    if now == step.limit:
        raise ToolError(step.at_limit)
    wanted = round(now * step.factor, 2)
    is_near_limit = (wanted > 0.97 * step.limit) if step.factor > 1 else (wanted < 1.03 * step.limit)
    value = step.limit if request.all or is_near_limit else wanted
    await household.change_room(context.room, **{step.setting: value})
    return Outcome(context.wording(step.done))


def _control(arguments: Arguments, _: TurnContext) -> ControlRequest:
    return ControlRequest(action_of(arguments, _CONTROL))


class ControlSkill(Skill[ControlRequest]):
    name, request_type, for_guests = "control", ControlRequest, True
    least_chance = 0.6  # Its cues are ordinary words.
    tool = SkillTool("control", "Change your voice, repeat or stop", _control, {"action": one_of(_CONTROL)})

    async def follow(
        self, last: Exchange[ControlRequest], household: Household, context: TurnContext
    ) -> ControlRequest | None:
        words = core_of(context.request)
        is_level = last.outcome.awaits and len(words) == 1 and words[0].text.isdigit()
        return control_request(f"volume {words[0].text}", "control.volume") if is_level else None

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ControlRequest | None:
        return control_request(context.request, intent)

    async def resolve(
        self, request: ControlRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ControlRequest | None:
        """ "Cancel that" is about what has just been done."""
        changed_in = last.changed_in if last else ""
        if request.action == "undo_latest":
            return ControlRequest("undo", id=changed_in)
        if request.action != "undo":
            return request
        # "Forget that", of what has just been forgotten, does not ask to have it back.
        was_removal = last and last.request.action in _REMOVALS
        if not changed_in or (was_removal and re.search(r"(?i)forget|delete|remember", context.request)):
            return ControlRequest("stop")
        return ControlRequest("undo", id=changed_in)

    async def perform(
        self, request: ControlRequest, household: Household, context: TurnContext
    ) -> Outcome[ControlRequest]:
        if request.action == "undo":
            change = await household.undo(turn_id=request.id or None)
            undone = context.wording("Undone.")
            return Outcome(described([change], context) if undone == "Undone." else undone)
        return await change_voice(household, request, context)
