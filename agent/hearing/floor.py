"""The one arbiter of a room: whose words are a request, and what they do to a reply under way."""

import time
from collections import deque
from typing import Protocol

from agent.hearing.dictation import HearingError
from agent.hearing.listener import Listener
from agent.hearing.overlap import Overlap, is_same_speech, over_the_reply
from agent.hearing.utterance import Utterance

# Speech that resumes this soon was a pause that we took for the end. Longer, and a real
# interruption is glued to the request before it.
RESUMES_WITHIN_S = 1.4
# After a longer wait of ours, it still is while they have had no time to take in the answer.
REACTION_S = 0.5
RESUMES_AT_MOST_S = 4.0
# A sound that is still no words after this long is not a person, and the reply goes on.
WORDLESS_HUSH_S = 1.5
# An echo stops soon after the reply is paused. Shorter, and a slow loudspeaker is taken for a person;
# longer, and a person who repeats one of its options is taken for an echo.
ECHO_TAIL_S = 0.6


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


class Floor:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._speaking: set[Utterance] = set()
        self._hushing: dict[Utterance, float] = {}  # those that hold the reply, and since when
        self._over_reply: set[Utterance] = set()  # those that began while it was speaking
        self._requests: deque[Utterance] = deque(maxlen=4)

    @property
    def is_free(self) -> bool:
        return not self._speaking

    def continues(self, utterance: Utterance, now: float) -> bool:
        if utterance is not self._turns.answering:
            return False
        silence_s, since = now - utterance.ended_at, self._turns.sounding_since
        has_taken_it_in = since is not None and now - since > REACTION_S
        return silence_s < (RESUMES_WITHIN_S if has_taken_it_in else RESUMES_AT_MOST_S)

    def on_voice(self, listener: Listener, utterance: Utterance) -> None:
        self._turns.discard(utterance)
        is_new = utterance not in self._speaking
        self._speaking.add(utterance)
        if not is_new or not self._turns.is_replying:
            return
        if self._turns.sounding_since is not None:
            self._over_reply.add(utterance)
        answering = self._turns.answering
        if not listener.is_noisy or (answering and answering.person == utterance.person):
            self._hushing[utterance] = time.monotonic()
            self._turns.hush(True)

    def on_words(self, utterance: Utterance, *, may_be_all: bool) -> None:
        meaning = self._meaning(utterance)
        if meaning in ("request", "stop") and not self._repeats_a_request(utterance):
            self._turns.show(utterance)
            if self._may_interrupt(utterance) or (meaning == "stop" and may_be_all):
                self._turns.interrupt()
            if meaning == "request" and may_be_all and self._is_clearest(utterance):
                self._turns.speculate(utterance)
        elif time.monotonic() - self._hushing.get(utterance, time.monotonic()) > WORDLESS_HUSH_S:
            self._stop_hushing(utterance)

    def on_finished(self, utterance: Utterance) -> None:
        meaning = self._meaning(utterance)
        if meaning != "request":
            self._turns.ignore(utterance, meaning)
        elif self._repeats_a_request(utterance) or not self._is_clearest(utterance):
            self._turns.ignore(utterance, "duplicate")
        else:
            if self._may_interrupt(utterance):
                self._turns.interrupt()
            self._requests.append(utterance)
            self._turns.request(utterance)
        self.release(utterance)

    def on_failure(self, utterance: Utterance, error: HearingError) -> None:
        self.abandon(utterance)
        self._turns.could_not_hear(error)

    def abandon(self, utterance: Utterance) -> None:
        self._turns.ignore(utterance, "no_words")
        self.release(utterance)

    def release(self, utterance: Utterance) -> None:
        self._speaking.discard(utterance)
        self._over_reply.discard(utterance)
        self._stop_hushing(utterance)

    def _stop_hushing(self, utterance: Utterance) -> None:
        self._hushing.pop(utterance, None)
        self._turns.hush(bool(self._hushing))

    def _meaning(self, utterance: Utterance) -> Overlap:
        words = utterance.new_words
        if utterance in self._over_reply or utterance in self._hushing:
            # The rest of a request is no nod, however short it is.
            is_awaited = self._turns.reply_asks or bool(utterance.taken)
            outlasts_echo = (
                utterance.ended_at - self._hushing.get(utterance, utterance.ended_at) > ECHO_TAIL_S
            )
            said = "" if outlasts_echo else self._turns.said_since(utterance.started_at)
            return over_the_reply(words, said, is_awaited)
        return "request" if words else "no_words"

    def _may_interrupt(self, utterance: Utterance) -> bool:
        """Somebody else's answer that has not begun is not theirs to end: they are answered after it."""
        answering = self._turns.answering
        is_their_own = answering is not None and answering.person == utterance.person
        return utterance in self._hushing and (is_their_own or utterance in self._over_reply)

    def _repeats_a_request(self, utterance: Utterance) -> bool:
        return any(_is_twin(utterance, request) for request in self._requests)

    def _is_clearest(self, utterance: Utterance) -> bool:
        """Of microphones that have the same words, the nearest names the speaker."""
        return not any(
            other.paused
            and other.loudest > 2 * utterance.loudest
            and other.ended_at < other.read_at
            and _is_twin(utterance, other)
            for other in self._speaking
        )


def _is_twin(utterance: Utterance, other: Utterance) -> bool:
    return other.person != utterance.person and bool(other.text) and is_same_speech(utterance, other)
