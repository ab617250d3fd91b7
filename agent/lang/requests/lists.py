"""A request about a list."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class ListRequest(Request):
    list: str = ""
    items: tuple[str, ...] = ()
    keeps: bool = False  # Every item but these is meant.
    instead: tuple[str, ...] = ()  # what replaces the items
    other_list: str = ""  # to which they move, or are added as well
    sought: tuple[str, ...] = ()  # "is there milk on the list?"
    nth: int | None = None  # an item by its place; -1 is the last
    is_doubtful: bool = False  # Its words may mean something else, so it needs a yes.

    @property
    def is_unconditional(self) -> bool:
        return self.action not in ("read_list", "name_lists")

    @property
    def own_words(self) -> tuple[str, ...]:
        """A task or a title may hold an "if". Nothing to buy does."""
        return () if self.list == "shopping" else self.items + self.instead
