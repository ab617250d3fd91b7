"""Which list and which items a request means. Only what may fit is fetched: full lists hold 10,000 items."""

import re
from collections.abc import Collection

from agent.lang.english.wording import spoken_name
from agent.lang.likeness import covers, named, terms
from agent.skills.household import Household
from agent.tools.tool import TurnContext
from roomtone.household import ListItem

USUAL_LIST = "shopping"
# "Yogurt" and "yoghurt" still have this many letters in common.
_SURE_LETTERS = 3


def list_called(said: str, names: Collection[str]) -> str:
    """ "The list" is the only one that there is, or else the shopping list."""
    if not said:
        return next(iter(names)) if len(names) == 1 else USUAL_LIST
    same = [name for name in named(said, names) if covers(said, name) or not covers(name, said)]
    if said == USUAL_LIST and not same:
        same = [name for name in names if name in ("grocery", "groceries")]
    return min(same, default=said)


async def items_called(said: str, list_name: str, household: Household) -> list[tuple[str, ListItem]]:
    """With no list named, every list is searched."""
    beginnings = sorted(term[:_SURE_LETTERS] for term in terms(said))
    # The item may have its number in words, or be written as one word: "ice cream", "icecream".
    fewer = [one for one in beginnings if not re.search(r"\d", one)][:1]
    for containing in dict.fromkeys((tuple(beginnings), tuple(fewer))):
        lists = await household.lists(containing=containing)
        names = [list_called(list_name, lists)] if list_name else list(lists)
        near = [(name, item) for name in names for item in lists.get(name, [])]
        if texts := named(said, (item.text for _, item in near)):
            return [(name, item) for name, item in near if item.text in texts]
    return []


def the_list(name: str, context: TurnContext) -> str:
    if name in (USUAL_LIST, "to-do"):
        return context.wording(f"the {name} list")
    return context.wording("the {name} list", name=spoken_name(name))
