"""A second timer or reminder that leaves out what it shares with the first: "and at three to ring Sam"."""

import re
from collections.abc import Iterator

from agent.lang.english.requests.new_timers import new_timer
from agent.lang.english.requests.sentences import bare
from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import Word, as_said, joined
from agent.lang.when import Clock, Day, Repeat

_TIMES = r"(?:(?:(?:at|on|in) )?0(?:clock|day|repeat) ?|in 0duration ?)+"
_TIME_THEN_TASK = re.compile(rf"{_TIMES}(?:to|about) .+")
_TASK_THEN_TIME = re.compile(rf"(?!(?:again|at|on|in|0\w+)\b)(?!.*\b(?:remind|is|are|that)\b).+? {_TIMES}")
_ENDS_IN_TIME = re.compile(r"remind (?:me|us) to .+ 0\w+")
_OWN_NOUN = re.compile(r"(?:an?|another) (?:.+ )?timer\b.*")
_LENGTH_FOR = re.compile(r"(?:(?:1|another) for )?(?P<length>0duration|\d+) for (?!0).+")
_MOST_TRIED = 4


def second_timers(said: str) -> Iterator[tuple[str, str]]:
    """The first request, and the second in full."""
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
        rest = rest if right[0].text == "to" else f"to {rest}"
    has_only_a_clock = all(isinstance(word.value, Clock | None) for word in right)
    days = [as_said([word], said) for word in left if isinstance(word.value, Day | Repeat)]
    return " ".join(["Remind me", *(days if has_only_a_clock else []), rest])
