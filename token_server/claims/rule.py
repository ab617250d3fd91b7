"""Who gets a request. No clock and no socket: the contest brings the facts."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz

# Shorter, and a room that is slower to read the words answers too; longer, and two people who speak in
# two rooms at once both wait for it.
WAIT_S = 0.7
# A far microphone hears the end early, or late by the room's echo. Longer, and the same words said
# in another room just afterwards go unanswered.
SAME_MOMENT_S = 1.0
# Of 100. Higher, and a far room that misheard a word answers too; lower, and other requests are lost.
_ALIKE = 72
# A far room may catch only a part. It must match closely, and be too long to match by chance.
_PART_ALIKE = 90
_SHORTEST_PART_CHARS = 10
_NAME_ALIKE = 80


@dataclass(frozen=True)
class Claim:
    room: str
    words: str  # from `request_words`
    clarity_db: float
    ended_s: float
    made_s: float


@dataclass(frozen=True)
class Verdict:
    action: Literal["win", "lose", "wait"]
    reason: Literal["awarded_already", "clearer_elsewhere", "others_hearing", "clearest", "time_is_up"]
    winner: str | None = None


def request_words(text: str, wake_word: str | None) -> str:
    """Without the name, which makes any two short requests look alike."""
    name = (wake_word or "").casefold().split()
    words = re.findall(r"\w+", text.casefold())
    return " ".join(word for word in words if all(fuzz.ratio(word, part) < _NAME_ALIKE for part in name))


def is_same_request(one: Claim, other: Claim) -> bool:
    if one.room == other.room or not _at_same_moment(one, other):
        return False
    if fuzz.ratio(one.words, other.words) >= _ALIKE:
        return True
    long_enough = min(len(one.words), len(other.words)) >= _SHORTEST_PART_CHARS
    return long_enough and fuzz.partial_ratio(one.words, other.words) >= _PART_ALIKE


def decide(
    claim: Claim,
    *,
    waiting: Collection[Claim],
    won: Collection[Claim],
    lost: Collection[Claim],
    hearing: Iterable[str],
    now_s: float,
) -> Verdict:
    # The earlier winner may be speaking by now, however much clearer this room is.
    if winner := next((other for other in won if is_same_request(claim, other)), None):
        return Verdict("lose", "awarded_already", winner.room)
    rivals = [other for other in waiting if is_same_request(claim, other)]
    best = max([claim, *rivals], key=lambda one: (one.clarity_db, -one.made_s))
    if best is not claim:
        return Verdict("lose", "clearer_elsewhere", best.room)
    have_bid = {other.room for other in (claim, *waiting, *won, *lost) if _at_same_moment(claim, other)}
    if set(hearing) <= have_bid:
        return Verdict("win", "clearest")
    if now_s - claim.made_s >= WAIT_S:
        return Verdict("win", "time_is_up")
    return Verdict("wait", "others_hearing")


def _at_same_moment(one: Claim, other: Claim) -> bool:
    return abs(one.ended_s - other.ended_s) <= SAME_MOMENT_S
