"""Louder and softer, slower and faster."""

from typing import NamedTuple

from agent.lang.errors import ToolError
from agent.lang.request import Match, Outcome
from agent.skills.household import Household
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
ACTIONS = (*_STEPS, *_NORMAL)


async def change_voice(household: Household, request: Match, context: TurnContext) -> Outcome:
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
    return Outcome(step.done)
