"""Calls exactly one service on exactly the given entities, and reports what came of it."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from roomtone.home import SERVICES, Action, Result, State
from token_server.home.mirror import Home
from token_server.home.risk import SAFE, risk_of
from token_server.home.socket import CommandFailed, Json
from token_server.refusal import Refusal

# A radio's devices report back within this. With the call itself, it stays under an agent's patience.
REPORT_S = 1.2

Value = float | str | None

_ENDS_AS = {
    **dict.fromkeys(
        ("turn_off", "media_pause", "pause", "stop"), ("off", "paused", "idle", "docked", "standby")
    ),
    "open_cover": ("open",),
    "close_cover": ("closed",),
    "lock": ("locked",),
    "unlock": ("unlocked", "open"),
    "start": ("cleaning",),
    "return_to_base": ("returning", "docked"),
    "media_play": ("playing",),
    "alarm_arm_away": ("armed_away",),
    "alarm_disarm": ("disarmed",),
}
_UNDER_WAY = ("opening", "closing", "locking", "unlocking", "arming", "disarming", "pending")
_NOT_DIMMED, _COLOURED = {"onoff", "unknown"}, {"hs", "xy", "rgb", "rgbw", "rgbww"}
# What "undo" can put back. It never opens or unlocks anything.
_RESTORED = ("light", "switch", "input_boolean", "fan", "climate", "humidifier")


def state_of(home: Home, entity: str) -> State:
    state = home.states.get(entity) or {"state": "unavailable", "attributes": {}}
    has = state["attributes"]
    brightness = has.get("brightness") and round(has["brightness"] / 2.55)
    levels = (brightness, has.get("current_position"), has.get("percentage"), has.get("temperature"))
    return State(
        id=entity,
        state=state["state"],
        unit=has.get("unit_of_measurement") or "",
        level=next((one for one in levels if isinstance(one, int | float)), None),
        temperature=has.get("current_temperature"),
    )


async def act(
    home: Home,
    action: Action,
    entities: Sequence[str],
    value: Value,
    *,
    confirmed: bool,
    trusted: Collection[str],
) -> tuple[list[Result], dict[str, Json]]:
    """With the states to restore for an undo. If any entity needs a yes that it lacks, nothing is done."""
    home.require()
    risky = [one for one in entities if await risk_of(home, one, action, trusted) != SAFE]
    if risky and not (confirmed and len(risky) == 1):
        return [_result(home, one, "needs_yes") for one in risky], {}
    outcomes: dict[str, Any] = {}
    calls: defaultdict[tuple[str, str, Any], list[str]] = defaultdict(list)
    for one in entities:
        domain, state = one.partition(".")[0], home.states.get(one)
        data = _data(action, value, state) if state else None
        if not state or state["state"] == "unavailable":
            outcomes[one] = "unavailable"
        elif data is None or action not in SERVICES.get(domain, {}):
            outcomes[one] = "unsupported"
        else:
            calls[domain, SERVICES[domain][action], tuple(data.items())].append(one)
    before = {one: home.states[one] for some in calls.values() for one in some}

    async def call(domain: str, service: str, data: Json, some: list[str]) -> None:
        def outcome(one: str) -> str:
            return _outcome(service, data, state_of(home, one))

        try:
            await home.command(
                "call_service", domain=domain, service=service, service_data=data, target={"entity_id": some}
            )
        except CommandFailed:
            outcomes.update(dict.fromkeys(some, "failed"))
            return
        await home.until(lambda: all(outcome(one) != "failed" for one in some), REPORT_S)
        outcomes.update({one: outcome(one) for one in some})

    await asyncio.gather(
        *(call(domain, service, dict(data), some) for (domain, service, data), some in calls.items())
    )
    restorable = {
        one: {
            "state": state["state"],
            **{name: it for name, it in state["attributes"].items() if it is not None},
        }
        for one, state in before.items()
        if one.partition(".")[0] in _RESTORED and one not in risky
    }
    return [_result(home, one, outcomes[one]) for one in entities], restorable


async def restore(home: Home, before: Mapping[str, object]) -> None:
    try:
        if before:
            await home.command(
                "call_service", domain="scene", service="apply", service_data={"entities": before}
            )
    except CommandFailed:
        raise Refusal(502, "not_restored", "Home Assistant did not put that back. Do it there.") from None


def _result(home: Home, entity: str, outcome: Any) -> Result:
    return Result(**state_of(home, entity).model_dump(), outcome=outcome)


def _data(action: Action, value: Value, state: Json) -> Json | None:
    """None if the entity cannot do that."""
    has, number = state["attributes"], value if isinstance(value, int | float) else 0
    modes = set(has.get("supported_color_modes") or ())
    match action:
        case "brightness" | "brighter" if modes - _NOT_DIMMED:
            now = (has.get("brightness") or 0) / 2.55
            # Dimmer never means off, and a lamp that is off comes on dimmed.
            wanted = number if action == "brightness" else max(5, now + number) if now else abs(number)
            return {"brightness_pct": round(min(wanted, 100))}
        case "colour" if value == "white" and "color_temp" in modes:
            return {"color_temp_kelvin": 4000}
        case "colour" if modes & _COLOURED:
            return {"color_name": value}
        case "warmth" if modes & (_COLOURED | {"color_temp"}):
            return {"color_temp_kelvin": round(number)}
        case "temperature" | "warmer" if has.get("temperature") is not None:
            wanted = number + (has["temperature"] if action == "warmer" else 0)
            return (
                {"temperature": wanted}
                if has.get("min_temp", wanted) <= wanted <= has.get("max_temp", wanted)
                else None
            )
        case "position" | "speed":
            return {"position" if action == "position" else "percentage": round(number)}
        case "volume":
            return {"volume_level": number / 100}
    return None if action in ("brightness", "brighter", "colour", "warmth", "temperature", "warmer") else {}


def _outcome(service: str, data: Json, now: State) -> str:
    if now.state in _UNDER_WAY:
        return "under_way"
    if now.state == "unavailable":
        return "unavailable"
    wanted = next((data[name] for name in ("brightness_pct", "temperature") if name in data), None)
    if wanted is not None:
        is_done = abs((now.level or 0) - wanted) <= (2 if "brightness_pct" in data else 0.5)
    elif service == "turn_on":
        is_done = now.state != "off" or now.id.startswith("script.")
    else:
        is_done = now.state in _ENDS_AS.get(service, (now.state,))
    return "done" if is_done else "failed"
