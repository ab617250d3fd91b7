"""Finds the request in what was said, among the politeness and the remarks around it."""

import re
from functools import lru_cache
from itertools import pairwise

from hassil import RecognizeResult, recognize_all

from agent.lang.english.requests.catch import Catch
from agent.lang.english.requests.new_timers import new_timer
from agent.lang.english.requests.running_timers import running_timer
from agent.lang.english.requests.slots import requests
from agent.lang.english.requests.vocabulary import read, the, vocabulary
from agent.lang.english.requests.words import Word, as_said, joined
from agent.lang.request import Request
from agent.lang.requests.timers import TimerRequest

# Free text makes matching grow faster than the sentence does, and nobody sets a timer with a speech.
MAX_CHARS = 400
MAX_CLAUSES = 5
LONGEST_COURTESY = 9

_SHORT = {"stop", "undo", "undo_latest", "repeat", "louder", "softer", "slower", "faster"}
_NO_OPENINGS = {"no alarm", "no alarms", "no need", "thanks for", "thank you for", "i should have", "look up"}
_STALLS = ("wait", "hang on", "hold on")
_POLITE = re.compile(r"\b(can|could|would|will) you|\bplease\b|\byou (could|mind|can)\b")
_ASKS = re.compile(r"\b(can|could|would|will) you\b")
_THE_ONE = re.compile(r"\b(my|the|our|not|instead of|rather than)\b")
_I_SAID = re.compile(r"(?<!what )\bi (said|say|told|asked|wrote|shouted|yelled|mean)\b")
_AND = re.compile(r"(oh )?and ")
_ELSEWHERE = re.compile(r"\b(in|to|from) [A-Z]")


@lru_cache(maxsize=64)  # A turn is read when the person pauses, and again when they have finished.
def readings(said: str) -> tuple[Request, ...]:
    """What it may ask for, the likeliest first."""
    words = read(said)
    if not words:
        return ()
    whole = _of_request(words, said)
    if any(not one.needs for one in whole):
        return tuple(whole)
    return (*whole, *_among_remarks(words, said))


def bare(words: list[Word]) -> list[Word]:
    """Without the politeness at either end."""
    rest = _without_start(words, the("openings"))
    if rest[1:] and _is_stalling(words[: -len(rest)], *rest[:2]):
        return bare(rest[1:])
    return _without_end(rest, the("closings"))


def _is_stalling(opening: list[Word], length: Word, then: Word) -> bool:
    """ "One second" and "wait a minute" before a request are no lengths of time."""
    is_idiom = length.value == 1 or (length.value == 60 and joined(opening).endswith(_STALLS))
    return is_idiom and then.text in the("request_openers") | {"can", "could", "please"}


def core_of(said: str) -> list[Word]:
    """Its words without the politeness, or none if it is too long to be a request."""
    return bare(read(said)) if len(said) <= MAX_CHARS else []


def _of_request(words: list[Word], said: str) -> list[Request]:
    is_question = said[words[-1].end :].lstrip().startswith("?") and not _POLITE.search(joined(words))
    core = bare(words)
    wish = _without_start(core, the("wishes"))
    if wish != core:
        wished = _of_request(_without_start(wish, the("openings")), said)
        if plain := [one for one in wished if one.is_plain]:
            return plain
    tries = [core, _without_end(core, the("closings") | the("afterthoughts"))]
    # Some openings also begin requests: "say that again", "no more alarms".
    tries.append(_without_end(_without_start(words, the("openings") - {"say", "no"}), the("closings")))
    found: list[Request] = []
    for place, attempt in enumerate(tries):
        if attempt not in tries[:place] and all(one.needs for one in found):
            found += _recognised(attempt, said, is_question)
    return found


def _without_start(words: list[Word], phrases: frozenset[str]) -> list[Word]:
    for length in range(min(LONGEST_COURTESY, len(words) - 1), 0, -1):
        if joined(words[:length]) in phrases and not _runs_on(words, length):
            return _without_start(words[length:], phrases)
    return words


def _runs_on(words: list[Word], length: int) -> bool:
    """Whether the first words are no mere opening: "No alarm tomorrow", but not "No, alarm at six"."""
    return joined(words[: length + 1]) in _NO_OPENINGS and not words[length].opens_clause


def _without_end(words: list[Word], phrases: frozenset[str]) -> list[Word]:
    for length in range(min(LONGEST_COURTESY, len(words) - 1), 0, -1):
        if joined(words[-length:]) in phrases:
            return _without_end(words[:-length], phrases)
    return words


def _recognised(words: list[Word], said: str, is_question: bool) -> list[Request]:
    """The reading that leaves least to free text comes first."""
    words = [word for word in words if word.text != "please"]
    ranked: dict[Request, tuple[bool, int]] = {}
    for result in recognize_all(joined(words), vocabulary().intents):
        if catch := _catch(result, words, said, is_question):
            for one in requests(catch):
                # "Set my alarm to seven" moves the one that is there. "Set a timer to ten minutes" does not.
                is_doubtful = one.action == "change_timer" and not _THE_ONE.search(joined(words))
                rank = (is_doubtful, -len(catch.fixed))
                ranked[one] = min(rank, ranked.get(one, rank))
    if own := running_timer(words, said) or new_timer(words, said):
        ranked.setdefault(own, (False, 0))
    return sorted(ranked, key=ranked.__getitem__)


def _catch(result: RecognizeResult, words: list[Word], said: str, is_question: bool) -> Catch | None:
    texts = [word.text for word in words]
    free: dict[str, list[Word]] = {}
    taken: set[int] = set()
    for entity in result.entities_list:
        if not entity.is_wildcard:
            continue
        caught = entity.text.split()
        starts = [at for at in range(len(texts)) if texts[at : at + len(caught)] == caught]
        if not starts or entity.name in free:
            return None  # hassil matches letters, so free text may begin in the middle of a word.
        near = joined(words).count(" ", 0, entity.text_span[0] + 1) if entity.text_span else 0
        start = min(starts, key=lambda at: abs(at - near))
        free[entity.name] = words[start : start + len(caught)]
        taken.update(range(start, start + len(caught)))
    fixed = [word for at, word in enumerate(words) if at not in taken]
    data = result.intent_data
    return Catch(result.intent.name, said, fixed, free, is_question, data.slots, data.metadata or {})


def _among_remarks(words: list[Word], said: str) -> list[Request]:
    """ "The pasta is in, set a timer for ten minutes": one request, and the rest only remarks."""
    clauses = _clauses(words)
    if not 1 < len(clauses) <= MAX_CLAUSES:
        return []
    runs = [(start, start + size) for size in range(len(clauses) - 1, 0, -1) for start in range(len(clauses))]
    for start, end in runs:
        others = clauses[:start] + clauses[end:]
        if end > len(clauses):
            continue
        found = _of_request([word for clause in clauses[start:end] for word in clause], said)
        if found and all(_is_harmless(other, found[0], said, clauses[start][0]) for other in others):
            # "I have to be up at seven, can you wake me?" has its time in the remark.
            whole = new_timer(words, said, loosely=True) if found[0].lacks_a_slot else None
            return [whole] if whole and not whole.lacks_a_slot else found
    return []


def _clauses(words: list[Word]) -> list[list[Word]]:
    """Politeness alone is no clause: it goes with what follows it, or at the end with what went before."""
    cuts = [
        at
        for at, word in enumerate(words)
        if not at or word.opens_clause or {word.text, joined(words[at : at + 2])} & the("joints")
    ]
    clauses: list[list[Word]] = []
    waiting: list[Word] = []
    for start, end in pairwise([*cuts, len(words)]):
        waiting += words[start:end]
        rest = joined(bare(waiting))
        if not any(rest in the(name) for name in ("openings", "closings", "afterthoughts")):
            clauses.append(waiting)
            waiting = []
    if clauses and not {"no", "wait", "nah"} & {word.text for word in waiting}:
        clauses[-1] = clauses[-1] + waiting
    elif waiting:
        clauses.append(waiting)
    return clauses


def _is_harmless(clause: list[Word], request: Request, said: str, first_word: Word) -> bool:
    if beside := [one for one in _of_request(clause, said) if not one.needs]:
        # "I didn't catch that, speak up", "it's too loud, turn it down": a complaint, then its remedy.
        is_complaint = beside[0].action == "repeat" or bare(clause)[0].text in ("i", "we")
        is_first = clause[0].start < first_word.start
        if beside[0].action == request.action:
            return request.action in _SHORT or beside[0] == request or (is_first and is_complaint)
        return is_first and is_complaint and {request.action, beside[0].action} <= _SHORT
    remark = bare(clause)
    texts = [word.text for word in remark]
    if isinstance(request, TimerRequest) and request.action.startswith("set_"):
        lacks_time = not request.when and any(word.value is not None for word in remark)
        if lacks_time or (request.kind == "reminder" and not request.label):
            return False  # The remark holds what the request lacks.
    if request.action == "add_items" and clause[0].start > first_word.start and _AND.match(joined(clause)):
        return False  # It may name more items.
    after = said[clause[-1].end :].lstrip()
    quoting = the("not_in_asides") & {word for before, word in pairwise(["", *texts]) if before != "i"}
    if texts[0] in the("not_aside_openers") or quoting or _I_SAID.search(joined(remark)):
        return False
    if _ASKS.search(joined(clause[: clause.index(remark[0])])):
        return False  # Without its "can you", a question would pass for a remark.
    if after.startswith(":") or re.match(r",? ?[\"“']", after):
        return False
    is_later = clause[0].start > first_word.start
    if is_later and (remark[0].value is not None or texts[0].isdigit() or "mind" in texts):
        return False  # A correction: "five minutes, no, ten".
    if request.action.startswith("undo") and not is_later:
        return False  # "The dentist rang, cancel it."
    is_another_time = any(word.value is not None for word in remark)
    if request.action in ("time", "date") and (is_another_time or _ELSEWHERE.search(as_said(clause, said))):
        return False
    return (request.action not in _SHORT and not request.needs) or texts[0] in the("aside_subjects")
