"""Requests about devices in other languages, from Home Assistant's own sentences."""

from functools import cache
from typing import Any

from hassil import Intents, RecognizeResult, TextSlotList, recognize_all

from agent.lang.devices import Devices
from agent.lang.likeness import name_terms
from agent.lang.published import compiled, published
from agent.lang.requests.home import HomeRequest
from roomtone.home import SERVICES, Entity, Place

# By intent, its action on any domain, or on those that are named.
_ACTIONS: dict[str, dict[str, str]] = {
    "HassTurnOn": {"": "on", "cover": "open", "lock": "lock"},
    "HassTurnOff": {"": "off", "cover": "close", "lock": "unlock"},
    "HassLightSet": {"": "brightness"},
    "HassSetPosition": {"": "position"},
    "HassFanSetSpeed": {"": "speed"},
    "HassClimateSetTemperature": {"": "temperature"},
    "HassClimateGetTemperature": {"": "state"},
    "HassGetState": {"": "state"},
    "HassVacuumStart": {"": "on"},
    "HassVacuumReturnToBase": {"": "dock"},
    "HassMediaPause": {"": "pause"},
    "HassMediaUnpause": {"": "resume"},
    "HassMediaNext": {"": "next"},
}
_DOMAINS = {"Light": "light", "Fan": "fan", "Climate": "climate", "Vacuum": "vacuum", "Media": "media_player"}


@cache
def intents_in(language: str) -> Intents | None:
    data = published(language, _ACTIONS)
    if data:
        data["lists"] |= {name: {"values": []} for name in ("name", "area", "floor")}
    return compiled(data) if data else None


def read(said: str, language: str, devices: Devices, here: Place | None) -> HomeRequest | None:
    if not (intents := intents_in(language)):
        return None
    # Only the names that the sentence holds, since hassil tries each that it is given.
    terms = name_terms(said)
    names = [
        (name, one.id, {"domain": one.domain, "device_class": one.device_class})
        for _, one, name in devices.entities.within(terms)
    ]
    places = {name: place for _, place, name in devices.places.within(terms)}
    lists = {
        "name": TextSlotList.from_tuples(names, allow_template=False),
        "area": TextSlotList.from_strings(
            [name for name, one in places.items() if not one.is_floor], allow_template=False
        ),
        "floor": TextSlotList.from_strings(
            [name for name, one in places.items() if one.is_floor], allow_template=False
        ),
    }
    results = recognize_all(said, intents, dict(lists), intent_context={"area": {"value": "", "text": ""}})
    for result in sorted(results, key=lambda one: ("name" not in one.entities, -one.text_chunks_matched)):
        if request := _request(result, devices, places, here):
            return request
    return None


def _request(
    result: RecognizeResult, devices: Devices, places: dict[str, Place], here: Place | None
) -> HomeRequest | None:
    intent, slots = result.intent.name, {name: one.value for name, one in result.entities.items()}
    place = places.get(slots.get("area") or slots.get("floor") or "") or (here if "area" in slots else None)
    found = _targets(intent, slots, devices, place)
    if not found:
        return None
    action = _ACTIONS[intent].get(found[0].domain, _ACTIONS[intent][""])
    if intent == "HassLightSet" and "brightness" not in slots:
        action = "colour" if "color" in slots else "warmth"
    if action != "state" and action not in SERVICES[found[0].domain]:
        return None
    values = (
        slots[name]
        for name in ("brightness", "color", "temperature", "position", "percentage", "state")
        if name in slots
    )
    ids = tuple(one.id for one in found)
    is_unclear = action != "state" and (("area" in slots and not place) or ("name" in slots and len(ids) > 1))
    return HomeRequest(
        action,
        is_plain=True,
        ids=() if is_unclear else ids,
        value=next(values, None),
        among=ids if is_unclear else (),
    )


def _targets(intent: str, slots: dict[str, Any], devices: Devices, place: Place | None) -> list[Entity]:
    if "name" in slots:
        named = devices.by_id[slots["name"]]
        terms = name_terms(named.name)
        same = [
            one
            for span, one, _ in devices.entities.within(terms)
            if len(span) == len(terms) and one.domain == named.domain
        ]
        return [one for one in same if place and one.area in place.areas] or same
    domain = slots.get("domain") or next((own for part, own in _DOMAINS.items() if part in intent), "")
    classes = slots.get("device_class") or []
    kinds = [f"{domain}/{one}" for one in ([classes] if isinstance(classes, str) else classes)] or [domain]
    return devices.of_kinds(kinds, place) or (devices.of_kinds(kinds) if domain == "vacuum" else [])
