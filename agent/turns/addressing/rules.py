"""Was it meant for the assistant? One pure decision, with its reason."""

import re
from dataclasses import dataclass, field
from typing import Literal

from agent.lang import phrasing
from agent.lang.words import words_of
from agent.turns.addressing.wake_word import Naming
from roomtone.rooms import Attention

# Whoever goes on with a conversation is about as near as they were. A television behind them is not.
SAME_DISTANCE_DB = -9.0
# After this many follow-ups in a row, another must be worded as a request or answer a question.
FREE_FOLLOW_UPS = 2
# A request is told from the talk around it by standing this far above it.
STANDS_OUT_DB = 6.0
_SECOND_SENTENCE = re.compile(r"\w\s+\S*\w\w[.?!](\s+\w+\W+\w.*)")

Action = Literal["reply", "ask_model", "summon", "close", "ignore"]
# It is for the assistant, may turn out to be, is too short to tell, or is not.
Interest = Literal["addressed", "likely", "unknown", "background"]


@dataclass(frozen=True)
class Situation:
    mode: Attention
    naming: Naming
    window: Literal["closed", "summoned", "follow_up"] = "closed"
    follow_ups: int = 0  # since it was last named
    reply_asks: bool = False
    # Against the request that opened the window, if that came through the same microphone.
    above_request_db: float | None = None
    # Against other talk that this microphone has lately heard, if it has.
    above_talk_db: float | None = None
    is_talk_lasting: bool = False
    is_fragment: bool = False  # cut out of speech that went on
    is_everyday: bool = False  # a template matches, and nobody says that to a person
    has_fallen_back: bool = False  # its latest words are all far softer than it was
    is_call_doubtful: bool = False  # the one that opened the window


@dataclass(frozen=True)
class Verdict:
    action: Action
    reason: str
    said: str = ""  # the words, without those of other talk that ran into them
    request: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    listen_again_for: str | None = None  # a name that may have been misread
    mended: str = ""  # the words as they would be if it was
    is_complete: bool = False  # whatever follows is other talk
    interest: Interest = "unknown"
    has_new_words: bool = True  # If not, an earlier request is only made again.

    @property
    def is_request(self) -> bool:
        return self.action in ("reply", "ask_model")

    @property
    def is_early(self) -> bool:
        """A follow-up that may yet turn out to close the window, which the model is not asked about."""
        return self.reason == "follow_up" and phrasing.may_become_closing(self.request)

    @property
    def is_addressed(self) -> bool:
        return self.action in ("reply", "summon", "close")


NO_WORDS = Verdict("ignore", "no_words")


def decide(situation: Situation) -> Verdict:
    action, reason = _decide(situation)
    naming = situation.naming
    measures = {
        "name": naming.score,
        "above_request_db": situation.above_request_db,
        "above_talk_db": situation.above_talk_db,
    }
    scores = {key: round(value, 2) for key, value in measures.items() if value is not None}
    # Over talk as loud as itself, or with many loud syllables, no pause will show where a request ends.
    is_drowned = situation.is_talk_lasting and _is_among_talk(situation)
    has_given_way = situation.above_talk_db is not None and situation.has_fallen_back
    is_crowded = action == "reply" and (is_drowned or has_given_way)
    if is_crowded and (more := _SECOND_SENTENCE.search(naming.request)) and naming.said.endswith(more[1]):
        said, request = naming.said.removesuffix(more[1]), naming.request.removesuffix(more[1])
        return Verdict(action, reason, said, request, scores, is_complete=True)
    # Even softer talk has loud syllables, and each would put the end off.
    is_last = naming.place == "end" and not phrasing.OPENERS.issuperset(words_of(naming.request))
    is_complete = action == "reply" and is_last and situation.above_talk_db is not None
    return Verdict(action, reason, naming.said, naming.request, scores, is_complete=is_complete)


def _decide(now: Situation) -> tuple[Action, str]:
    naming = now.naming
    if naming.place == "alone" and now.mode != "push":
        return "summon", "name_alone"
    if now.mode in ("open", "push"):
        return "reply", now.mode
    if naming.is_call or _follows_up(now):
        if phrasing.is_closing(naming.request, now.reply_asks):
            return "close", "closed"
        return "reply", "named" if naming.is_call else now.window
    if naming.place == "mentioned" and not now.is_everyday:
        return "ignore", "name_mentioned"
    if now.mode == "wake":
        return "ignore", "not_named" if now.window == "closed" else "background"
    if now.is_fragment or _is_among_talk(now) or phrasing.calls_somebody_else(naming.said):
        return "ignore", "background"
    if now.is_everyday:
        return "reply", "everyday"
    if len(words_of(naming.said)) < 3 or not phrasing.is_worded_as_request(naming.said):
        return "ignore", "background"
    return "ask_model", "model"


def _is_among_talk(now: Situation) -> bool:
    return now.above_talk_db is not None and now.above_talk_db < STANDS_OUT_DB


def _follows_up(now: Situation) -> bool:
    text = now.naming.said
    is_far = now.above_request_db is not None and now.above_request_db < SAME_DISTANCE_DB
    if now.window == "closed" or now.is_fragment:
        return False
    if now.window == "summoned":
        # A name is often called more loudly than the request after it, so distance alone proves nothing.
        is_in_doubt = now.is_talk_lasting and not phrasing.is_worded_as_request(text)
        if now.is_call_doubtful and not phrasing.is_worded_as_request(text):
            return False
        return not (_is_among_talk(now) and (is_far or is_in_doubt))
    if is_far or phrasing.calls_somebody_else(text):
        return False
    if phrasing.is_closing(text, now.reply_asks):
        return True
    is_short_answer = now.reply_asks and len(words_of(text)) <= 4
    if _is_among_talk(now):
        return not now.follow_ups and (is_short_answer or phrasing.is_worded_as_request(text))
    if now.follow_ups < FREE_FOLLOW_UPS or now.reply_asks:
        return len(words_of(text)) <= phrasing.LONGEST_REQUEST_WORDS
    return phrasing.is_worded_as_request(text)
