"""Settles an English request's action and its targets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from agent.lang.devices import Devices, kinds_of
from agent.lang.english.requests.home_words import (
    ANY_ONE,
    FILLER,
    KIND_OF,
    LATER,
    MANNERS,
    UNWANTED,
    Doing,
    doing_in,
    plainly,
    wanted_in,
)
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import Word, as_said
from agent.lang.english.stance import COMPLAINT, DENIAL
from agent.lang.errors import ToolError
from agent.lang.likeness import name_terms
from agent.lang.requests.home import HomeRequest, Wanted
from agent.lang.when import Clock
from roomtone.home import SERVICES, Entity, Place

_OF_INTENT = {
    "home.on": Doing("on"),
    "home.off": Doing("off"),
    "home.vacuum": Doing("on"),
    "home.brighter": Doing("brighter", 25),
    "home.dimmer": Doing("brighter", -25),
    "home.colour": Doing("colour"),
}
_LEVELS = {
    "light": "brightness",
    "cover": "position",
    "fan": "speed",
    "climate": "temperature",
    "media_player": "volume",
}
_IN_THE_DARK = re.compile(r"\b(dark\w*|dim\w*|not see|bright\w*|illuminate|lit)\b")
_NO_LIGHT = re.compile(r"(?i)^no (more )?lights?\b")  # Its "no" would be dropped as an opening.
# The reason for a request names no device.
_PURPOSE = re.compile(
    r"(?i),? (?:because|so that|so (?:i|we) can|to (?:plug in|charge|save))\b[^,.;]*\W*$"
    r"|\b(?:i['’]m|i am|we['’]re|we are) (?:going|off) to (?:bed|sleep)\b"
)
_LOOKS_FOR = re.compile(r"(?i)\b(look up|(look|search|shop) for|(buy|order) (me|us|an?|some))\b")
_DIRTY = re.compile(r"\b(dirty|dusty|dust|mess|messy|crumbs|carpets?|rugs?|floors?|suck|tidy)\b")


def read(
    said: str, devices: Devices, here: Place | None, *, intent: str = "", last: Sequence[Entity] = ()
) -> HomeRequest | None:
    """Without an `intent` it accounts for every word. `last` is what "them" means. Raises ToolError."""
    said = _PURPOSE.sub("", _NO_LIGHT.sub("lights off", said))
    if _LOOKS_FOR.search(said):
        return None
    words = core_of(said)
    text = " ".join(_spelt(words, at, said) for at in range(len(words)))
    text = plainly(text, devices.knows)
    terms = name_terms(text)
    named, span = _named(terms, devices)
    if _is_run(named) and any(KIND_OF.get(term) == ("light",) for term in terms[: span.start]):
        named, span = [], range(0)  # "Make the lights cosy", though a scene is called so.
    rest = terms[: span.start] + terms[span.stop :]
    # A name may hold "red", "off" or a number.
    masked = " ".join(
        word
        for word in text.split()
        if not (name_terms(word) and set(name_terms(word)) <= set(terms[span.start : span.stop]) - set(rest))
    )
    doing = (
        doing_in(masked)
        or _OF_INTENT.get(intent)
        or (Doing("on") if named and _is_run(named) and not rest else None)
    )
    if not doing:
        return None
    places = _places(rest, devices)
    rest = tuple(term for at, term in enumerate(rest) if not any(at in span for span, _ in places))
    wanted, where = wanted_in(rest, masked, doing), [place for _, place in places]
    where = [place for place in where if not place.is_floor] or where  # "The upstairs bathroom".
    unknown = [word for word in wanted.words if not devices.entities.knows(word)]
    refers = last and not (named or wanted.noun or wanted.words or where)
    if intent == "home.vacuum" and doing.action == "brighter":  # "Suck up".
        doing = Doing("on", words=doing.words)
    if not (named or wanted.kinds or refers) and intent:
        wanted = replace(wanted, kinds=_implied(intent, text))
    is_denied = DENIAL.search(text) and not UNWANTED.search(text)
    is_later = LATER.search(masked) or "0later" in text
    if (unknown and not intent and not (is_denied and named)) or not (
        named or wanted.kinds or refers or wanted.words or where
    ):
        return None
    if refers:
        found = list(last)
    elif named:
        found = (
            _nearest([one for one in named if _is_in(one, where)], here)
            if _fits(named, wanted, doing)
            else []
        )
    else:
        found = _looked_up(wanted, where, terms, devices, here, doing)
    if not (named or refers):
        _refuse_unknown_name(unknown, terms, wanted, text)
    found = [one for one in found if doing.action == "state" or _action_for(doing, one)]
    if not found:
        if intent and (named or wanted.noun):
            raise ToolError(_none_such(wanted, where, named))
        return None
    is_moving = doing.action == "stop" and found[0].domain == "cover"  # "Stop lowering the blind."
    is_denied = is_denied or (COMPLAINT.search(text) and not is_moving)
    if doing.action != "state" and (is_denied or is_later):
        raise ToolError(
            "I'll leave it as it is."
            if is_denied
            else "I can only do that at once, and to all of them. I've changed nothing."
        )
    is_picked = bool(named) or _is_picked(found, wanted)
    return _request(
        doing, found, wanted, is_settled=bool(refers) or _is_settled(found, wanted, where, here, is_picked)
    )


def _spelt(words: list[Word], at: int, said: str) -> str:
    """ "To twenty" has been taken for a time of day. Any real time means that it is not for now."""
    word, lead = words[at], words[at - 1].text if at else ""
    if word.value is None:
        return word.text
    text = " ".join(name_terms(as_said([word], said)))
    if text == "today":
        return "now"
    is_level = isinstance(word.value, Clock) and (
        lead != "at" or (words[at + 1 : at + 2] and words[at + 1].text in ("%", "percent", "degrees"))
    )
    if is_level and re.fullmatch(r"[\d. ]+", text):
        return re.sub(r"(\d) (\d)$", r"\1.\2", text)
    return "0later"


def _named(terms: tuple[str, ...], devices: Devices) -> tuple[list[Entity], range]:
    """Those whose whole name is said. One that is only called "Lamp" is found as a lamp instead."""
    found = [
        (span, entity)
        for span, entity, _ in devices.entities.within(terms)
        if any(terms[at] not in FILLER and KIND_OF.get(terms[at], ("",))[0] != entity.domain for at in span)
    ]
    if not found:
        return [], range(0)
    span = found[0][0]
    # "The kitchen lights" are all of that area's, though one is called "Kitchen Light".
    places = [
        one for one, place, _ in devices.places.within(terms) if devices.of_kinds([found[0][1].domain], place)
    ]
    is_an_area = any(
        one.start == span.start
        and len(span) - len(one) <= 1
        and (len(span) == len(one) or terms[one.stop] == "light")
        for one in places
    )
    is_an_area |= any(one == span for one, *_ in devices.places.within(terms)) and bool(
        KIND_OF.keys() & set(terms[span.stop :])
    )
    return (
        ([], range(0))
        if is_an_area
        else (list(dict.fromkeys(one for its, one in found if its == span)), span)
    )


def _places(terms: tuple[str, ...], devices: Devices) -> list[tuple[range, Place]]:
    found: list[tuple[range, Place]] = []
    for span, place, _ in devices.places.within(terms):
        is_the_thing = terms[span.start] == "garage" and KIND_OF.keys() & set(terms) <= {"garage", "door"}
        if not (is_the_thing or any(set(span) & set(other) for other, _ in found)):
            found.append((span, place))
    return found


def _is_in(entity: Entity, where: Collection[Place]) -> bool:
    own = set(name_terms(entity.name))
    return not where or any(
        entity.area in place.areas or set(name_terms(place.name)) <= own for place in where
    )


def _is_run(entities: list[Entity]) -> bool:
    return all(one.domain in ("scene", "script") for one in entities)


def _fits(named: list[Entity], wanted: Wanted, doing: Doing) -> bool:
    """ "The front door light" is not the front door."""
    return not wanted.noun or any(
        one.domain == kind.partition("/")[0] for one in named for kind in wanted.kinds
    )


def _nearest(entities: list[Entity], here: Place | None) -> list[Entity]:
    return [one for one in entities if here and one.area in here.areas] or entities


def _implied(intent: str, text: str) -> tuple[str, ...]:
    if intent == "home.vacuum":
        return ("vacuum",) if _DIRTY.search(text) else ()
    return ("light",) if intent != "home.other" and _IN_THE_DARK.search(text) else ()


def _looked_up(
    wanted: Wanted,
    where: list[Place],
    terms: tuple[str, ...],
    devices: Devices,
    here: Place | None,
    doing: Doing,
) -> list[Entity]:
    kinds = wanted.kinds or (
        ("light", "fan", "media_player") if where and doing.action == "off" and wanted.is_everywhere else ()
    )
    if known := [word for word in wanted.words if devices.entities.knows(word)]:
        domains = {kind.partition("/")[0] for kind in kinds} | ({"switch"} if kinds == ("light",) else set())
        found = sorted(devices.entities.holding(known), key=lambda one: one.id)
        found = [one for one in found if _is_in(one, where) and (not kinds or one.domain in domains)]
        if found or not kinds or _describes(known, terms, wanted):
            return found if wanted.is_everywhere else _nearest(found, here)
    if kinds == ("vacuum",):
        where = [place for place in where if devices.of_kinds(kinds, place)]
    elif not where and here and not wanted.is_everywhere:
        where = [here] if devices.of_kinds(kinds, here) else []
    found = (
        [one for place in where for one in devices.of_kinds(kinds, place)]
        if where
        else devices.of_kinds(kinds)
    )
    if not found and where:  # It may have no area, but have one in its name.
        near = (one for place in where for one in devices.entities.holding(name_terms(place.name)))
        found = sorted((one for one in near if set(kinds_of(one)) & set(kinds)), key=lambda one: one.id)
    if wanted.noun and wanted.noun != "light":
        # A lamp may be on a socket.
        area = [one for place in where for one in devices.of_kinds(["switch"], place)] * (kinds == ("light",))
        found = [
            one for one in found + area if wanted.noun in name_terms(" ".join((one.name, *one.aliases)))
        ] or found
    return found


def _describes(words: list[str], terms: tuple[str, ...], wanted: Wanted) -> bool:
    """Whether one of them says which, or where: "the porch light", "in the attic"."""
    places = set(pairwise(term for term in terms if term not in ("the", "my", "our")))
    places -= {("in", term) for term, after in pairwise(terms) if after in MANNERS}
    things = set(pairwise(term for term in terms[1:] if term != "room"))
    return any(
        ("in", word) in places or (word, wanted.noun) in things for word in words if word not in ANY_ONE
    )


def _refuse_unknown_name(unknown: list[str], terms: tuple[str, ...], wanted: Wanted, text: str) -> None:
    """It must not fall back on this room's."""
    for word in unknown if wanted.kinds != ("vacuum",) else ():
        if _describes([word], terms, wanted):
            said = next((one for one in text.split() if name_terms(one) == (word,)), word)
            raise ToolError(f"I don't know a device or an area called {said}.")


def _action_for(doing: Doing, entity: Entity) -> str | None:
    domain, action = entity.domain, doing.action
    if action == "level":
        action = _LEVELS.get(domain, "")
    elif action == "brighter" and domain in ("cover", "climate"):
        is_up = isinstance(doing.value, int | float) and doing.value > 0
        action = "warmer" if domain == "climate" else "open" if is_up else "close"
    elif action in ("close", "open") and domain in ("light", "switch", "fan", "vacuum"):
        action = "off" if action == "close" else "on"
    elif action == "stop" and domain == "light":
        action = "off"
    elif action == "open" and domain == "lock":
        action = "unlock"
    return action if action in SERVICES[domain] else None


def _is_picked(found: list[Entity], wanted: Wanted) -> bool:
    """Whether a word of their names chose them."""
    return any(
        word in name_terms(" ".join((one.name, *one.aliases))) for one in found for word in wanted.words
    )


def _is_settled(
    found: list[Entity], wanted: Wanted, where: list[Place], here: Place | None, is_picked: bool
) -> bool:
    is_here = bool(here) and all(here and one.area in here.areas for one in found)
    is_lights = wanted.kinds == ("light",) and not is_picked
    if is_lights and not (where or is_here or wanted.is_everywhere):
        return False
    is_all = wanted.is_everywhere or (
        (wanted.is_plural or (is_lights and wanted.noun != "lamp")) and bool(where or is_here or is_picked)
    )
    return len(found) == 1 or is_all or (wanted.is_plural and found[0].domain == "lock")


def _request(doing: Doing, found: list[Entity], wanted: Wanted, *, is_settled: bool) -> HomeRequest:
    if doing.action == "state":
        fitting = {
            "locked": ("lock",),
            "unlocked": ("lock",),
            "open": ("cover", "binary_sensor"),
            "closed": ("cover", "binary_sensor"),
        }
        found = [one for one in found if one.domain in fitting.get(str(doing.value), ())] or found
        return HomeRequest("state", ids=tuple(one.id for one in found), value=doing.value)
    action = _action_for(doing, found[0]) or ""
    ids = tuple(one.id for one in found if is_settled is False or _action_for(doing, one) == action)
    value = doing.value
    if action == "warmer" and isinstance(value, int) and abs(value) == 25:
        value = value // 25
    value = value if action in ("brighter", "warmer", "colour", "warmth", *_LEVELS.values()) else None
    return HomeRequest(
        action,
        is_plain=bool(wanted.noun),
        ids=ids if is_settled else (),
        value=value,
        among=() if is_settled else ids,
    )


def _none_such(wanted: Wanted, where: list[Place], named: list[Entity]) -> str:
    if named and not wanted.noun:
        return f"I can't do that to {named[0].name}."
    return f"I can't find such a device{f' in {where[0].name}' if where else ''}."
