"""The one arbiter of a room: whose words are a request, and what they do to a reply under way."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Protocol

from agent.hearing.dictation import HearingError
from agent.hearing.listener import Listener
from agent.hearing.overlap import Overlap, is_same_speech, over_the_reply
from agent.hearing.utterance import Utterance

# Speech that resumes this soon was a pause that we took for the end. Longer, and a real
# interruption is glued to the request before it.
RESUMES_WITHIN_S = 1.5
# After a longer wait of ours, it still is while they have had no time to take in the answer.
REACTION_S = 0.5
RESUMES_AT_MOST_S = 4.0
# A sound that is still no words after this long is not a person, and the reply goes on.
WORDLESS_HUSH_S = 1.5
# Bursts of it for longer than this no longer pause the reply at all, until there are words.
LASTING_NOISE_S = 3.0
# An echo stops soon after the reply is paused. Shorter, and a slow loudspeaker is taken for a person;
# longer, and a person who repeats one of its options is taken for an echo.
ECHO_TAIL_S = 0.6
# More than two phones' paths and a reverberant room can put between the ends of the same words.
OUTLASTS_S = 0.8


class Turns(Protocol):
    """The conversation, as far as the floor needs to know it."""

    @property
    def answering(self) -> Utterance | None:
        """The spoken request whose reply is under way."""

    @property
    def is_replying(self) -> bool: ...
    @property
    def sounding_since(self) -> float | None: ...
    @property
    def reply_asks(self) -> bool: ...
    def said_since(self, moment: float) -> str: ...
    def hush(self, is_hushed: bool) -> None: ...
    def interrupt(self) -> None: ...
    def show(self, utterance: Utterance) -> None: ...
    def speculate(self, utterance: Utterance) -> None: ...
    def discard(self, utterance: Utterance) -> None: ...
    def request(self, utterance: Utterance) -> None: ...
    def ignore(self, utterance: Utterance, reason: str) -> None: ...
    def could_not_hear(self, error: HearingError) -> None: ...


@dataclass
class _Claim:
    """How an utterance that is under way stands to the reply."""

    began_over_reply: bool = False  # while it was sounding
    may_stop_reply: bool = False
    hushing_since: float | None = None
    outlasted_hush: bool = False  # so it is no echo
    stopped_reply: bool = False


class Floor:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._claims: dict[Utterance, _Claim] = {}
        self._requests: deque[Utterance] = deque(maxlen=4)

    @property
    def is_free(self) -> bool:
        return not any(utterance.text or not utterance.paused for utterance in self._claims)

    def continues(self, utterance: Utterance, now: float) -> bool:
        since = self._turns.sounding_since
        is_unheard = utterance is self._turns.answering and (since is None or now - since < REACTION_S)
        within_s = RESUMES_AT_MOST_S if is_unheard else RESUMES_WITHIN_S
        return utterance in self._requests and now - utterance.ended_at < within_s

    def on_voice(self, listener: Listener, utterance: Utterance) -> None:
        self._turns.discard(utterance)
        claim = self._claims.get(utterance)
        # Noise that was given no words leaves a person's first word its full rights.
        if not claim or not utterance.text:
            self._release(utterance)
            claim = self._claims[utterance] = _Claim(
                began_over_reply=self._turns.sounding_since is not None,
                may_stop_reply=self._turns.is_replying
                and (self._is_answered(utterance) or not listener.is_noisy),
            )
        is_lasting_noise = not utterance.text and time.monotonic() - utterance.started_at > LASTING_NOISE_S
        if claim.may_stop_reply and claim.hushing_since is None and not is_lasting_noise:
            self._hush(claim, since=time.monotonic())

    def on_words(self, utterance: Utterance, *, may_be_all: bool) -> None:
        claim, meaning = self._claims[utterance], self._meaning(utterance)
        if meaning in ("request", "stop") and not self._repeats_a_request(utterance):
            self._turns.show(utterance)
            self._stop_reply(utterance, insists=meaning == "stop" and may_be_all)
            if meaning == "request" and may_be_all and self._is_clearest(utterance):
                self._turns.speculate(utterance)
        elif claim.hushing_since and (
            utterance.paused or time.monotonic() - claim.hushing_since > WORDLESS_HUSH_S
        ):
            self._hush(claim, since=None)

    def on_finished(self, utterance: Utterance) -> None:
        meaning: str = self._meaning(utterance)
        if meaning == "request" and (self._repeats_a_request(utterance) or not self._is_clearest(utterance)):
            meaning = "duplicate"
        if meaning == "request":
            self._stop_reply(utterance)
            self._requests.append(utterance)
            self._turns.request(utterance)
        elif utterance.taken and self._claims[utterance].stopped_reply and meaning != "stop":
            # A partial reading showed more words and ended the reply, but there were none.
            utterance.text = utterance.taken
            self._turns.request(utterance)
        else:
            self._turns.ignore(utterance, meaning)
            utterance.text = utterance.taken
        self._release(utterance)

    def on_failure(self, utterance: Utterance, error: HearingError) -> None:
        self.abandon(utterance)
        self._turns.could_not_hear(error)

    def abandon(self, utterance: Utterance) -> None:
        self._turns.ignore(utterance, "no_words")
        self._release(utterance)

    def _release(self, utterance: Utterance) -> None:
        self._hush(self._claims.pop(utterance, _Claim()), since=None)

    def _hush(self, claim: _Claim, since: float | None) -> None:
        claim.hushing_since = since
        self._turns.hush(any(each.hushing_since for each in self._claims.values()))

    def _meaning(self, utterance: Utterance) -> Overlap:
        claim, words = self._claims[utterance], utterance.new_words
        if not (claim.began_over_reply or claim.may_stop_reply):
            return "request" if words else "no_words"
        if claim.hushing_since and utterance.ended_at - claim.hushing_since > ECHO_TAIL_S:
            claim.outlasted_hush = True
        said = "" if claim.outlasted_hush else self._turns.said_since(utterance.started_at)
        # The rest of a request is no nod, however short it is.
        return over_the_reply(words, said, self._turns.reply_asks or bool(utterance.taken))

    def _is_answered(self, utterance: Utterance) -> bool:
        answering = self._turns.answering
        return answering is not None and answering.person == utterance.person

    def _stop_reply(self, utterance: Utterance, *, insists: bool = False) -> None:
        """Somebody else's answer that has not begun is not theirs to end: they are answered after it."""
        claim = self._claims[utterance]
        may = claim.may_stop_reply and not claim.stopped_reply
        if insists or (may and (claim.began_over_reply or self._is_answered(utterance))):
            claim.stopped_reply = True
            self._turns.interrupt()

    def _repeats_a_request(self, utterance: Utterance) -> bool:
        """One that goes on well past its twin is the whole of what the other microphone only began."""
        return any(
            _is_twin(utterance, request) and utterance.ended_at < request.ended_at + OUTLASTS_S
            for request in self._requests
        )

    def _is_clearest(self, utterance: Utterance) -> bool:
        """Of microphones that have the same words, the nearest names the speaker."""
        return not any(
            (other.paused or len(other.new_words) > 1)
            and other.loudest > 2 * utterance.loudest
            and _is_twin(utterance, other)
            for other in self._claims
        )


def _is_twin(utterance: Utterance, other: Utterance) -> bool:
    return other.person != utterance.person and bool(other.text) and is_same_speech(utterance, other)
