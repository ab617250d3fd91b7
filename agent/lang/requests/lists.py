"""A request about a list."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class ListRequest(Request):
    list: str = ""
    items: tuple[str, ...] = ()
    sought: str = ""  # "is there milk on the list?"
    nth: int | None = None  # an item by its place; -1 is the last
