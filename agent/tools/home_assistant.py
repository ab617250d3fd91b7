"""What Home Assistant's switching tools really do: "off" unlocks a lock, and "on" opens a garage door."""

from collections.abc import Mapping
from typing import NamedTuple

_OPENING_CLASSES = {
    *("awning", "blind", "curtain", "damper", "door", "garage", "gate", "shade", "shutter", "window"),
    *("water", "gas"),
}
_VERBS = {
    "turn on": {"lock": "lock", "cover": "open", "valve": "open", "button": "press", "input_button": "press"},
    "turn off": {"lock": "unlock", "cover": "close", "valve": "close"},
    "toggle": {},
}


class Switching(NamedTuple):
    verb: str
    kinds: list[str]  # of the things that it reaches; all, if there are none
    warning: str = ""


def switching(verb: str, arguments: Mapping[str, object]) -> Switching | None:
    if verb not in _VERBS:
        return None
    domains, classes = _names(arguments.get("domain")), _names(arguments.get("device_class"))
    # A lock has no device class, so any class rules locks out.
    reached = domains or ["cover" if name in _OPENING_CLASSES else name for name in classes]
    verbs = {_VERBS[verb].get(domain, verb) for domain in reached}
    if len(verbs) == 1 and not (verb == "toggle" and "lock" in reached):
        return Switching(verbs.pop(), classes or domains)
    if verb == "turn on":
        return Switching(verb, classes or domains, "opens")
    if reached and "lock" not in reached:
        return Switching(verb, classes or domains)
    is_one_thing = str(arguments.get("name") or "all").lower() != "all"
    return Switching(verb, classes or domains, "unlocks" if is_one_thing else "unlocks all")


def _names(value: object) -> list[str]:
    return [str(name).lower() for name in (value if isinstance(value, list) else [value]) if name]
