"""Checks and tidies the free parts of a request: names, items, facts and messages."""

import re
from dataclasses import replace
from itertools import pairwise

from agent.lang.english.requests.cues import cue_in
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, as_said, joined, phrase

MAX_NAME_WORDS = 3
MAX_ITEM_WORDS = 12

_LIST_NAMES = {"grocery": "shopping", "groceries": "shopping", "supermarket": "shopping", "todo": "to-do"}
# "Save that number under Ben": the "that" points at a thing, and nothing after it could be a verb.
_IS_POINTED_AT = re.compile(r"\w+ (?:as|to|in|into|under|for|on)(?: (?!\w+(?:s|ed) )\w+)+")
_SECOND_REQUEST = re.compile(
    r"\b(and|then|also) (set|start|cancel) (an?|the|my|another) .*(timer|alarm)|\bremind me\b"
    r"|\b(and|then) (what is|tell me)\b"
)
_LEADS_MESSAGE = re.compile(r"(speaker )?(and (tell them|say|let them know) |saying |to say )?(that |to )?")
# "Order everything on my list" and "add this song to my list" name nothing that could be written down.
_NO_ITEM = re.compile(
    r"\beverything\b|\ball (the )?(items|things)\b|^(this|that) (song|track|tune|music|album|artist)"
    r"|^((this|that|these|those|an?|another|the|new|extra|\w+ed(?: off)?|done) )*items?\b"
    r"|^(to|together|rid)\b|\b(so|(will|can|could) you)$|^(need|want) (it|them)\b"
    r"|^(another|nothing|anything|something)( 1| else| more| thing)?$"
)
# "Put on the list that I need leeks."
_NEEDS = re.compile(r"(?:that )?(?:i|we) (?:need(?: to (?:buy|get))?|(?:am|are) out of) (?!to )")
_AN_ENTRY = re.compile(r"(?:an?|the) (?:new )?(?:entry|item) (?:for|called|named) (?!today|tomorrow|0)")
_UNWANTED = phrase("(?<=. )(?:but not|(?:instead|in place) of)")
_HAS_TO = re.compile(r"(?:that )?(?:i|we) (?:need|have) to ")
# Later, nobody could tell which it was.
_WHAT_IS_PLAYING = re.compile(
    r"\bthis (?:is (?:my|our|an?|the) (?:\w+ ){0,2})?(?:song|track|tune|music|album)\b"
)
_USUAL = re.compile(r"\b(today|tomorrow|tonight|weeks?|weekly|daily|usual|main)\b")
_AFTER_ITEM = re.compile(r"(?: (?:too|also|back|as well|instead|(?:to|from|on) it|on there))+$")
_IN_A_TITLE = re.compile(r"(?<=\w )Just $")
_IN_A_MESSAGE = re.compile(r"(?i)\b(?:(?:please|just|kindly),? )+$")
_OPENS_QUESTION = re.compile(r"(can|could|will|would|is|are|do|does|did|has|have|shall) ")


class Refused(Exception):
    """The words are not what the template took them for."""


def without_determiners(words: list[Word], keep: tuple[str, ...] = ()) -> list[Word]:
    skipped = (the("determiners") | {"whole", "entire", "full"}) - set(keep)
    while words and words[0].text in skipped:
        words = words[1:]
    return words


def plain_name(words: list[Word], said: str) -> str:
    is_pair = joined(words) in the("pairs")
    if not 0 < len(words) <= MAX_NAME_WORDS or words[0].text[0].isdigit():
        raise Refused
    if any(word.opens_clause for word in words[1:]):
        raise Refused
    if not is_pair and any(word.text in the("not_in_names") or word.value is not None for word in words):
        raise Refused
    return as_said(words, said).replace('"', "")


def list_name(words: list[Word] | str, said: str) -> str:
    """Empty for "the list"."""
    if isinstance(words, str):
        return _LIST_NAMES.get(words, words)
    if not words or joined(words) in _LIST_NAMES:
        return _LIST_NAMES.get(joined(words), "")
    if words[-1].text in the("other_peoples_lists"):
        raise Refused
    if words[-1].text in ("shopping", "grocery") and words[0].text in (
        "food",
        "weekly",
        "grocery",
        "shopping",
    ):
        return "shopping"
    if words[-1].text == "todo":  # "My work to-do list" is the work list, and "today's" is the usual one.
        is_usual = words[0].text in the("about_lists") or _USUAL.search(joined(words))
        return "to-do" if is_usual else list_name(words[:-1], said)
    return plain_name(words, said).lower()


def task(words: list[Word]) -> None:
    """Refuses what nobody is reminded of: "remind me who wrote it" asks a question."""
    if words[0].text in the("question_words") | {"again"} or _SECOND_REQUEST.search(joined(words)):
        raise Refused
    if any(word.opens_clause and word.text == "no" for word in words[1:]):
        raise Refused
    if all(word.value is not None or word.text in the("pronouns") for word in words):
        raise Refused


def items(words: list[Word], said: str, list_name: str) -> tuple[str, ...]:
    if need := (_HAS_TO if list_name == "to-do" else _NEEDS).match(joined(words)):
        words = words[len(need[0].split()) :]
    if words[0].text in the("question_words") or _SECOND_REQUEST.search(joined(words)):
        raise Refused
    found = []
    if (unwanted := cue_in(words, _UNWANTED)) and list_name != "to-do":
        words = unwanted.before
    for piece in _pieces(words, are_tasks=list_name == "to-do"):
        if joined(piece) in the("pronouns") or piece[0].text in the("subjects") | {
            "not",
            "no",
            "but",
            "list",
        }:
            raise Refused
        if entry := _AN_ENTRY.match(joined(piece)):
            piece = piece[len(entry[0].split()) :]
        if _NO_ITEM.search(joined(piece)):
            raise Refused
        while piece[1:] and piece[0].text in ("some", "the", "more", "a", "an", "also", "any"):
            if piece[0].text in ("a", "an") and (len(piece) > 2 or list_name == "to-do"):
                break  # "A dozen eggs" needs its article.
            piece = piece[1:]
        if piece[2:] and joined(piece[:2]) in ("chore of", "task of", "job of"):
            piece = piece[2:]
        if trailing := _AFTER_ITEM.search(joined(piece)):
            piece = piece[: -len(trailing[0].split())]
        if len(piece) > MAX_ITEM_WORDS or piece[-1].text in the("loose_ends") | {"list"}:
            raise Refused
        parts = [[word] for word in piece] if is_staples(piece) else [piece]
        found += [_with_lead(part, said, _IN_A_TITLE) for part in parts]
    if not found:
        raise Refused
    return tuple(dict.fromkeys(found))


def sought_items(words: list[Word], said: str, list_name: str) -> tuple[str, ...]:
    """ "Milk or jam" asks about both, and "anything but milk" about the whole list."""
    if words[0].text in ("anything", "something", "nothing"):
        return ()
    both = [replace(word, text="and") if word.text == "or" else word for word in words]
    return items(both[1:] if both[1:] and both[0].text in ("both", "either") else both, said, list_name)


def is_staples(words: list[Word]) -> bool:
    names = [word.text for word in words if word.text not in ("and", "some")]
    if len(names) == len(words) and any(" ".join(two) in the("staple_pairs") for two in pairwise(names)):
        return False
    return bool(names) and all(name in the("staples") for name in names)


def _pieces(words: list[Word], *, are_tasks: bool) -> list[list[Word]]:
    pieces: list[list[Word]] = [[]]
    for place, word in enumerate(words):
        joins = word.text in ("and", "plus")
        if joins and not word.opens_clause:
            is_pair = joined(words[max(place - 1, 0) : place + 2]) in the("pairs")
            # "Call mum and dad" is one task, and "call mum and book the dentist" two.
            is_one_task = are_tasks and (len(pieces[-1]) > 1) != (len(words) - place > 2)
            joins = not (is_pair or is_one_task or joined(words[place + 1 : place + 3]) == "a half")
        if joins or word.opens_clause:
            pieces.append([])
        if not joins and word.text not in ("please", "oh"):
            pieces[-1].append(word)
    return [piece for piece in pieces if piece]


def fact(words: list[Word], said: str, *, is_announced: bool) -> str:
    """`is_announced`: it came after "that", so it needs no other sign of being a statement."""
    if words[1:] and words[-1].opens_clause and words[-1].text in ("okay", "alright"):
        words = words[:-1]
    if _WHAT_IS_PLAYING.search(joined(words)):
        raise Refused
    texts = [word.text for word in words]
    not_first = the("question_words") | {"to", "that", "is", "are", "do", "did", "can", "please", "me"}
    if len(texts) < 2 or texts[0] in not_first or _SECOND_REQUEST.search(joined(words)):
        raise Refused
    has_verb = bool(the("statement_verbs") & set(texts[1:-1]))
    if texts[0] in the("reminiscences") and (
        texts[0] == "you" or not has_verb or the("subjects") & set(texts)
    ):
        raise Refused
    if texts[-1] in the("subjects") - {"it"} | {"not", "never", "you", "to", "can", "will"}:
        raise Refused
    is_a_clause = is_announced and len(texts) > 2 and not _IS_POINTED_AT.fullmatch(joined(words))
    if not (has_verb or texts[0] in the("subjects") or is_a_clause):
        raise Refused
    return as_said(words, said)


def message(words: list[Word], said: str) -> str:
    lead = _LEADS_MESSAGE.match(joined(words))
    skipped = len(lead[0].split()) if lead else 0
    if words[skipped:] and skipped and words[skipped].start == words[skipped - 1].start:
        skipped -= 1  # The "that" of "that's enough".
    words = words[skipped:]
    if not words or words[0].text in the("question_words") | {"about", "a", "an", "of", "is", "was", "from"}:
        raise Refused
    if joined(words) in the("pronouns") | {"that", "know"} or _SECOND_REQUEST.search(joined(words)):
        raise Refused
    if not skipped and words[0].text in ("the", "your", "my") and len(words) < 3:
        raise Refused  # "Announce the winner" asks for something to be thought of.
    is_question = _OPENS_QUESTION.match(joined(words)) and said[words[-1].end :].startswith("?")
    return _with_lead(words, said, _IN_A_MESSAGE) + ("?" if is_question else "")


def _with_lead(words: list[Word], said: str, lead: re.Pattern[str]) -> str:
    """With a first word that was taken for a filler."""
    found = lead.search(said, 0, words[0].start)
    return ((found[0] if found else "") + as_said(words, said)).replace('"', "")
