"""A second timer or reminder that leaves out what it shares with the first: "and at three to ring Sam"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from agent.lang.english.requests.new_timers import new_timer
from agent.lang.english.requests.sentences import bare
from agent.lang.english.requests.vocabulary import read, the, vocabulary
from agent.lang.english.requests.words import Word, as_said, joined, words_of
from agent.lang.english.times.lengths import UNIT
from agent.lang.when import Clock, Day, Repeat

_TIMES = r"(?:(?:(?:at|on|in) )?0(?:clock|day|repeat) ?|in 0duration ?)+"
_TIME_THEN_TASK = re.compile(rf"{_TIMES}(?:to|about) .+")
_TASK_THEN_TIME = re.compile(
    rf"(?!(?:again|at|on|in|i|we|0\w+)\b)(?!.*\b(?:remind|is|are|that)\b).+? {_TIMES}"
)
_ENDS_IN_TIME = re.compile(r"remind (?:me|us) to .+ 0\w+")
_OWN_NOUN = re.compile(r"(?:an?|another) (?:.+ )?timer\b.*")
_LENGTH_FOR = re.compile(r"(?:(?:1|another) for )?(?P<length>0duration|\d+) for (?!0).+")
_AMOUNT = re.compile(rf"(?!1 for )\b(\d+)(?: ({UNIT}))?")
_LENGTH = rf"(?:and )?(?:an? |(?:1|another|the other) for |for )?\d+(?: {UNIT})?"
_LENGTHS = re.compile(
    rf"(?:set|start|create|i need)(?: up| me)?(?:(?: \d)? timers(?P<plural>(?: {_LENGTH}){{2,5}})"
    rf"|(?P<each>(?: (?:and )?an? \d+(?: {UNIT})?){{2,5}}) timers?)"
)
_MOST_TRIED = 4


def second_timers(said: str) -> Iterator[tuple[str, str]]:
    """The first request, and the second in full."""
    yield from _several_lengths(said)
    words = read(said)
    for at in [at for at, word in enumerate(words[:-1]) if at and word.text == "and"][:_MOST_TRIED]:
        left, right = bare(words[:at]), bare(words[at + 1 :])
        first = new_timer(left, said)
        if not (first and first.when) or joined(left[-2:-1]) == "between":
            continue
        second = _timer(left, right, said) if first.kind == "timer" else _reminder(left, right, said)
        if second and (first.kind == "timer" or (first.kind == "reminder" and first.label)):
            yield said[: words[at].start].rstrip(", "), second


def _timer(left: list[Word], right: list[Word], said: str) -> str:
    if _OWN_NOUN.fullmatch(joined(right)):
        return f"Set {as_said(right, said)}"
    if re.fullmatch("an? 0duration 1", joined(right)):
        return f"Set a timer for {as_said(right[1:2], said)}"
    if not (found := _LENGTH_FOR.fullmatch(joined(right))):
        return ""
    length, *name = right[found.string.count(" ", 0, found.start("length")) :]
    units = [as_said([word], said).split()[-1] for word in left if isinstance(word.value, int)]
    unit = "" if length.value else "".join(units[-1:])
    return f"Set a timer for {as_said([length], said)} {unit} {as_said(name, said)}"


def _reminder(left: list[Word], right: list[Word], said: str) -> str:
    """Only where both have one shape. "At five to ring Jo and book it for eight" is one task."""
    text, rest = joined(right), as_said(right, said)
    if not _TIME_THEN_TASK.fullmatch(text):
        if not (_ENDS_IN_TIME.fullmatch(joined(left)) and _TASK_THEN_TIME.fullmatch(text)):
            return ""
        rest = rest if right[0].text == "to" else " ".join(["to", *_shared_verb(left, right, said), rest])
    has_only_a_clock = all(isinstance(word.value, Clock | None) for word in right)
    days = [as_said([word], said) for word in left if isinstance(word.value, Day | Repeat)]
    return " ".join(["Remind me", *(days if has_only_a_clock else []), rest])


def _shared_verb(left: list[Word], right: list[Word], said: str) -> list[str]:
    """The "pick up" of "remind me to pick up Jo at three and the parcel at five"."""

    def opens_object(word: Word) -> bool:
        return word.text in the("object_openers") or (as_said([word], said).istitle() and not word.value)

    task = list(takewhile(lambda word: word.value is None, left[3:]))
    has_object = any(word.text not in ("at", "on", "in") for word in task[1:])
    end = next((at for at, word in enumerate(task) if at and opens_object(word)), 1)
    return [as_said(task[:end], said)] if opens_object(right[0]) and has_object else []


def _several_lengths(said: str) -> Iterator[tuple[str, str]]:
    """ "Timers for 5, 10 and 15 minutes". A length that has no unit shares the first that is said."""
    found = _LENGTHS.fullmatch(joined(bare(words_of(said, vocabulary().spellings))))
    lengths = _AMOUNT.findall(found["plural"] or found["each"]) if found else []
    units = [unit for _, unit in lengths if unit]
    if lengths[1:] and units:
        first, *rest = (f"Set a timer for {number} {unit or units[0]}" for number, unit in lengths)
        yield first, " and ".join(rest)
