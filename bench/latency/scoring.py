"""Judges one turn. No I/O."""

import functools
import itertools
import re
from collections.abc import Sequence

from unicode_rbnf import RbnfEngine

from tests.support.recordings import words

MAX_GAP_S = 0.25
# What a reader leaves after each mark, and between two words for a stop consonant.
NATURAL_PAUSE_S = {".": 0.5, "!": 0.5, "?": 0.5, ":": 0.3, ";": 0.3, ",": 0.3}
BETWEEN_WORDS_S = 0.1
# A misheard ending may lose a letter or two. No word of any weight is that short.
LETTERS_A_WHOLE_REQUEST_MAY_LACK = 2


@functools.cache
def _numbers() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def spoken_words(text: str) -> list[str]:
    """Words as they sound, so that "16-ounce" and "sixteen ounce" are the same."""
    spelt = re.sub(r"\d+", lambda digits: f" {_numbers().format_number(int(digits[0])).text} ", text)
    return words(re.sub(r"\boz\b", "ounce", spelt))


def _distances(reference: Sequence, heard: Sequence) -> list[int]:
    """The edit distance from `heard` to each prefix of `reference`."""
    row = list(range(len(reference) + 1))
    for count, item in enumerate(heard, 1):
        previous, row = row, [count]
        for index, wanted in enumerate(reference):
            row.append(min(previous[index] + (wanted != item), previous[index + 1] + 1, row[-1] + 1))
    return row


def word_errors(reference: str, heard: str) -> int:
    return _distances(spoken_words(reference), spoken_words(heard))[-1]


def _reaches_the_end(reference: str, heard: str) -> bool:
    distances = _distances(reference, heard)
    return min(distances[-1 - LETTERS_A_WHOLE_REQUEST_MAY_LACK :]) == min(distances) < len(reference)


def _letters(text: str) -> str:
    return "".join(spoken_words(text))


def has_the_end(heard: str, *references: str) -> bool:
    """Whether the words end much as the request does, so that no more of it is still to be read."""
    last = _letters(heard)[-4:]
    return any(_distances(_letters(wanted)[-4:], last)[-1] <= 1 for wanted in references)


def new_words(request: str, unanswered: str) -> str:
    """Without the earlier requests that come again in front of it, of which the oldest may be dropped."""
    earlier = unanswered.split(" ")
    repeats = (" ".join(earlier[start:]) + " " for start in range(len(earlier)))
    return request.removeprefix(next(filter(request.startswith, repeats), ""))


def is_whole(heard: str, *references: str) -> bool:
    """Whether the words run from the request's start to its end, however badly they were heard.

    They do not if they are closer to a piece of it than to all of it.
    """
    letters = _letters(heard)
    return any(
        _reaches_the_end(wanted, letters) and _reaches_the_end(wanted[::-1], letters[::-1])
        for wanted in map(_letters, references)
    )


def has_doubled_phrase(heard: str, reference: str) -> bool:
    """Whether a run of two or more words is said twice in a row, and was not so in the request."""

    def doubled(said: list[str]) -> set[tuple[str, ...]]:
        spans = ((start, length) for start in range(len(said)) for length in range(2, len(said) // 2 + 1))
        return {tuple(said[s : s + n]) for s, n in spans if said[s : s + n] == said[s + n : s + 2 * n]}

    return bool(doubled(spoken_words(heard)) - doubled(spoken_words(reference)))


def worst_gap_s(gaps_s: list[float], reply: str) -> float:
    """The most that a silence in a reply ran over. The longest silences are given the longest pauses."""
    marks = re.findall(r"[.!?:;,](?=\s+\S)", reply)
    natural = sorted((NATURAL_PAUSE_S[mark] for mark in marks), reverse=True)
    allowed = itertools.chain(natural, itertools.repeat(BETWEEN_WORDS_S))
    return max(
        [0.0, *(gap - pause for gap, pause in zip(sorted(gaps_s, reverse=True), allowed, strict=False))]
    )


def why_not_counted(
    *, answered: bool, early: bool, from_model: bool, whole: bool, gap_s: float
) -> str | None:
    if early:
        return "sound before the end of the request"
    if not answered:
        return "no answer"
    if not from_model:
        return "the first sound was not the model's answer"
    if not whole:
        return "the model was not given the whole request"
    if gap_s > MAX_GAP_S:
        return "a gap in the reply"
    return None
