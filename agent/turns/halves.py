"""Puts together a request whose first half had been taken for all of it when the person went on.

Both halves are read as one sound. Whisper may then leave either out, or read the first as other words.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from agent.lang.words import words_of
from agent.stt.stream import Transcription
from agent.stt.whisper.confidence import SHAKY_WORD

# By letters, two readings of one sound are above this, and readings of different words below it.
ALIKE = 0.6
# A hum or a noise, read alone, can become this many words.
SCRAP_WORDS = 2


class Halves(NamedTuple):
    first: str
    whole: str


def goes_on(taken: str, whole: str) -> bool:
    """Whether a reading of both halves plainly has both."""
    words, count = words_of(whole), len(words_of(taken))
    return len(words) > count and any(
        _are_alike(taken, " ".join(words[:end])) for end in range(1, len(words))
    )


def words_to_trust(rest: Transcription) -> str:
    is_a_guess = len(words_of(rest.text)) <= SCRAP_WORDS and rest.weakest < SHAKY_WORD
    return "" if is_a_guess else rest.text


def put_together(taken: str, whole: str, rest: str) -> Halves:
    """`rest` is a reading of the second half alone. Where `whole` has the same words, it has them better."""
    if not words_of(rest):
        return Halves(taken, whole if _are_alike(taken, whole) else taken)
    is_longer = len(words_of(whole)) > len(words_of(taken))
    starts = [word.start() for word in re.finditer(r"\S+", whole)]
    start = max(starts, key=lambda start: _likeness(rest, whole[start:]), default=0)
    if not _are_alike(rest, whole[start:]):
        is_read_anew = is_longer and not _are_alike(taken, whole)
        return Halves(taken, whole if is_read_anew else f"{taken} {rest}")
    if words_of(whole) == words_of(taken):
        # The first reading had guessed the ending. Or it was all said twice, which Whisper writes once.
        return Halves(taken, whole if start else f"{taken} {whole}")
    if words_of(first := whole[:start].strip()):
        return Halves(first, whole)
    # With more to go by, Whisper has seen that the first half was no words.
    is_scrap = len(words_of(taken)) <= SCRAP_WORDS and is_longer
    return Halves(taken, whole if is_scrap else f"{taken} {whole}")


def _are_alike(one: str, other: str) -> bool:
    return _likeness(one, other) >= ALIKE


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, "".join(words_of(one)), "".join(words_of(other)), autojunk=False).ratio()
