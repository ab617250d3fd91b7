"""Adds to a list, reads it, ticks items off and removes them."""

from dataclasses import replace

from agent.lang.english.wording import sentence, spoken_name
from agent.lang.errors import ToolError
from agent.lang.likeness import covers
from agent.lang.request import Outcome
from agent.lang.requests.lists import ListRequest
from agent.skills.household import Household
from agent.skills.lists.finding import items_called, list_called, the_list
from agent.tools.tool import TurnContext
from roomtone.household import ListItem

MOST_READ_OUT = 25
_TICKED = {"tick_items": "Ticked {items} off {list}.", "untick_items": "Put {items} back on {list}."}


async def add_items(household: Household, request: ListRequest, context: TurnContext) -> Outcome[ListRequest]:
    say, name = context.wording, list_called(request.list, await household.list_names())
    if not request.items:
        return Outcome(f"What should I put on {the_list(name, context)}?", awaits=replace(request, list=name))
    if request.is_doubtful and not request.confirmed:
        question = f"Shall I put {say.series(request.items)} on {the_list(name, context)}?"
        return Outcome(question, awaits=replace(request, confirmed=True))
    added: list[str] = []
    for text in request.items:
        try:
            await household.add_item(name, text)
        except ToolError as error:
            part = f"I added {say.series(added)}, but not {text}. " if added else ""
            raise ToolError(f"{part}{error}") from error
        added.append(text)
    items = say.turned_round(say.series(added))
    said = say("Added {items} to {list}.", items=items, list=the_list(name, context))
    if request.other_list:
        also = replace(request, list=request.other_list, other_list="")
        said += f" {(await add_items(household, also, context)).sentence}"
    return Outcome(said)


async def replace_items(
    household: Household, request: ListRequest, context: TurnContext
) -> Outcome[ListRequest]:
    """Or moves them to another list. It adds first, so that a full list loses nothing."""
    found, troubles = await _meant(household, request, context)
    if troubles:
        raise ToolError(" ".join(troubles))
    texts = request.instead or tuple(item.text for _, item in found)
    name = list_called(request.other_list or found[0][0], await household.list_names())
    if not request.instead and name == found[0][0]:
        raise ToolError(f"That's on {the_list(name, context)} already.")
    added = await add_items(household, ListRequest("add_items", list=name, items=texts), context)
    for old, item in found:
        await household.remove_item(old, item.id)
    gone = _some([item.text for _, item in found], context)
    return Outcome(f"Removed {gone} from {the_list(found[0][0], context)}. {added.sentence}")


async def new_list(household: Household, request: ListRequest, context: TurnContext) -> Outcome[ListRequest]:
    """A list begins with its first item."""
    if not request.list:
        return Outcome("What should I call it?", awaits=request)
    return await add_items(household, replace(request, action="add_items"), context)


async def name_lists(household: Household, _: ListRequest, context: TurnContext) -> Outcome[ListRequest]:
    say, names = context.wording, [spoken_name(name) for name in await household.list_names()]
    return Outcome(
        say("You have these lists: {names}.", names=say.series(names)) if names else "You have no lists."
    )


async def read_list(household: Household, request: ListRequest, context: TurnContext) -> Outcome[ListRequest]:
    say, names = context.wording, await household.list_names()
    name = list_called(request.list, names)
    called = the_list(name, context)
    if request.sought:
        return Outcome(await _whether_on(name, request.sought, household, context))
    if names and not request.list and name not in names:
        return await name_lists(household, request, context)
    texts = [item.text for item in await household.items(name) if not item.done] if name in names else []
    if not texts:
        state = "everything on {list} is ticked off" if name in names else "{list} is empty"
        return Outcome(sentence(say(state, list=called)))
    if len(texts) > MOST_READ_OUT:
        texts[MOST_READ_OUT:] = [say("{count} more on the page", count=len(texts) - MOST_READ_OUT)]
    return Outcome(sentence(say("on {list}: {items}", list=called, items=say.series(texts))))


async def _whether_on(name: str, sought: tuple[str, ...], household: Household, context: TurnContext) -> str:
    say, called = context.wording, the_list(name, context)
    found = {
        one: [item.text for _, item in await items_called(one, name, household) if not item.done]
        for one in sought
    }
    there = say.series(list(dict.fromkeys(text for texts in found.values() for text in texts)))
    missing = say.series([one for one in sought if not found[one]], "or")
    if there and missing:
        return sentence(f"{called} has {there}, but not {missing}")
    return f"Yes, {called} has {there}." if there else f"No, I can't find {missing} on {called}."


async def clear_list(
    household: Household, request: ListRequest, context: TurnContext
) -> Outcome[ListRequest]:
    say, names = context.wording, await household.list_names()
    if not request.list and len(names) > 1:
        return Outcome(
            f"Which list: {say.series([spoken_name(one) for one in names], 'or')}?", awaits=request
        )
    name = list_called(request.list, names)
    if name not in names:
        return Outcome(sentence(f"{the_list(name, context)} is already empty"))
    if request.is_doubtful and not request.confirmed:
        question = f"Shall I clear {the_list(name, context)}?"
        return Outcome(question, awaits=replace(request, list=name, confirmed=True))
    count = len(await household.items(name))
    await household.clear_list(name)
    return Outcome(f"Cleared {say.counted(count, 'item')} from {the_list(name, context)}.")


async def remove_items(
    household: Household, request: ListRequest, context: TurnContext
) -> Outcome[ListRequest]:
    """Or ticks or unticks them."""
    say, ticks = context.wording, request.action in _TICKED
    if request.action != "remove_ticked" and not request.items and request.nth is None:
        return Outcome("Which item?", awaits=request)
    if request.keeps:
        request = replace(request, list=list_called(request.list, await household.list_names()))
    found, troubles = await _meant(household, request, context)
    done: dict[str, list[str]] = {}
    for name, item in found:
        try:
            await (
                household.change_item(name, item.id, done=request.action == "tick_items")
                if ticks
                else household.remove_item(name, item.id)
            )
        except ToolError as error:
            troubles.append(str(error))
            break
        done.setdefault(name, []).append(item.text)
    if not done:
        raise ToolError(" ".join(troubles))
    form = _TICKED.get(request.action, "Removed {items} from {list}.")
    said = [
        say(form, items=_some(texts, context), list=the_list(name, context)) for name, texts in done.items()
    ]
    return Outcome(" ".join(said + troubles))


def _some(texts: list[str], context: TurnContext) -> str:
    return context.wording.series(texts) if len(texts) <= MOST_READ_OUT else f"{len(texts)} items"


async def _meant(
    household: Household, request: ListRequest, context: TurnContext
) -> tuple[list[tuple[str, ListItem]], list[str]]:
    """The items with their lists, and a sentence for each that could not be settled."""
    say, name = context.wording, list_called(request.list, await household.list_names())
    if not request.items:
        items = [item for item in await household.items(name) if item.done == (request.nth is None)]
        items = items if request.nth is None else items[request.nth :][:1]
        none = "Nothing is ticked off on" if request.nth is None else "There's no such item on"
        return [(name, item) for item in items], [] if items else [f"{none} {the_list(name, context)}."]
    whole = " and ".join(request.items)  # "Salt and pepper" may have been typed as one item.
    as_one = await items_called(whole, request.list, household) if request.items[1:] else []
    meant, troubles = [], []
    for said in [whole] if any(covers(whole, item.text) for _, item in as_one) else request.items:
        found = await items_called(said, request.list, household)
        if not found:
            where = the_list(name, context) if request.list else say("any list")
            troubles.append(say("I can't find {item} on {list}.", item=said, list=where))
        elif len(found) > 1:
            choices = say.series(
                [f"{item.text} on {the_list(one, context)}" for one, item in found[:3]], "or"
            )
            troubles.append(f"That could be {choices}. Ask again for the one you mean.")
        elif found[0] not in meant:
            meant += found
    if request.keeps:  # If one to keep was not found, nothing goes.
        others = [(name, item) for item in await household.items(name) if (name, item) not in meant]
        return ([], troubles) if troubles else (others, [] if others else ["There's nothing else on it."])
    return meant, troubles
