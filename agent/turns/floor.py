"""The one arbiter of a room: whose words are a request, and what they do to a reply under way."""

from dataclasses import dataclass, replace
from typing import Protocol

from agent.audio.samples import WINDOW_S
from agent.lang import phrasing
from agent.runtime import clock
from agent.stt.stream import HearingError, Keyword
from agent.turns.addressing.attention import Attention
from agent.turns.addressing.bids import Bids
from agent.turns.addressing.rules import NO_WORDS, Interest, Verdict
from agent.turns.addressing.speech import OtherTalk
from agent.turns.barge_in import (
    Overlap,
    is_same_speech,
    may_become_a_backchannel,
    over_the_reply,
    says_stop,
)
from agent.turns.utterance import Utterance

# Speech that resumes this soon was a pause that we took for the end. Longer, and a real
# interruption is glued to the request before it.
RESUMES_WITHIN_S = 1.5
# After a longer wait of ours, it still is while they have had no time to take in the answer.
REACTION_S = 0.5
RESUMES_AT_MOST_S = 4.0
# A sound that is still no words after this long is not a person, and the reply goes on.
WORDLESS_PAUSE_S = 1.5
# Bursts of it for longer than this no longer pause the reply at all, until there are words.
LASTING_NOISE_S = 3.0
# An echo stops soon after the reply is paused. Shorter, and a slow loudspeaker is taken for a person;
# longer, and a person who repeats one of its options is taken for an echo.
ECHO_TAIL_S = 0.6
# More than two phones' paths and a reverberant room can put between the ends of the same words.
OUTLASTS_S = 0.8
SYLLABLE_S = 0.25
_REQUESTS_KEPT = 4
_NOT_MORE_WORDS = ("no_words", "echo", "backchannel")


class ConversationForFloor(Protocol):
    """The conversation, as far as the floor needs to know it."""

    @property
    def answering(self) -> Utterance | None:
        """The spoken request whose reply is under way."""

    @property
    def is_replying(self) -> bool: ...
    @property
    def is_ringing(self) -> bool: ...
    @property
    def sounding_since(self) -> float | None: ...
    @property
    def reply_asks(self) -> bool: ...
    def said_since(self, moment: float) -> str: ...
    def set_paused(self, is_paused: bool) -> None: ...
    def interrupt(self) -> None: ...
    def show(self, utterance: Utterance, verdict: Verdict) -> None: ...
    def speculate(self, utterance: Utterance, verdict: Verdict) -> None: ...
    def discard(self, utterance: Utterance) -> None: ...
    def request(self, utterance: Utterance, verdict: Verdict) -> None: ...
    def ignore(self, utterance: Utterance, verdict: Verdict, accepted: Verdict | None) -> None: ...
    def could_not_hear(self, error: HearingError, *, is_expected: bool) -> None: ...


@dataclass
class _Claim:
    """How an utterance that is under way has been judged, and how it stands to the reply."""

    verdict: Verdict = NO_WORDS  # on the latest reading
    accepted: Verdict | None = None  # if it has been taken as a request already
    began_over_reply: bool = False  # while it was sounding
    may_stop_reply: bool = False
    is_noisy: bool = False
    pausing_since: float | None = None
    outlasted_pause: bool = False  # so it is no echo
    stopped_reply: bool = False
    met_ringing: bool = False
    lost_to_room: bool = False


class Floor:
    def __init__(self, conversation: ConversationForFloor, attention: Attention, bids: Bids) -> None:
        self._conversation = conversation
        self._attention = attention
        self._bids = bids
        self._claims: dict[Utterance, _Claim] = {}
        self._requests: dict[Utterance, Verdict] = {}  # the latest

    @property
    def is_free(self) -> bool:
        return not any(
            (each.text or not each.paused) and claim.verdict.interest != "background"
            for each, claim in self._claims.items()
        )

    @property
    def is_called(self) -> bool:
        """Whether somebody is speaking to the assistant, or has called it and is about to."""
        return self._attention.is_summoned or any(
            claim.verdict.interest == "addressed"
            or (self._attention.expects(each) and each.voiced_windows * WINDOW_S > SYLLABLE_S)
            for each, claim in self._claims.items()
        )

    def continues(self, utterance: Utterance, now: float) -> bool:
        since = self._conversation.sounding_since
        is_unheard = utterance is self._conversation.answering and (since is None or now - since < REACTION_S)
        within_s = RESUMES_AT_MOST_S if is_unheard else RESUMES_WITHIN_S
        is_soon = now - utterance.ended_at < within_s
        return utterance in self._requests and is_soon and not utterance.is_among_talk

    def talk_around(self, utterance: Utterance) -> OtherTalk | None:
        return self._attention.talk_around(utterance)

    def on_voice(self, utterance: Utterance, *, is_noisy: bool) -> Keyword | None:
        """Gives the name that the recogniser should allow for."""
        self._conversation.discard(utterance)
        self._attention.on_voice(utterance)
        claim = self._claims.get(utterance)
        # Noise that was given no words leaves a person's first word its full rights.
        if not claim or not utterance.text:
            self._release(utterance)
            claim = self._claims[utterance] = _Claim(
                claim.verdict if claim else self._requests.get(utterance, NO_WORDS),
                self._requests.get(utterance),
                began_over_reply=self._conversation.sounding_since is not None,
                may_stop_reply=self._conversation.is_replying
                and (self._is_answered(utterance) or not is_noisy),
                is_noisy=is_noisy or utterance.talk_level is not None,
            )
        is_lasting_noise = not utterance.text and clock.now() - utterance.started_at > LASTING_NOISE_S
        may_pause = claim.may_stop_reply and not is_lasting_noise and self._attention.expects(utterance)
        if may_pause and claim.pausing_since is None:
            self._pause_reply(claim, since=clock.now())
        name = self._attention.wake_word
        return Keyword(name, self._attention.needs_name(utterance) and not claim.accepted) if name else None

    def on_better_words(self, utterance: Utterance) -> Verdict:
        """The verdict on the words before them stands."""
        claim = self._claims[utterance]
        claim.accepted = claim.verdict
        return self.on_words(utterance, may_be_all=True)

    def on_words(self, utterance: Utterance, may_be_all: bool) -> Verdict:
        claim, verdict = self._claims[utterance], self._judge(utterance)
        is_stop = verdict.reason == "stop"
        if (verdict.is_addressed or is_stop) and not self._repeats_a_request(utterance):
            if not (self._attention.overhears and (is_stop or verdict.is_early or verdict.action == "close")):
                self._conversation.show(utterance, verdict)
            # The reply is paused already, so waiting for the next reading costs them nothing.
            is_too_early = (
                claim.pausing_since and not utterance.paused and may_become_a_backchannel(utterance.new_words)
            )
            if is_stop or not is_too_early:
                self._stop_reply(utterance, insists=is_stop and (may_be_all or claim.is_noisy))
        elif claim.pausing_since and (
            utterance.paused
            or verdict.reason in ("background", "model")
            or clock.now() - claim.pausing_since > WORDLESS_PAUSE_S
        ):
            self._pause_reply(claim, since=None)
        if verdict.is_request and may_be_all and not (verdict.is_early or self._is_duplicate(utterance)):
            self._conversation.speculate(utterance, verdict)
        self._tell_other_rooms()
        return verdict

    async def settle(self, utterance: Utterance) -> Verdict:
        """Rooms that overhear may all have heard it."""
        verdict = self._judge(utterance)
        is_wanted = verdict.is_request or verdict.action == "summon"
        if self._attention.overhears and is_wanted and not self._is_duplicate(utterance):
            winner = await self._bids.better_room(verdict.said, utterance.clarity_db, utterance.ended_at)
            self._claims[utterance].lost_to_room = winner is not None
        return verdict

    def on_finished(self, utterance: Utterance) -> Verdict:
        claim, verdict = self._claims[utterance], self._judge(utterance)
        if verdict.action != "ignore" and (claim.lost_to_room or self._is_duplicate(utterance)):
            reason = "other_room" if claim.lost_to_room else "duplicate"
            verdict = replace(verdict, action="ignore", reason=reason)
        elif claim.accepted and claim.stopped_reply and verdict.reason in _NOT_MORE_WORDS:
            # A partial reading showed more words and ended the reply, but there were none.
            verdict = replace(claim.accepted, interest=verdict.interest, has_new_words=False)
        claim.verdict = verdict
        if verdict.is_addressed or verdict.reason == "stop":
            self._stop_reply(utterance, insists=verdict.reason == "stop" or self._conversation.is_ringing)
        self._attention.on_finished(utterance, verdict, utterance.voiced_windows * WINDOW_S)
        if verdict.is_request:
            self._requests.pop(utterance, None)
            self._requests = dict([*self._requests.items(), (utterance, verdict)][-_REQUESTS_KEPT:])
            self._conversation.request(utterance, verdict)
        else:
            self._conversation.ignore(utterance, verdict, claim.accepted)
        self._release(utterance)
        return verdict

    def on_failure(self, utterance: Utterance, error: HearingError) -> None:
        is_expected = self._attention.expects(utterance)
        self.abandon(utterance)
        self._conversation.could_not_hear(error, is_expected=is_expected)

    def abandon(self, utterance: Utterance) -> None:
        claim = self._claims.get(utterance, _Claim())
        self._attention.on_finished(utterance, NO_WORDS, utterance.voiced_windows * WINDOW_S)
        self._conversation.ignore(utterance, replace(NO_WORDS, scores=claim.verdict.scores), claim.accepted)
        self._release(utterance)

    def _release(self, utterance: Utterance) -> None:
        self._pause_reply(self._claims.pop(utterance, _Claim()), since=None)
        self._tell_other_rooms()

    def _pause_reply(self, claim: _Claim, since: float | None) -> None:
        claim.pausing_since = since
        self._conversation.set_paused(any(each.pausing_since for each in self._claims.values()))

    def _tell_other_rooms(self) -> None:
        may_bid = any(each.verdict.interest in ("addressed", "likely") for each in self._claims.values())
        self._bids.set_hearing(may_bid and self._attention.overhears)

    def _judge(self, utterance: Utterance) -> Verdict:
        claim = self._claims[utterance]
        verdict = self._attention.judge(utterance, self._conversation.reply_asks, claim.accepted)
        if (meaning := self._meaning(utterance)) != "request":
            verdict = replace(verdict, action="ignore", reason=meaning, is_complete=False)
        claim.verdict = replace(verdict, interest=_interest(utterance, verdict))
        return claim.verdict

    def _meaning(self, utterance: Utterance) -> Overlap:
        claim, words, conversation = self._claims[utterance], utterance.new_words, self._conversation
        meaning: Overlap = "request" if words else "no_words"
        if claim.began_over_reply or claim.may_stop_reply:
            if claim.pausing_since and utterance.ended_at - claim.pausing_since > ECHO_TAIL_S:
                claim.outlasted_pause = True
            said = "" if claim.outlasted_pause else conversation.said_since(utterance.started_at)
            # The rest of a request is no backchannel, however short it is.
            meaning = over_the_reply(words, said, conversation.reply_asks or bool(utterance.taken))
        if meaning not in ("request", "backchannel"):
            return meaning
        text = self._attention.without_name(utterance.text)
        claim.met_ringing |= conversation.is_ringing
        # A television says "okay" too.
        is_a_person = not claim.is_noisy or utterance.stands_out or text != utterance.text
        may_dismiss = claim.met_ringing and is_a_person and utterance.paused and not conversation.reply_asks
        if may_dismiss and phrasing.acknowledges_ringing(text):
            return "stop"
        has_something_to_stop = conversation.is_replying or claim.met_ringing or claim.stopped_reply
        is_stop = has_something_to_stop and says_stop(text, among_talk=claim.is_noisy and not utterance.taken)
        # "Juniper, stop the timer" begins in the same way.
        return "stop" if is_stop and (utterance.paused or text == utterance.text) else meaning

    def _is_answered(self, utterance: Utterance) -> bool:
        answering = self._conversation.answering
        return answering is not None and answering.person == utterance.person

    def _stop_reply(self, utterance: Utterance, *, insists: bool = False) -> None:
        """Somebody else's answer that has not begun is not theirs to end: they are answered after it."""
        claim = self._claims[utterance]
        is_call = claim.verdict.reason in ("named", "name_alone")
        is_over_reply = claim.began_over_reply or (is_call and self._conversation.sounding_since is not None)
        may = (claim.may_stop_reply or is_call) and (is_over_reply or self._is_answered(utterance))
        if not claim.stopped_reply and (insists or may):
            claim.stopped_reply = True
            self._conversation.interrupt()

    def _is_duplicate(self, utterance: Utterance) -> bool:
        return self._repeats_a_request(utterance) or not self._is_clearest(utterance)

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
            and claim.verdict.interest != "background"
            and other.loudest > 2 * utterance.loudest
            and _is_twin(utterance, other)
            for other, claim in self._claims.items()
        )


def _interest(utterance: Utterance, verdict: Verdict) -> Interest:
    if verdict.is_addressed or verdict.reason == "stop":
        return "addressed"
    is_worded = not utterance.is_fragment and phrasing.is_worded_as_request(utterance.text)
    if is_worded or verdict.listen_again_for:
        return "likely"
    is_talk = verdict.reason in ("not_named", "name_mentioned", "background") and len(utterance.new_words) > 3
    return "background" if is_talk else "unknown"


def _is_twin(utterance: Utterance, other: Utterance) -> bool:
    return other.person != utterance.person and bool(other.text) and is_same_speech(utterance, other)
