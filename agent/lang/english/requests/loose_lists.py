"""Reads a request about a list that no template fits, once the encoder has taken it for one."""

import re
from contextlib import suppress
from dataclasses import replace

from agent.lang.english.requests.cues import Cue, cue_in, is_only_mentioned, only_talks, trimmed, without
from agent.lang.english.requests.free_text import (
    Refused,
    is_staples,
    items,
    list_name,
    sought_items,
    without_determiners,
)
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, joined, phrase
from agent.lang.requests.lists import ListRequest

_LIST = phrase("lists?")
_VERB = phrase(
    r"(?P<tick_items>(?:cross|tick|check|mark(?! down)|strike)(?= (?:.* )?(?:off|out|done|complete)\b))"
    r"|(?P<remove_items>remove|delete|erase|clear|wipe|empty|nix|scratch|drop|trash|discard|cancel|abolish|eliminate"
    r"|get rid of|throw (?:out|away)|take(?= (?:.* )?(?:off?|from|away|out)\b)|(?:do not|no longer) need)"
    r"|(?P<add_items>add|put(?! together)|place|include|write|insert|append|jot|note|enter|mark(?= down)"
    r"|stick|throw|toss|pop"
    r"|update|list(?= (?:it|that)))"
    r"|(?P<create>create|put together|make(?! sure)|start|generate|begin|build|prepare|set up"
    r"|open(?= (?:up )?a new)|new|fresh)"
)
_PASSIVE = phrase(
    r"(?:(?:needs?|has|have|should|must|can|could|to) )*(?:be |get )?"
    r"(?:(?P<add_items>added|put|placed|included|written|go(?= (?:on|in|to)\b))"
    r"|(?P<remove_items>removed|deleted|erased|taken)|(?P<tick_items>crossed))"
)
_WANTS = phrase(
    r"(?:i|we) (?:need|want|would like)(?! to| you| for| my| the| a list)|make sure(?: that)?|(?:should"
    r"|must) (?:have|include)"
)
_ASKS = re.compile(
    r"(?:is|are|do|does|did|have|has|what|which|how|when|check|see|tell|let me know|read|show"
    r"|repeat|recite|count|iterate|(?:lets )?(?:go|run|(?:walk|take) me) (?:through|over))\b"
)
# After these, a verb asks for nothing: "what did I put", "the trash".
_BEFORE_NO_COMMAND = re.compile(r"(?:^| )(?:(?:what|did|have) (?:i|we)|the|my|out of|low on)$")
_UNLESS = phrase(r"if (?:not|(?:it is|they are|i have) not)|unless")
_AS_WELL_AS = phrase(r"^(?:oh )?(?:as well as|along with|together with|and(?: also)?)")
_IT = "(?:it|that|them|those)"
_MOVES = phrase(rf"move {_IT} to|(?:put|add) {_IT} (?:on|to)(?=.* instead$)|and (?:put|add) {_IT} (?:on|to)")
_TAKES_IT = re.compile(rf"(?:take|remove) {_IT}\b")
_SAME_LIST = phrase(r"(?<=. )(?:(?:on|to) (?:the|my) list|on there)$")
# What an "it" later in the sentence stands for.
_EARLIER = phrase(
    r"(?:out of|low on|remind me to|(?:need|have|want) to(?: (?:buy|get|order))?|need|finished"
    r"|done with|bought|got|(?:do not have|have no)(?: any)?(?: more)?"
    r"|(?:do|did) (?:i|we) (?:have|add|put)|^(?:is|are)(?: there)?)"
)
_SOUGHT = phrase(
    r"^(?:is|are)(?: there)?|(?:do|did|have) (?:i|we) (?:already |forget to |remember to )?(?:have|add"
    r"|added|put|got|write|include|list)"
    r"|(?:if|whether)(?: (?:i|we) (?:have|put|added)| there (?:is|are))?|(?:have|include|contain)(?= (?!on))"
)
_ENDS_ITEMS = phrase(
    r"(?:is |are )?(?:already |still |listed |written |included |currently )*(?:(?:on|in) it|on|in|so"
    r"|because|cause|and (?:put|add)|will you|can you|could you|please|put|add|added|right now)"
    r"|(?:is|are) (?:listed|written|included|there)"
)
_NOTHING_NAMED = re.compile(
    r"(?:(?:an?|the|this|that|these|those|some|any|new|extra|another|1|more|my|out|following|all) )*"
    r"(?:items?|things?|something|anything|entry|entries|tasks?|stuff|event|it|that|this|them|these|those|1)?"
)
_ALL = re.compile(
    r"(?:out |off )?(?:everything|the (?:contents|items|lot)|it all|all"
    r"|(?:all|every)(?: of)?(?: the| my| single)? (?:item|thing|entry|entries|task|chore|stuff|content)s?)"
    r"(?: that (?:is|are)| i have)?|out|off|"
)
# After "list", these mean a part of it.
_A_PART = re.compile(r"(?:item|entry)\b|(?:items|entries) .|.*\b(?:except|but|apart|other than|besides)\b")
_AN_ITEM = re.compile(r"(?:\w+ ){1,3}(?:item|entry)(?: \d+)?")
_TO_BUY = re.compile(r"what .*\b(?:i|we) .*\b(?:buy|shopping|shops?|groceries|store|supermarket)\b")
_TO_DO = re.compile(r".*\b(?:to do|tasks|chores|get done)\b")
_PLACES = {"first": 0, "1st": 0, "top": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}
_JOINS = frozenset(
    ["to", "on", "in", "from", "off", "of", "out", "down", "away", "with", "for", "and", "so", "back", "also"]
)


def list_request(said: str, intent: str, last: ListRequest | None) -> ListRequest | None:
    """`last` is the request before, whose list and items it may refer to."""
    words = core_of(said)
    if only_talks(words):
        return None
    noun = cue_in(words[1:] if words[1:] and words[0].text == "list" else words, _LIST)
    if noun and joined(noun.before[-2:]) in ("from a", "in a"):
        return None  # Any list at all, as in programming.
    try:
        name, before, after = _named(noun, said) if noun else (last.list if last else "", words, [])
        found = _read(before, after, said, ListRequest("", list=name), intent, last)
    except Refused:
        return None
    if found and noun and noun.words[0].text == "lists" and found.action == "read_list" and not name:
        return None if re.match("are (?!there)|do ", joined(words)) else ListRequest("name_lists")
    is_own = re.search(r"\b(my|our|i|we)\b", joined(words)) or name in the("common_lists") | {"", "to-do"}
    if found and found.action == "read_list" and (not is_own or re.search(r"\b(your|best)\b", joined(words))):
        found = replace(found, needs="list")  # "The wine list" may be a restaurant's.
    is_about_last = last and found and found.action in ("add_items", "remove_items", "tick_items")
    if not (noun or is_about_last):
        return found and _with_no_list_named(found, joined(words))
    if not found or found.action != "clear_list":
        return found
    if _is_narrowed(after, is_named=bool(name)):
        return replace(found, action="remove_items")
    others = without(before + after, _VERB)  # "I might delete the list", "I don't need the list read out".
    return replace(found, is_doubtful=any(word.text not in the("around_clearing") for word in others))


def _with_no_list_named(found: ListRequest, text: str) -> ListRequest | None:
    if found.action == "read_list":
        name = "shopping" if _TO_BUY.match(text) else "to-do" if _TO_DO.match(text) else ""
        return ListRequest("read_list", list=name) if name else None
    # It is asked which, since "the last item" could be any list's.
    is_about_an_item = found.action in ("add_items", "remove_items") and _AN_ITEM.fullmatch(text)
    return ListRequest(found.action) if is_about_an_item else None


def _is_narrowed(after: list[Word], *, is_named: bool) -> bool:
    """Whether the words after "list" may mean less than all of it, or another list than the usual one."""
    return bool(_A_PART.match(joined(after))) or (
        not is_named and any(_may_name(word) and not _VERB.fullmatch(word.text) for word in after)
    )


def move_of(said: str, last: ListRequest) -> ListRequest | None:
    """ "Move it to the market list". It has no items if the sentence names its own."""
    words = core_of(said)
    if not ((cue := cue_in(words, _MOVES)) and (noun := cue_in(cue.after, _LIST))):
        return None
    is_referred = not cue.before or _TAKES_IT.match(joined(cue.before))
    with suppress(Refused):
        other = list_name(without_determiners(noun.before), said)
        named = last.items if is_referred and other else ()
        return ListRequest("replace_items", list=last.list, items=named, other_list=other)
    return None


def named_items(said: str, name: str) -> tuple[str, ...]:
    """The answer to "What should I add?", if that is what it is."""
    words = core_of(said)
    is_sentence = any(word.text in the("not_in_names") - {"a", "an", "the", "and", "of"} for word in words)
    if not words or is_sentence or joined(words) in the("openings") | the("closings"):
        return ()
    with suppress(Refused):
        return items(words, said, name)
    return ()


def chosen_list(said: str) -> str:
    """The answer to "Which list?". Empty if this is none."""
    words = without_determiners(without(core_of(said), phrase("^call it|(?<=.. )(?:1|list)$")))
    with suppress(Refused):
        return "to-do" if joined(words) == "to do" else list_name(words, said)
    return ""


def _named(noun: Cue, said: str) -> tuple[str, list[Word], list[Word]]:
    """The list's name, and the words on either side."""
    before, after, start = noun.before, noun.after, len(noun.before)
    while start and len(before) - start < 3 and _may_name(before[start - 1]):
        start -= 1
    name, before = before[start:], before[:start]
    while before and before[-1].text in the("determiners") - {"of", "me", "up"} | {
        "whole",
        "entire",
        "complete",
    }:
        before = (
            before[:-1] if before[-1].text != "new" or _has_verb(before[:-1]) else [*before[:-1], before[-1]]
        )
        if before and before[-1].text == "new" and not _has_verb(before[:-1]):
            break
    if todo := cue_in(
        after[:6],
        phrase(r"^(?:of \w+ |of |things |tasks )?(?:to do|todo)|^of (?:my )?(?:\w+ )?(?:tasks|chores)"),
    ):
        return "to-do", before, after[len(todo.words) :]
    if not name and after[1:] and after[0].text in ("for", "of", "called", "named"):
        rest = without_determiners(after[1:])
        end = next((at for at, word in enumerate(rest) if not _may_name(word) or at == 3), len(rest))
        name, after = rest[:end], rest[end:]
    elif not name and _VERB.fullmatch(joined(before[-1:])) and _is_a_name(after):
        name, after = after, []  # "Delete the list camping."
    return list_name(name, said), before, after


def _is_a_name(words: list[Word]) -> bool:
    return len(words) <= 3 and all(map(_may_name, words)) and not _A_PART.match(joined(words))


def _has_verb(words: list[Word]) -> bool:
    return bool(cue_in(words, _VERB))


def _may_name(word: Word) -> bool:
    others = the("not_in_names") | the("determiners") | the("about_lists")
    return word.value is None and word.text not in others and not _VERB.fullmatch(word.text)


def _read(
    before: list[Word],
    after: list[Word],
    said: str,
    found: ListRequest,
    intent: str,
    last: ListRequest | None,
) -> ListRequest | None:
    is_question = _ASKS.match(joined(before)) and not cue_in(before + after, _UNLESS)
    is_afterwards = is_question or (_ASKS.match(joined(before)) and cue_in(after, _UNLESS))
    verb = cue_in(after, _VERB) if is_afterwards else cue_in(before, _VERB) or cue_in(after, _VERB)
    if verb and verb.words[0].text == "update":  # "Update my list, delete the olives."
        verb = cue_in(after, _VERB) if _VERB.match(joined(trimmed(after, _JOINS))) else verb
    if verb and verb.words[0].text not in ("new", "fresh") and _BEFORE_NO_COMMAND.search(joined(verb.before)):
        is_question = is_question or verb.before[-1].text in ("i", "we")
        verb = None
    if verb and (verb.name != "add_items" or not is_question or intent == "lists.add"):
        is_before = verb.words[0] in before
        if is_only_mentioned(verb.before if is_before else []):
            return None
        condition = cue_in(verb.after, _UNLESS)
        wanted = trimmed(without(condition.before if condition else verb.after, _SAME_LIST), _JOINS)
        is_purpose = joined(after[:1]) == "to" and found.list != "to-do"
        if not wanted and is_before and verb.name == "add_items" and not is_purpose:
            wanted = _up_to_end(trimmed(after, _JOINS))  # "Update my list with shoes."
        if not (wanted or is_before) and verb.name == "remove_items":
            return replace(found, action=verb.name)  # "Find it on the list and remove" clears nothing.
        earlier = verb.before if is_before else before
        change = _change(replace(found, action=verb.name), wanted, earlier, said, last)
        if change.items and is_before and (more := _more_items(after)):
            change = replace(change, items=change.items + items(more, said, found.list))
        return change
    if not is_question and (passive := cue_in(before, _PASSIVE)) and passive.before:
        wish = cue_in(passive.before, phrase(f"{_WANTS.pattern}|to (?:get|have)"))
        return _change(
            replace(found, action=passive.name), wish.after if wish else passive.before, [], said, last
        )
    if (
        intent == "lists.add"
        and not is_question
        and (wish := cue_in(before, _WANTS) or cue_in(after, _WANTS))
    ):
        return _change(replace(found, action="add_items"), _up_to_end(wish.after), [], said, last)
    if intent != "lists.read" and not is_question:
        return None
    asked = cue_in(before, _SOUGHT) or cue_in(after, _SOUGHT)
    sought = _up_to_end(asked.after) if asked and not re.search(r"^how|\bwhat\b", joined(before)) else []
    with suppress(Refused):
        if not _NOTHING_NAMED.fullmatch(joined(sought)):
            found = replace(found, sought=sought_items(sought, said, found.list))
    return replace(found, action="read_list")


def _more_items(after: list[Word]) -> list[Word]:
    """ "Add figs to the list, as well as pears"."""
    cue = cue_in(after, _AS_WELL_AS)
    more = without_determiners(without(cue.after, phrase("^some|(?:too|as well)$"))) if cue else []
    others = the("request_openers") | the("afterthoughts") | the("openings") | the("last_words")
    is_a_name = is_staples(more) or (_is_a_name(more) and not any(word.text in others for word in more))
    return more if is_a_name else []


def _up_to_end(words: list[Word]) -> list[Word]:
    end = cue_in(words, _ENDS_ITEMS)
    words = end.before if end else words
    clause = next((at for at, word in enumerate(words) if at and word.opens_clause), len(words))
    return trimmed(words[:clause], _JOINS)


def _change(
    found: ListRequest, wanted: list[Word], earlier: list[Word], said: str, last: ListRequest | None
) -> ListRequest:
    text = joined(without(wanted, phrase("please")))
    if found.action == "create":
        return replace(found, action="new_list")
    if found.action == "remove_items":
        if re.search(
            r"\b(ticked|checked|crossed|completed|finished|done)\b.*\b(items|things|ones|tasks)"
            r"|everything.* (ticked|checked|done)",
            text,
        ):
            return replace(found, action="remove_ticked")
        if _ALL.fullmatch(text) and not (
            cue_in(earlier, _EARLIER)
            or (re.search(r"\b(an?|off|from)\b", said.lower().partition("list")[0]) and not text)
        ):
            return replace(found, action="clear_list")
    if (numbered := re.fullmatch(r"(?:the )?(?:item|entry)(?: number)? ([1-9]\d?)", text)) and (
        found.action != "add_items"
    ):
        return replace(found, nth=int(numbered[1]) - 1)
    if (place := re.fullmatch(r"(?:the )?(\w+) (?:item|thing|1|entry|task)", text)) and place[1] in _PLACES:
        return replace(found, nth=_PLACES[place[1]]) if found.action != "add_items" else found
    if not _NOTHING_NAMED.fullmatch(text):
        return replace(found, items=items(wanted, said, found.list))
    if (
        (cue := cue_in(earlier, _EARLIER))
        and (named := _up_to_end(cue.after))
        and not _NOTHING_NAMED.fullmatch(joined(named))
    ):
        return replace(found, items=items(named, said, found.list))
    if last and text in ("it", "that", "them", "those"):
        return replace(found, items=last.items or last.sought)
    return found
