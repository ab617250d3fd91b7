"""What a room remembers in order to judge speech: the window, who opened it, and the talk around."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from agent import clock
from agent.attention.name import FEW_WORDS, Name, Naming, invites_a_name
from agent.attention.rules import Situation, Verdict, decide
from agent.attention.window import Kind, Window
from agent.hearing.dictation import Call
from agent.hearing.foreground import NEARER, WINDOW_S
from agent.hearing.utterance import Person, Utterance
from agent.hearing.words import words_of
from roomtone.rooms import RoomSettings

# For the request to begin, after the name alone.
SUMMONED_S = 8.0
# After this many follow-ups in a row it must be named again, or a chatty television would never stop.
MOST_FOLLOW_UPS = 5
# Talk counts as going on for this long after its last word.
TALK_LASTS_S = 6.0
LASTING_TALK_S = 4.0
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
        self._in_time: dict[Utterance, Kind] = {}
        self._talk: dict[Person, _Talk] = {}
        self._unnamed: _Unnamed | None = None
        self._request: Utterance | None = None
        self._is_engaged = False
        self._follow_ups = 0

    @property
    def overhears(self) -> bool:
        return self._settings().overhears

    @property
    def is_window_open(self) -> bool:
        return self._window.kind is not None

    def without_name(self, text: str) -> str:
        return self._name.find(text).request or text

    def on_voice(self, utterance: Utterance) -> None:
        """What counts is when it began. Talking over a reply is following it up."""
        if self.overhears and (talk := self._talk_before(utterance)):
            utterance.talk_level = talk.loudest
            is_over = utterance.started_at - talk.ended_at > REMARK_OVER_S
            utterance.is_talk_brief = is_over and talk.seconds <= LASTING_TALK_S
        if self._window.kind and not self._window.has_run_out:
            self._in_time.setdefault(utterance, self._window.kind)
        elif self._is_engaged and self._follow_ups < MOST_FOLLOW_UPS:
            self._in_time.setdefault(utterance, "follow_up")
        if self.overhears and self._name.written:
            is_free = utterance in self._in_time or utterance.is_held or utterance.accepted is not None
            utterance.call = Call(self._name.written, self._settings().attention == "wake" and not is_free)

    def expects(self, utterance: Utterance) -> bool:
        """Whether a sound with no words yet is likely to be for the assistant."""
        return not self.overhears or (utterance in self._in_time and not utterance.is_among_talk)

    def judge(self, utterance: Utterance, reply_asks: bool) -> Verdict:
        settings, talk = self._settings(), self._talk_before(utterance)
        naming = self._naming(utterance)
        if (earlier := utterance.accepted) and earlier.action == "reply" and not naming.is_call:
            return Verdict(earlier.action, earlier.reason, naming.said, naming.request, earlier.scores)
        request = self._request if self._request and self._request.person == utterance.person else None
        verdict = decide(
            Situation(
                "push" if utterance.is_held else settings.attention,
                naming,
                self._in_time.get(utterance, "closed"),
                self._follow_ups,
                reply_asks,
                _above_db(utterance.loudest, request.loudest)
                if request and utterance in self._in_time
                else None,
                _above_db(utterance.loudest, utterance.talk_level) if utterance.talk_level else None,
                talk is not None and talk.seconds > LASTING_TALK_S,
                utterance.is_fragment,
                settings.attention == "ambient" and self._is_everyday(utterance.text),
                0 < utterance.peak_at < utterance.ended_at - FALLEN_BACK_S,
            )
        )
        if utterance.is_held or not settings.overhears:
            return replace(verdict, said=utterance.text, is_complete=False)
        # Whisper may garble the name past all likeness, or leave it out.
        is_short = 0 < len(words_of(utterance.text)) <= SECOND_READING_WORDS
        is_another = naming.place == "another" and not utterance.was_called
        may_hide_it = is_short and utterance.is_alone and utterance.paused and not is_another
        is_in_doubt = (naming.place == "nearly" or may_hide_it) and not verdict.is_addressed
        if not is_in_doubt:
            return verdict
        mended = self._name.mended(utterance.text) if naming.place == "nearly" else ""
        return replace(verdict, listen_again_for=self._name.written, mended=mended)

    def on_finished(self, utterance: Utterance, verdict: Verdict) -> None:
        self._in_time.pop(utterance, None)
        if verdict.reason in ("not_named", "name_mentioned", "background", "no_words"):
            self._note_talk(utterance)
        elif verdict.reason == "stop":
            self.close(quietly=True)
        elif verdict.action == "close":
            self.close()
        elif verdict.action == "summon":
            self._request, self._follow_ups, self._is_engaged = utterance, 0, False
            if utterance.talk_level and not self._talk_before(utterance):
                self._talk[utterance.person] = _Talk(utterance.ended_at, utterance.talk_level, 0.0)
            self._window.open("summoned", max(SUMMONED_S, self._settings().follow_up_s))
            if self._settings().wake_chime:
                self._signals.chime_awake()
        elif verdict.action == "reply":
            self.on_request(utterance, is_follow_up=verdict.reason == "follow_up")
        self._close_if_over()

    def on_request(self, utterance: Utterance | None, *, is_follow_up: bool = False) -> None:
        if not (utterance and utterance.taken):
            self._follow_ups = self._follow_ups + 1 if is_follow_up else 0
        self._request, self._is_engaged = utterance, True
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

    def _note_talk(self, utterance: Utterance) -> None:
        if not self.overhears or utterance.taken:
            return
        earlier, now = self._talk_before(utterance), clock.now()
        is_lasting = earlier is not None and earlier.seconds > LASTING_TALK_S
        is_apart = utterance.stands_out or not (is_lasting or utterance.is_fragment)
        if is_apart and invites_a_name(utterance.text):
            self._await_name(utterance, utterance.text, AFTERTHOUGHT_S)
            if utterance.is_alone:  # Taken for talk, it would have the next try ignored too.
                return
        elif utterance.is_alone and 1 < len(words_of(utterance.text)) <= FEW_WORDS:
            self._await_name(utterance, f"{utterance.text.rstrip('.!')},", COMMA_S)
        voiced_s = utterance.voiced_windows * WINDOW_S
        # One stray word is no conversation.
        if len(words_of(utterance.text)) < 3 and (voiced_s < 1 or utterance.stands_out):
            return
        self._talk = {who: talk for who, talk in self._talk.items() if now - talk.ended_at < 60}
        loudest = math.sqrt(utterance.loudest * earlier.loudest) if earlier else utterance.loudest
        seconds = voiced_s + (earlier.seconds if earlier else 0)
        self._talk[utterance.person] = _Talk(utterance.ended_at, loudest, seconds)

    def _naming(self, utterance: Utterance) -> Naming:
        naming = self._name.find_after(self._just_asked(utterance), utterance.text)
        before = utterance.text.removesuffix(naming.said).rstrip(".! ")
        is_one_voice = utterance.paused and utterance.is_alone and utterance.talk_level is None
        if naming.place == "alone" and is_one_voice and 2 < len(words_of(before)) <= FEW_WORDS:
            return self._name.find_after(f"{before},", naming.said)  # The full stop is the recogniser's.
        return naming

    def _await_name(self, utterance: Utterance, text: str, within_s: float) -> None:
        self._unnamed = _Unnamed(text, utterance.person, utterance.loudest, utterance.ended_at + within_s)

    def _just_asked(self, utterance: Utterance) -> str:
        earlier = self._unnamed
        # While they go on speaking, the name may as well open a new request.
        if not (earlier and utterance.paused and earlier.person == utterance.person):
            return ""
        is_same_voice = utterance.loudest < earlier.loudest * NEARER
        return earlier.text if is_same_voice and utterance.started_at < earlier.until else ""

    def _talk_before(self, utterance: Utterance) -> _Talk | None:
        talk = self._talk.get(utterance.person)
        return talk if talk and utterance.started_at - talk.ended_at < TALK_LASTS_S else None


def _above_db(level: float, other: float) -> float:
    return 20 * math.log10(max(level, 1e-5) / max(other, 1e-5))
