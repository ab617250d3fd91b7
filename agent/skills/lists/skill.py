"""Which words are about lists, and what is done for each."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

from agent.lang.english.requests.bare_items import ADDS, LACKS, bare_items
from agent.lang.english.requests.loose_lists import chosen_list, list_request, move_of, named_items
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import joined
from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.lists import ListRequest
from agent.meaning.classifier import TALK, Meaning
from agent.skills.arguments import TEXT, action_of, one_of, text_of
from agent.skills.household import Household
from agent.skills.lists import actions
from agent.skills.lists.finding import USUAL_LIST, items_called, list_called
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext

_ACTIONS = {
    "add_items": actions.add_items,
    "read_list": actions.read_list,
    **dict.fromkeys(("remove_items", "tick_items", "untick_items", "remove_ticked"), actions.remove_items),
    "replace_items": actions.replace_items,
    "clear_list": actions.clear_list,
    "new_list": actions.new_list,
    "name_lists": actions.name_lists,
}
_FOR_MODEL = {
    one.partition("_")[0]: one
    for one in ("add_items", "read_list", "remove_items", "tick_items", "clear_list")
}
_REFERS = re.compile(r"(?i)\b(it|that|them|those|(first|second|third|last) (one|item))\b")
_ADDS_MORE = re.compile(r"(?i)\W*(?:oh,? )?(?:and|also|plus)\b(.*?)(?:,? (?:too|as well))?\W*")
_READS_IT = re.compile(r"what (else )?is (left )?on (it|there)( now)?|read (me )?it( out| back)?( to me)?")
# For this long, "add a dragon" is about what the model has said.
_TALK_GOES_ON = timedelta(minutes=5)


def _list(arguments: Arguments, _: TurnContext) -> ListRequest:
    given = arguments.get("items") or []
    parts = given if isinstance(given, list) else [given]
    if len(parts) == 1:  # Several in one text. The comma of "1,5 litres" parts nothing.
        parts = re.split(r",(?!\d)", str(parts[0]))
    items = tuple(text for part in parts if (text := str(part).strip()))
    name = re.sub(r"^(my|the|our)\b\s*|[\s_-]*list$", "", text_of(arguments, "list").lower())
    name = {"grocery": "shopping", "groceries": "shopping", "todo": "to-do", "to do": "to-do"}.get(name, name)
    request = ListRequest(action_of(arguments, _FOR_MODEL), list=name, items=items)
    if request.action.endswith("_items") and not items:
        raise ToolError("I didn't catch which items. Please say it again.")
    return request


class ListsSkill(Skill[ListRequest]):
    name, request_type = "lists", ListRequest
    ability, may_be_vetoed = "keep lists", True
    tool = SkillTool(
        "list",
        "Shopping and to-do lists",
        _list,
        {"action": one_of(_FOR_MODEL), "items": {"type": "array", "items": TEXT}, "list": TEXT},
    )

    async def follow(
        self, last: Exchange[ListRequest], household: Household, context: TurnContext
    ) -> ListRequest | None:
        said, awaits = context.request, last.outcome.awaits
        if awaits and awaits.action == "clear_list" and not awaits.confirmed and (name := chosen_list(said)):
            return await self.resolve(replace(awaits, list=name, needs="list"), last, household, context)
        is_offer = bool(awaits and awaits.action == "add_items" and awaits.confirmed)
        if awaits and is_offer and re.search(r"(?i)\blist\W*$", said) and (name := chosen_list(said)):
            return replace(awaits, list=name, is_doubtful=False)
        if not is_offer and (more := bare_items(said, ADDS, last.request.list)):
            return ListRequest("add_items", list=last.request.list, items=more)
        if _READS_IT.fullmatch(joined(core_of(said))):
            return ListRequest("read_list", list=last.request.other_list or last.request.list)
        if move := move_of(said, last.request):
            return move if move.items else None
        # "Take it off." A bare "cancel that" or "put that back" is for undoing.
        is_reference = _REFERS.search(said) and re.search(r"(?i)\b(off|remove|add|list)\b", said)
        found = list_request(said, "", last.request) if is_reference else None
        is_whole = found and (
            found.nth is not None
            or (found.items and set(found.items) <= {*last.request.items, *last.request.sought})
        )
        return found if is_whole and not re.search(r"(?i)\b(turn|switch)", said) else None

    async def take_answer(self, last: Exchange[ListRequest], context: TurnContext) -> ListRequest | None:
        said, awaits = context.request, last.outcome.awaits
        if not awaits and last.request.action == "add_items" and (more := _ADDS_MORE.fullmatch(said)):
            said, awaits = more[1], last.request
        if not awaits or awaits.confirmed or awaits.action == "clear_list":
            return None
        if awaits.action == "new_list":
            return replace(awaits, list=name) if (name := chosen_list(said)) else None
        return replace(awaits, items=items) if (items := named_items(said, awaits.list)) else None

    async def resolve(
        self, request: ListRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ListRequest | None:
        if last and isinstance(last.request, ListRequest) and not last.outcome.sentence:
            request = replace(request, list=request.list or last.request.list)  # in the same sentence
        if request.needs == "list":
            names = await household.list_names()
            return request if list_called(request.list, names) in names else None
        for item in request.items if request.needs else ():
            if not await items_called(item, request.list, household):
                return None
        return request

    async def resemble(
        self, meaning: Meaning, household: Household, context: TurnContext
    ) -> ListRequest | None:
        """The encoder goes by the item, and takes "Add jam" for music and "Add sunscreen" for the weather."""
        said, last = context.request, context.delivery.last_reply
        is_in_talk = last and last.skill == TALK and context.delivery.began_at - last.at < _TALK_GOES_ON
        found = bare_items(said, LACKS) or (() if is_in_talk else bare_items(said, ADDS))
        if not found or context.is_guest:
            return None
        return ListRequest("add_items", list=USUAL_LIST, items=found, is_doubtful=True)

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> ListRequest | None:
        before = last.request if last and isinstance(last.request, ListRequest) else None
        found = list_request(context.request, intent, before)
        return found and await self.resolve(found, last, household, context)

    async def perform(
        self, request: ListRequest, household: Household, context: TurnContext
    ) -> Outcome[ListRequest]:
        return await _ACTIONS[request.action](household, request, context)
