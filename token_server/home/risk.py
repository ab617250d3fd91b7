"""Whether an action could let somebody in: by itself, or through a group, a scene or a script."""

import re
from collections.abc import Collection
from typing import Any

from token_server.home.mirror import Home
from token_server.home.socket import CommandFailed

SAFE, UNKNOWN, OPENS = range(3)

_WAYS_IN = ("door", "garage", "gate")
# A relay on a gate is a plain switch to Home Assistant, and many covers have no class.
_NAMED_A_WAY_IN = re.compile(
    r"(?i)(door(?!bell)|gate|garage|lock\b|unlock|opener|buzzer|tür|tor\b|porte|portail|puerta|portón|alarm)"
    r"(?!.*(light|lamp|socket|plug|fan|heater|blind|curtain|chime|licht))"
)
_HARMLESS = {"light", "fan", "climate", "humidifier", "media_player", "vacuum", "notify", "tts"}
_CLOSING = ("lock.lock", "cover.close_cover", "cover.stop_cover")
_WAITS = {"delay", "wait_template", "wait_for_trigger", "condition", "variables", "stop"}
_NESTED = {"sequence", "then", "else", "default", "parallel", "choose", "repeat"}
_MOST_DEPTH = 8


async def risk_of(home: Home, entity: str, action: str, trusted: Collection[str], depth: int = 0) -> int:
    domain, state = entity.partition(".")[0], home.states.get(entity)
    if not state or depth > _MOST_DEPTH:
        return UNKNOWN
    attributes = state["attributes"]
    is_named_so = _NAMED_A_WAY_IN.search(
        re.sub(r"(?i)(out|in)door", "", str(attributes.get("friendly_name", entity)))
    )
    members = attributes.get("entity_id") if isinstance(attributes.get("entity_id"), list) else None
    risk = SAFE
    if domain in ("lock", "alarm_control_panel"):
        risk = SAFE if action in ("lock", "arm") else OPENS
    elif domain == "cover":
        is_way_in = attributes.get("device_class") in _WAYS_IN or (
            is_named_so and not attributes.get("device_class")
        )
        risk = OPENS if is_way_in and action not in ("close", "stop") else SAFE
    elif domain in ("switch", "input_boolean", "button", "input_button"):
        risk = OPENS if is_named_so else SAFE
    elif domain == "script":
        risk = await _of_script(home, entity, trusted, depth)
    elif domain == "scene" and members is None:
        risk = UNKNOWN  # Another maker's scene does not tell what is in it.
    for member in members or ():
        risk = max(
            risk, await risk_of(home, member, "any" if domain == "scene" else action, trusted, depth + 1)
        )
    return SAFE if risk == UNKNOWN and entity in trusted else risk


async def _of_script(home: Home, entity: str, trusted: Collection[str], depth: int) -> int:
    try:
        config = (await home.command("script/config", entity_id=entity))["config"] or {}
    except CommandFailed:
        return UNKNOWN
    return await _of_steps(home, config["sequence"], trusted, depth + 1) if "sequence" in config else UNKNOWN


async def _of_steps(home: Home, steps: Any, trusted: Collection[str], depth: int) -> int:
    if isinstance(steps, list):
        return max([SAFE] + [await _of_steps(home, step, trusted, depth) for step in steps])
    if not isinstance(steps, dict):
        return UNKNOWN
    if nested := _NESTED & steps.keys():
        return await _of_steps(home, [steps[key] for key in nested], trusted, depth)
    if service := steps.get("action") or steps.get("service"):
        return await _of_call(home, str(service), steps, trusted, depth)
    if "scene" in steps:
        return await risk_of(home, str(steps["scene"]), "on", trusted, depth)
    if (
        "device_id" in steps
        and steps.get("domain") in ("lock", "alarm_control_panel")
        and "condition" not in steps
    ):
        return SAFE if steps.get("type") == "lock" else OPENS
    return SAFE if _WAITS & steps.keys() or steps.get("domain") in _HARMLESS else UNKNOWN


async def _of_call(
    home: Home, service: str, step: dict[str, Any], trusted: Collection[str], depth: int
) -> int:
    domain, _, name = service.partition(".")
    if "{" in service:
        return UNKNOWN
    if domain in _HARMLESS or service in _CLOSING or name.startswith("alarm_arm"):
        return SAFE
    if domain in ("lock", "alarm_control_panel"):
        return OPENS
    if domain == "script" and not name.startswith("turn_") and name != "toggle":
        return await risk_of(home, service, "on", trusted, depth)
    parts = [step, step.get("target"), step.get("data")]
    given = {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}
    targets = given.get("entity_id") or []
    is_open_ended = any(isinstance(part, str) for part in parts) or given.keys() & {
        "area_id",
        "device_id",
        "floor_id",
        "label_id",
        "entities",
    }
    is_known = (
        targets
        and not is_open_ended
        and domain in ("cover", "switch", "scene", "script", "homeassistant", "input_boolean")
    )
    targets = targets if isinstance(targets, list) else str(targets).replace(" ", "").split(",")
    risks = [await risk_of(home, str(target), "any", trusted, depth) for target in targets]
    return max([SAFE if is_known else UNKNOWN, *risks])
