"""What a room remembers in order to judge speech: the window, who opened it, and the talk around."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from agent.lang.words import words_of
from agent.runtime import clock
from agent.turns.addressing.rules import Situation, Verdict, decide
from agent.turns.addressing.speech import NEARER, OtherTalk, Person, Speech
from agent.turns.addressing.wake_word import FEW_WORDS, Name, Naming, invites_a_name
from agent.turns.addressing.window import Kind, Window
from roomtone.rooms import RoomSettings

# For the request to begin, after the name alone.
SUMMONED_S = 8.0
# After this many follow-ups in a row it must be named again, or a chatty television would never stop.
MOST_FOLLOW_UPS = 5
# Talk counts as going on for this long after its last word.
TALK_LASTS_S = 6.0
LASTING_TALK_S = 4.0
TALK_REMEMBERED_S = 60.0
# Shorter talk was only a remark if this much silence followed. Otherwise it is the start of more.
REMARK_OVER_S = 1.0
# A name that comes this soon after a request belongs to it.
AFTERTHOUGHT_S = 1.2
# After any other few words, only a name this close does: it is the end of the same sentence.
COMMA_S = 0.7
SECOND_READING_WORDS = 16
# A speaker stresses some syllable sooner than this.
FALLEN_BACK_S = 1.3


class Signals(Protocol):
    def show_window(self, seconds: float | None) -> None: ...
    def chime_awake(self) -> None: ...
    def chime_closing(self) -> None: ...


@dataclass(frozen=True)
class _Talk:
    ended_at: float
    loudest: float
    seconds: float


@dataclass(frozen=True)
class _Unnamed:
    """Words that a name may yet follow."""

    text: str
    person: Person
    loudest: float
    until: float


class Attention:
    def __init__(
        self,
        name: str | None,
        settings: Callable[[], RoomSettings],
        signals: Signals,
        is_everyday: Callable[[str], bool],
    ) -> None:
        self._name = Name(name)
        self._settings = settings
        self._signals = signals
        self._is_everyday = is_everyday
        self._window = Window(signals.show_window, self._close_if_over)
        self._in_time: dict[Speech, Kind] = {}
        self._talk: dict[Person, _Talk] = {}
        self._unnamed: _Unnamed | None = None
        self._request: Speech | None = None
        self._is_engaged = False
        self._follow_ups = 0
        self._is_doubtful = False  # the call that began this exchange

    @property
    def overhears(self) -> bool:
        return self._settings().overhears

    @property
    def wake_word(self) -> str | None:
        """In a room that listens for it."""
        return self._name.written if self.overhears else None

    @property
    def is_window_open(self) -> bool:
        return self._window.kind is not None

    @property
    def is_summoned(self) -> bool:
        return self._window.kind == "summoned"

    def rename(self, name: str | None) -> None:
        self._name = Name(name)

    def without_name(self, text: str) -> str:
        return self._name.find(text).request or text

    def talk_around(self, speech: Speech) -> OtherTalk | None:
        if not (self.overhears and (talk := self._talk_before(speech))):
            return None
        is_over = speech.started_at - talk.ended_at > REMARK_OVER_S
        return OtherTalk(talk.loudest, is_brief=is_over and talk.seconds <= LASTING_TALK_S)

    def on_voice(self, speech: Speech) -> None:
        """What counts is when it began. Talking over a reply is following it up."""
        if self._window.kind and not self._window.has_run_out:
            self._in_time.setdefault(speech, self._window.kind)
        elif self._is_engaged and self._follow_ups < MOST_FOLLOW_UPS:
            self._in_time.setdefault(speech, "follow_up")

    def needs_name(self, speech: Speech) -> bool:
        return self._settings().attention == "wake" and not (speech in self._in_time or speech.is_held)

    def expects(self, speech: Speech) -> bool:
        """Whether a sound with no words yet is likely to be for the assistant."""
        return not self.overhears or (speech in self._in_time and not speech.is_among_talk)

    def judge(self, speech: Speech, reply_asks: bool, earlier: Verdict | None = None) -> Verdict:
        """`earlier` took it as a request, and stands however the words are read later."""
        settings, talk = self._settings(), self._talk_before(speech)
        naming = self._naming(speech)
        if earlier and earlier.action == "reply" and not naming.is_call:
            return Verdict(earlier.action, earlier.reason, naming.said, naming.request, earlier.scores)
        request = self._request if self._request and self._request.person == speech.person else None
        verdict = decide(
            Situation(
                "push" if speech.is_held else settings.attention,
                naming,
                self._in_time.get(speech, "closed"),
                self._follow_ups,
                reply_asks,
                _above_db(speech.loudest, request.loudest) if request and speech in self._in_time else None,
                _above_db(speech.loudest, speech.talk_level) if speech.talk_level else None,
                talk is not None and talk.seconds > LASTING_TALK_S,
                speech.is_fragment,
                settings.attention == "ambient" and self._is_everyday(speech.text),
                0 < speech.peak_at < speech.ended_at - FALLEN_BACK_S,
                self._is_doubtful,
            )
        )
        if speech.is_held or not settings.overhears:
            return replace(verdict, said=speech.text, is_complete=False)
        # Whisper may garble the name past all likeness, or leave it out.
        is_short = 0 < len(words_of(speech.text)) <= SECOND_READING_WORDS
        is_another = naming.place == "another" and not speech.was_called
        may_hide_it = is_short and speech.is_alone and speech.paused and not is_another
        is_in_doubt = (naming.place == "nearly" or may_hide_it) and not verdict.is_addressed
        if not is_in_doubt:
            return verdict
        mended = self._name.mended(speech.text) if naming.place == "nearly" else ""
        return replace(verdict, listen_again_for=self._name.written, mended=mended)

    def on_finished(self, speech: Speech, verdict: Verdict, voiced_s: float) -> None:
        self._in_time.pop(speech, None)
        if verdict.reason in ("named", "name_alone"):
            self._is_doubtful = speech.is_call_doubtful
        if verdict.reason in ("not_named", "name_mentioned", "background", "no_words"):
            self._note_talk(speech, voiced_s)
        elif verdict.reason == "stop":
            self.close(quietly=True)
        elif verdict.action == "close":
            self.close()
        elif verdict.action == "summon":
            self._request, self._follow_ups, self._is_engaged = speech, 0, False
            if speech.talk_level and not self._talk_before(speech):
                self._talk[speech.person] = _Talk(speech.ended_at, speech.talk_level, 0.0)
            self._window.open("summoned", max(SUMMONED_S, self._settings().follow_up_s))
            if self._settings().wake_chime:
                self._signals.chime_awake()
        elif verdict.action == "reply":
            self.on_request(speech, is_follow_up=verdict.reason == "follow_up")
        self._close_if_over()

    def on_accepted(self, speech: Speech | None) -> None:
        """A typed request, or an overheard one. Where people have been talking, that is only a guess."""
        if speech and (talk := self._talk.get(speech.person)):
            self._is_doubtful = speech.started_at - talk.ended_at < TALK_REMEMBERED_S
        self.on_request(speech)

    def on_request(self, speech: Speech | None, *, is_follow_up: bool = False) -> None:
        if not (speech and speech.taken):
            self._follow_ups = self._follow_ups + 1 if is_follow_up else 0
        # If the call was none, other people's talk would be answered turn after turn.
        if self._is_doubtful and speech:
            self._follow_ups, self._is_doubtful = MOST_FOLLOW_UPS, False
        self._request, self._is_engaged = speech, True
        self._window.close()

    def on_reply_over(self) -> None:
        was_engaged, self._is_engaged = self._is_engaged, False
        settings = self._settings()
        if not (was_engaged and settings.overhears and settings.follow_up_s):
            return
        if self._follow_ups < MOST_FOLLOW_UPS:
            self._window.open("follow_up", settings.follow_up_s)
        elif settings.closing_chime:
            self._signals.chime_closing()

    def close(self, *, quietly: bool = False) -> None:
        was_open, self._is_engaged = self.is_window_open, False
        self._window.close()
        self._in_time.clear()
        if was_open and not quietly and self.overhears and self._settings().closing_chime:
            self._signals.chime_closing()

    def _close_if_over(self) -> None:
        if self._window.has_run_out and not self._in_time:
            self.close()

    def _note_talk(self, speech: Speech, voiced_s: float) -> None:
        if not self.overhears or speech.taken:
            return
        earlier, now = self._talk_before(speech), clock.now()
        is_lasting = earlier is not None and earlier.seconds > LASTING_TALK_S
        is_apart = speech.stands_out or not (is_lasting or speech.is_fragment)
        if is_apart and invites_a_name(speech.text):
            self._await_name(speech, speech.text, AFTERTHOUGHT_S)
            if speech.is_alone:  # Taken for talk, it would have the next try ignored too.
                return
        elif speech.is_alone and 1 < len(words_of(speech.text)) <= FEW_WORDS:
            self._await_name(speech, f"{speech.text.rstrip('.!')},", COMMA_S)
        # One stray word is no conversation.
        if len(words_of(speech.text)) < 3 and (voiced_s < 1 or speech.stands_out):
            return
        self._talk = {
            who: talk for who, talk in self._talk.items() if now - talk.ended_at < TALK_REMEMBERED_S
        }
        loudest = math.sqrt(speech.loudest * earlier.loudest) if earlier else speech.loudest
        seconds = voiced_s + (earlier.seconds if earlier else 0)
        self._talk[speech.person] = _Talk(speech.ended_at, loudest, seconds)

    def _naming(self, speech: Speech) -> Naming:
        naming = self._name.find_after(self._just_asked(speech), speech.text)
        before = speech.text.removesuffix(naming.said).rstrip(".! ")
        is_one_voice = speech.paused and speech.is_alone and speech.talk_level is None
        if naming.place == "alone" and is_one_voice and 2 < len(words_of(before)) <= FEW_WORDS:
            return self._name.find_after(f"{before},", naming.said)  # The full stop is the recogniser's.
        return naming

    def _await_name(self, speech: Speech, text: str, within_s: float) -> None:
        self._unnamed = _Unnamed(text, speech.person, speech.loudest, speech.ended_at + within_s)

    def _just_asked(self, speech: Speech) -> str:
        earlier = self._unnamed
        # While they go on speaking, the name may as well open a new request.
        if not (earlier and speech.paused and earlier.person == speech.person):
            return ""
        is_same_voice = speech.loudest < earlier.loudest * NEARER
        return earlier.text if is_same_voice and speech.started_at < earlier.until else ""

    def _talk_before(self, speech: Speech) -> _Talk | None:
        talk = self._talk.get(speech.person)
        return talk if talk and speech.started_at - talk.ended_at < TALK_LASTS_S else None


def _above_db(level: float, other: float) -> float:
    return 20 * math.log10(max(level, 1e-5) / max(other, 1e-5))
