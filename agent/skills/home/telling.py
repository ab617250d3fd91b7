"""Says what came of an action, and how devices stand."""

from collections.abc import Sequence
from itertools import groupby

from agent.lang.devices import Devices
from agent.lang.english.wording import sentence
from agent.lang.requests.home import HomeRequest
from agent.lang.wording import Wording
from roomtone.home import Entity, Result, State

MOST_NAMED = 4

_DONE = {
    "on": "Turned on {names}.",
    "off": "Turned off {names}.",
    "open": "Opened {names}.",
    "close": "Closed {names}.",
    "lock": "Locked {names}.",
    "unlock": "Unlocked {names}.",
    "pause": "Paused {names}.",
    "resume": "Resumed {names}.",
    "stop": "Stopped {names}.",
    "next": "Skipped ahead on {names}.",
    "dock": "Sent {names} home.",
    "arm": "Armed {names}.",
    "disarm": "Disarmed {names}.",
}
_ASKED = {
    "unlock": "Unlock {names}?",
    "disarm": "Disarm {names}?",
    "open": "Open {names}?",
    "position": "Open {names}?",
}
_TROUBLES = {
    "unavailable": "I can't reach {names}: unavailable.",
    "unsupported": "I can't do that to {names}.",
    "failed": "Home Assistant didn't confirm that for {names}.",
}
_OPENINGS = ("door", "garage_door", "opening", "window")


def names_of(entities: Sequence[Entity], devices: Devices, say: Wording, joint: str = "and") -> str:
    if len(entities) > MOST_NAMED:
        return say.counted(
            len(entities), "light" if all(one.domain == "light" for one in entities) else "device"
        )
    plain = [one.name for one in entities]
    return say.series(
        [
            say(
                "the {name} in the {room}",
                name=say.in_a_sentence(one.name),
                room=say.in_a_sentence(devices.area_name(one)),
            )
            if plain.count(one.name) > 1 and one.area
            else one.name
            if one.domain in ("scene", "script")
            else say("the {name}", name=say.in_a_sentence(one.name))
            for one in entities
        ],
        joint,
    )


def question(request: HomeRequest, entity: Entity, devices: Devices, say: Wording) -> str:
    names = names_of([entity], devices, say)
    if entity.domain in ("scene", "script"):
        return say("{names} may unlock or open something. Run it?", names=names)
    return say(_ASKED.get(request.action, "Switch {names}?"), names=names)


def outcome(request: HomeRequest, results: Sequence[Result], devices: Devices, say: Wording) -> str:
    said = []
    for kind, group in groupby(sorted(results, key=lambda one: one.outcome), lambda one: one.outcome):
        some = list(group)
        entities = [devices.by_id[one.id] for one in some]
        names = names_of(entities, devices, say)
        if kind == "under_way":
            said += [_stands(one, devices, say) for one in some[:MOST_NAMED]]
        elif kind != "done":
            said.append(say(_TROUBLES[kind], names=names))
        elif request.action == "on" and entities[0].domain in ("scene", "script", "vacuum"):
            said.append(say("Started {names}.", names=names))
        elif request.action == "off" and entities[0].domain == "vacuum":
            said.append(say(_DONE["dock"], names=names))
        else:
            said.append(
                say(
                    _DONE.get(request.action, "Set {names} to {value}."),
                    names=names,
                    value=_value(request, some[0]),
                )
            )
    return " ".join(map(sentence, said))


def _value(request: HomeRequest, now: State) -> str:
    if request.action in ("temperature", "warmer"):
        return f"{now.level:g}°"
    if request.action == "warmth":
        return f"{request.value:g} K"
    level = now.level if request.action == "brighter" else request.value
    return f"{level:g}%" if isinstance(level, int | float) else str(level)


def states(asked: str | None, found: Sequence[State], devices: Devices, say: Wording) -> str:
    if not asked or len(found) == 1:
        return " ".join(_stands(one, devices, say) for one in found[:MOST_NAMED])
    so = [devices.by_id[one.id] for one in found if asked in (one.state, _word(one, devices.by_id[one.id]))]
    lost = [devices.by_id[one.id] for one in found if one.state == "unavailable"]
    form = (
        "None of them is {state}."
        if not so
        else "All of them are {state}."
        if len(so) == len(found)
        else "{state}: {names}."
    )
    said = sentence(say(form, state=say(asked), names=names_of(so, devices, say)))
    return f"{said} {say(_TROUBLES['unavailable'], names=names_of(lost, devices, say))}" if lost else said


def _stands(now: State, devices: Devices, say: Wording) -> str:
    entity = devices.by_id[now.id]
    state = say.translated(_word(now, entity))
    if entity.domain == "sensor" and now.state not in ("unavailable", "unknown"):
        state = f"{now.state} {now.unit}".strip()
    elif now.temperature is not None and now.state != "unavailable":
        state = f"{now.temperature:g}°, " + (
            say("set to {value}", value=f"{now.level:g}°") if now.level and now.state != "off" else state
        )
    name = names_of([entity], devices, say)
    is_plural = entity.name.endswith("s") and not entity.name.endswith("ss")
    return sentence(say("{name} are {state}" if is_plural else "{name} is {state}", name=name, state=state))


def _word(now: State, entity: Entity) -> str:
    if entity.domain == "binary_sensor" and entity.device_class in (*_OPENINGS, "lock"):
        words = ("unlocked", "locked") if entity.device_class == "lock" else ("open", "closed")
        return dict(zip(("on", "off"), words, strict=True)).get(now.state, now.state)
    return now.state.replace("_", " ")
