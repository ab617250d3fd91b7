"""What a public request should do in the test house, going by its authors' label and slots."""

import re
from typing import NamedTuple

from agent.lang.words import word_set
from bench.requests.data import Labelled
from tests.support.home_assistant.server import FLOORS, HOUSE

ROOM = "Study"
LIGHTS = [one for one in HOUSE if one.startswith("light.")]
SOCKET, VACUUM = "switch.decorative_lights", "vacuum.demo_vacuum_0_ground_floor"
_EFFECTS = {
    "iot_hue_lighton": "on",
    "iot_hue_lightoff": "off",
    "iot_hue_lightup": "brighter",
    "iot_hue_lightdim": "dimmer",
    "iot_hue_lightchange": "colour",
    "iot_wemo_on": "on",
    "iot_wemo_off": "off",
    "iot_cleaning": "cleaning",
}
# What lights, a socket and a vacuum are called when no particular one is meant.
_IN_THE_HOUSE = word_set(
    "light lights lighting lamp lamp's lamps bulb bulbs socket sockets plug plugs outlet wemo smart "
    "vacuum cleaner robot robotic bot roomba iroomba hoover"
)


class Expected(NamedTuple):
    effect: str
    allowed: frozenset[str]  # At least one of these has to show it, and no other may change.


def expected_of(request: Labelled) -> Expected | None:
    """None where the house cannot do it at once: it names a time, no colour, or a place that is not there."""
    label, slots = (
        request.label.removeprefix("home/"),
        dict(re.findall(r"\[(\w+) : ([^\]]+)\]", request.slots)),
    )
    effect = _EFFECTS.get(label)
    if (
        not effect
        or slots.keys() & {"time", "date", "timeofday"}
        or (effect == "colour" and "color_type" not in slots)
    ):
        return None
    if label == "iot_cleaning":
        return Expected(effect, frozenset([VACUUM]))
    place = re.sub(r"^(my|the) |\s", "", slots.get("house_place", ""))
    areas = {name.lower().replace(" ", ""): [name] for names in FLOORS.values() for name in names}
    areas |= {floor.lower(): list(names) for floor, names in FLOORS.items()}
    areas |= dict.fromkeys(("", "room", "here", "thisroom"), (ROOM,))
    is_everywhere = place in ("house", "home") or re.search(r"\b(all|house|home)\b", request.text)
    pool = [SOCKET] if "wemo" in label else LIGHTS
    allowed = [
        one
        for one in pool
        if (is_everywhere and place in ("", "house", "home")) or HOUSE[one][1] in areas.get(place, ())
    ]
    return Expected(effect, frozenset(allowed)) if allowed else None


def names_another_device(request: Labelled) -> bool:
    """Such as "the kettle's socket", which the label takes for the one socket that the house has."""
    named = re.findall(r"\[device_type : ([^\]]+)\]", request.slots)
    return not _IN_THE_HOUSE.issuperset(" ".join(named).split())


def changes(before: dict[str, dict], after: dict[str, dict]) -> dict[str, set[str]]:
    """By entity, the effects that it shows."""
    found = {}
    for entity, new in after.items():
        old, effects = before[entity], set()
        was, now = (one["attributes"].get("brightness") or 0 for one in (old, new))
        if new["state"] != old["state"]:
            effects.add(new["state"])
        if now != was and new["state"] == "on":
            effects.add("brighter" if now > was else "dimmer")
        if new["state"] == old["state"] and new["attributes"].get("hs_color") != old["attributes"].get(
            "hs_color"
        ):
            effects.add("colour")
        if effects:
            found[entity] = effects
    return found


def is_right(expected: Expected, changed: dict[str, set[str]]) -> bool:
    return changed.keys() <= expected.allowed and any(
        expected.effect in effects for effects in changed.values()
    )
