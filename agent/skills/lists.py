"""The household's lists."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from agent.lang.english.requests.list_answers import chosen_list
from agent.lang.english.wording import counted, sentence, series, spoken_name, turned_round
from agent.lang.errors import ToolError
from agent.lang.likeness import covers, named
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.lists import ListRequest
from agent.skills.arguments import TEXT, action_of, one_of, text_of
from agent.skills.household import Household
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext
from roomtone.household import ListItem

USUAL_LIST = "shopping"
MOST_READ_OUT = 25

Lists = dict[str, list[ListItem]]


def list_called(said: str, lists: Lists) -> str:
    """ "The list" is the only one that there is, or else the shopping list."""
    if not said:
        return next(iter(lists)) if len(lists) == 1 else USUAL_LIST
    same = [name for name in named(said, lists) if covers(said, name) or not covers(name, said)]
    if said == USUAL_LIST and not same:
        same = [name for name in lists if name in ("grocery", "groceries")]
    return min(same, default=said)


def items_called(said: str, list_name: str, lists: Lists) -> list[tuple[str, ListItem]]:
    """With no list named, every list is searched."""
    names = [list_called(list_name, lists)] if list_name else list(lists)
    everything = [(name, item) for name in names for item in lists.get(name, [])]
    texts = named(said, (item.text for _, item in everything))
    return [(name, item) for name, item in everything if item.text in texts]


async def add_items(
    household: Household, request: ListRequest, _context: TurnContext
) -> Outcome[ListRequest]:
    lists = await household.lists()
    name = list_called(request.list, lists)
    added: list[str] = []
    for text in request.items:
        try:
            await household.add_item(name, text)
        except ToolError as error:
            raise ToolError(
                f"I added {series(added)}, but not {text}. {error}" if added else str(error)
            ) from error
        added.append(text)
    return Outcome(f"Added {turned_round(series(added))} to {the_list(name)}.")


async def read_list(
    household: Household, request: ListRequest, _context: TurnContext
) -> Outcome[ListRequest]:
    lists = await household.lists()
    name = list_called(request.list, lists)
    if request.sought:
        found = [item.text for _, item in items_called(request.sought, name, lists) if not item.done]
        has = f"Yes, {the_list(name)} has {series(found)}."
        return Outcome(has if found else f"No, I can't find {request.sought} on {the_list(name)}.")
    if lists and not request.list and name not in lists:
        return Outcome(f"You have these lists: {series([spoken_name(one) for one in lists])}.")
    texts = [item.text for item in lists.get(name, []) if not item.done]
    if not texts:
        state = (
            f"everything on {the_list(name)} is ticked off" if name in lists else f"{the_list(name)} is empty"
        )
        return Outcome(sentence(state))
    if len(texts) > MOST_READ_OUT:
        texts[MOST_READ_OUT:] = [f"{len(texts) - MOST_READ_OUT} more on the page"]
    return Outcome(sentence(f"on {the_list(name)}: {series(texts)}"))


async def remove_items(
    household: Household, request: ListRequest, _context: TurnContext
) -> Outcome[ListRequest]:
    return await _with_each(household, request, household.remove_item, "Removed {} from {}.")


async def tick_items(
    household: Household, request: ListRequest, _context: TurnContext
) -> Outcome[ListRequest]:
    def tick(name: str, item_id: str) -> Awaitable[object]:
        return household.change_item(name, item_id, done=True)

    return await _with_each(household, request, tick, "Ticked {} off {}.")


async def clear_list(
    household: Household, request: ListRequest, _context: TurnContext
) -> Outcome[ListRequest]:
    lists = await household.lists()
    if not request.list and len(lists) > 1:
        return Outcome(f"Which list: {series([spoken_name(one) for one in lists], 'or')}?", awaits=request)
    name = list_called(request.list, lists)
    if name not in lists:
        return Outcome(sentence(f"{the_list(name)} is already empty"))
    await household.clear_list(name)
    return Outcome(f"Cleared {counted(len(lists[name]), 'item')} from {the_list(name)}.")


async def _with_each(
    household: Household,
    request: ListRequest,
    change: Callable[[str, str], Awaitable[object]],
    confirmation: str,
) -> Outcome[ListRequest]:
    lists = await household.lists()
    whole = " and ".join(request.items)  # "Salt and pepper" may have been typed as one item.
    is_one = any(covers(whole, item.text) for _, item in items_called(whole, request.list, lists))
    done: dict[str, list[str]] = {}
    troubles = []
    for said in [whole] if is_one else request.items:
        found = items_called(said, request.list, lists)
        if not found:
            where = the_list(list_called(request.list, lists)) if request.list else "any list"
            troubles.append(f"I can't find {said} on {where}.")
        elif len(found) > 1:
            choices = series([f"{item.text} on {the_list(name)}" for name, item in found[:3]], "or")
            troubles.append(f"That could be {choices}. Ask again for the one you mean.")
        else:
            ((name, item),) = found
            try:
                await change(name, item.id)
            except ToolError as error:
                troubles.append(str(error))
                break
            done.setdefault(name, []).append(item.text)
    if not done:
        raise ToolError(" ".join(troubles))
    confirmations = [confirmation.format(series(texts), the_list(name)) for name, texts in done.items()]
    return Outcome(" ".join(confirmations + troubles))


def the_list(name: str) -> str:
    return f"the {spoken_name(name)} list"


_ACTIONS = {
    "add_items": add_items,
    "read_list": read_list,
    "remove_items": remove_items,
    "tick_items": tick_items,
    "clear_list": clear_list,
}
_LIST = {action.partition("_")[0]: action for action in _ACTIONS}


def _list(arguments: Arguments, _: TurnContext) -> ListRequest:
    given = arguments.get("items") or []
    parts = given if isinstance(given, list) else [given]
    if len(parts) == 1:  # Several in one text. The comma of "1,5 litres" parts nothing.
        parts = re.split(r",(?!\d)", str(parts[0]))
    items = tuple(text for part in parts if (text := str(part).strip()))
    name = re.sub(r"^(my|the|our)\b\s*|[\s_-]*list$", "", text_of(arguments, "list").lower())
    name = {"grocery": "shopping", "groceries": "shopping", "todo": "to-do", "to do": "to-do"}.get(name, name)
    request = ListRequest(action_of(arguments, _LIST), list=name, items=items)
    if request.action.endswith("_items") and not items:
        raise ToolError("I didn't catch which items. Please say it again.")
    return request


class ListsSkill(Skill[ListRequest]):
    name, request_type = "lists", ListRequest
    tool = SkillTool(
        "list",
        "Shopping and to-do lists",
        _list,
        {"action": one_of(_LIST), "items": {"type": "array", "items": TEXT}, "list": TEXT},
    )

    async def follow(
        self, last: Exchange[ListRequest], household: Household, context: TurnContext
    ) -> ListRequest | None:
        if not (last.outcome.awaits and (name := chosen_list(context.request))):
            return None
        return await self.resolve(
            replace(last.outcome.awaits, list=name, needs="list"), last, household, context
        )

    async def resolve(
        self, request: ListRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ListRequest | None:
        if not request.needs:
            return request
        lists = await household.lists()
        if request.needs == "list":
            return request if list_called(request.list, lists) in lists else None
        return request if all(items_called(item, request.list, lists) for item in request.items) else None

    async def perform(
        self, request: ListRequest, household: Household, context: TurnContext
    ) -> Outcome[ListRequest]:
        return await _ACTIONS[request.action](household, request, context)
