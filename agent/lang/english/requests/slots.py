"""Makes a request of what a template caught, or refuses it: free text can catch anything."""

import re
from dataclasses import replace

from agent.lang.english.requests.catch import Catch, day_of
from agent.lang.english.requests.free_text import (
    Refused,
    fact,
    is_staples,
    items,
    list_name,
    message,
    plain_name,
    without_determiners,
)
from agent.lang.english.requests.timer_slots import new_timer, running_timer
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import as_said, joined
from agent.lang.request import Match

MAX_ROOM_WORDS = 3

_PLAIN = re.compile(r"\b(timers?|alarms?|reminders?|list|announce\w*|broadcast|intercom)\b")
_NAMES_A_PLACE = re.compile(r"(in|on|at|to the) |things? ")


def requests(catch: Catch) -> list[Match]:
    """None if it is refused. Several where only the household's rooms can tell where a name ends."""
    needs = catch.metadata.get("needs")
    is_plain = not needs and bool(_PLAIN.search(joined(catch.fixed)))
    found = replace(Match(catch.action, is_plain, needs), **catch.slots)
    if catch.metadata.get("asked") and not catch.is_question:
        return []
    try:
        if found.action == "announce":
            return _announcements(found, catch)
        return [_FILLERS.get(found.action, lambda found, _: found)(found, catch)]
    except Refused:
        return []


def _date(found: Match, catch: Catch) -> Match:
    day = day_of(catch.fixed)
    if day and (day.ahead is None or (found.action == "time" and day.ahead)):
        raise Refused
    return replace(found, day=day if day and day.ahead else None)


def _list(found: Match, catch: Catch) -> Match:
    words, fixed = catch.free.get("list", []), joined(catch.fixed)
    named = re.search("shopping|grocer(y|ies)|todo", fixed)
    name = found.list or list_name(named[0] if named else without_determiners(words), catch.said)
    is_own = any(word.text in ("my", "our") for word in words) or " my list" in f" {fixed}"
    is_common = name in ("", "shopping", "to-do") or name in the("common_lists")
    if not (is_own or is_common or found.action == "add_items"):
        found = replace(found, needs=found.needs or "list", is_plain=False)  # "the bestseller list"
    if words and words[0].text in ("a", "an"):
        raise Refused
    wanted = catch.free.get("items", [])
    if catch.metadata.get("staples") and not is_staples(wanted):
        raise Refused
    if catch.metadata.get("terse"):
        if catch.is_question or any(word.text in the("not_in_names") - {"and"} for word in wanted):
            raise Refused
        found = replace(found, is_plain=False)
    sought = items(catch.free["sought"], catch.said, name)[0] if "sought" in catch.free else ""
    return replace(found, list=name, items=items(wanted, catch.said, name) if wanted else (), sought=sought)


def _memory(found: Match, catch: Catch) -> Match:
    words = catch.free.get("fact") or catch.free.get("text")
    if not words:
        return found
    if found.action == "remember":
        if catch.is_question:
            raise Refused
        return replace(found, text=fact(words, catch.said, is_announced="text" in catch.free))
    if "fact" in catch.free:
        fact(words, catch.said, is_announced=False)
    if joined(words) in the("pronouns") or any(word.opens_clause for word in words[1:]):
        raise Refused
    return replace(found, text=as_said(words, catch.said))


def _announcements(found: Match, catch: Catch) -> list[Match]:
    if found.all:
        words = catch.free["message"]
        if catch.fixed[0].text in ("call", "ask"):  # "Call everyone to dinner."
            summons = "come to " * (catch.fixed[0].text == "call")
            return [replace(found, text=summons + message(words, catch.said))]
        if _NAMES_A_PLACE.match(joined(words)) or (
            catch.fixed[-1].text == "intercom" and words[0].text == "the" and len(catch.fixed) == 1
        ):
            raise Refused
        return [replace(found, text=message(words, catch.said))]
    if "room" in catch.free:
        splits = [(without_determiners(catch.free["room"]), catch.free["message"])]
    else:
        words = without_determiners(catch.free["room_and_message"], keep=("me", "us"))
        splits = [(words[:end], words[end:]) for end in range(MAX_ROOM_WORDS, 0, -1) if words[end:]]
    readings = []
    for room, words in splits:
        try:
            name, text = plain_name(room, catch.said).lower(), message(words, catch.said)
        except Refused:
            continue
        is_common = joined(room).replace("'", "") in the("common_rooms")
        if words[0].text in the("people_of_rooms") and not words[0].opens_clause:
            continue
        if catch.fixed[0].text == "call" and words[0].text != "and":
            continue  # "Call the office tomorrow" wants a telephone.
        readings.append(replace(found, room=name, text=text, needs=None if is_common else "room"))
    return readings


_FILLERS = {
    **dict.fromkeys(("time", "date"), _date),
    **dict.fromkeys(("set_timer", "set_alarm", "set_reminder", "snooze"), new_timer),
    **dict.fromkeys(("check_timers", "cancel_timer", "change_timer"), running_timer),
    **dict.fromkeys(("add_items", "read_list", "remove_items", "tick_items", "clear_list"), _list),
    **dict.fromkeys(("remember", "forget", "memories"), _memory),
}
