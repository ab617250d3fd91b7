"""The list and the items in a request."""

import re
from dataclasses import replace

from agent.lang.english.requests.catch import Catch
from agent.lang.english.requests.free_text import (
    Refused,
    is_staples,
    items,
    list_name,
    sought_items,
    without_determiners,
)
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import joined
from agent.lang.requests.lists import ListRequest


def list_slots(found: ListRequest, catch: Catch) -> ListRequest:
    words, fixed = catch.free.get("list", []), joined(catch.fixed)
    named = re.search("shopping|grocer(y|ies)|todo", fixed)
    name = found.list or list_name(named[0] if named else without_determiners(words), catch.said)
    is_own = any(word.text in ("my", "our") for word in words) or " my list" in f" {fixed}"
    is_common = name in ("", "shopping", "to-do") or name in the("common_lists")
    if not (is_own or is_common or found.action == "add_items"):
        found = replace(found, needs=found.needs or "list", is_plain=False)  # "the bestseller list"
    if any(word.text in ("a", "an") for word in words):
        raise Refused
    wanted = catch.free.get("items", [])
    if catch.metadata.get("staples") and not is_staples(wanted):
        raise Refused
    if catch.metadata.get("terse"):
        if catch.is_question or any(word.text in the("not_in_names") - {"and"} for word in wanted):
            raise Refused
        if wanted[0].text in the("request_openers") | {"go", "get", "order"} and name != "to-do":
            raise Refused
        if wanted[0].text in ("read", "check", "show", "tell", "give"):
            raise Refused
        found = replace(found, is_plain=False)
    sought = sought_items(catch.free["sought"], catch.said, name) if "sought" in catch.free else ()
    if "other" in catch.free:
        found = replace(found, other_list=list_name(without_determiners(catch.free["other"]), catch.said))
    if "new" in catch.free:
        found = replace(found, instead=items(catch.free["new"], catch.said, name))
    return replace(found, list=name, items=items(wanted, catch.said, name) if wanted else (), sought=sought)
