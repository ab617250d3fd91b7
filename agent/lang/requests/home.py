"""A request about the home's devices."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class HomeRequest(Request):
    """`action` is one of roomtone.home.Action, or "state"."""

    ids: tuple[str, ...] = ()
    value: int | float | str | None = None  # for "state", the one that is asked about
    among: tuple[str, ...] = ()  # in place of `ids`: those that it could mean


@dataclass(frozen=True)
class Wanted:
    """What a sentence says of its targets, before they are looked up."""

    kinds: tuple[str, ...] = ()  # domains, or a domain with a device class: "cover/garage"
    noun: str = ""  # the word for that kind, which some may also have in their names
    words: tuple[str, ...] = ()  # that may be a part of a name
    is_plural: bool = False
    is_everywhere: bool = False
