"""Whether a yes is for the question that waits. Where that is in doubt, the question is put again."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agent.tools.tool import Delivery

# A finger's second tap comes sooner than this, and nobody has read a new question by then.
DOUBLE_TAP_S = 0.7
# One person's "yes" can be 6 dB below their own request. A television or the next room is further down.
SOFTER_DB = 12.0
# People answer before "Shall I?" is out, but must have heard what it is about.
HEARD_SHARE = 0.6

Doubt = Literal["too_early", "double_tap", "other_words", "unheard", "other_voice"]


@dataclass(frozen=True)
class Asked:
    text: str
    turn_id: str  # whose reply put it
    at: datetime
    level: float | None = None  # of the voice whose request led to it
    last_yes_at: datetime | None = None  # of the yes that led to it, if one did


def doubt_about(asked: Asked, yes: Delivery) -> Doubt | None:
    if asked.last_yes_at and (yes.began_at - asked.last_yes_at).total_seconds() < DOUBLE_TAP_S:
        return "double_tap"
    if yes.button:  # It names its question.
        return None
    if yes.began_at < asked.at:
        return "too_early"
    if (reply := yes.last_reply) and reply.turn_id != asked.turn_id:
        return "other_words"
    if yes.level is None:  # Typed, beside the question on the page.
        return None
    if reply and reply.interrupted and _subject_of(asked.text) not in reply.text:
        return "unheard"
    if asked.level and yes.level < asked.level * 10 ** (-SOFTER_DB / 20):
        return "other_voice"
    return None


def _subject_of(question: str) -> str:
    """All before its last sentence, which may hold a warning, and in any case most of it."""
    return question[: max(question.rfind(". "), round(len(question) * HEARD_SHARE))]
