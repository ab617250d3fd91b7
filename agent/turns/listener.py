"""Follows one microphone: when speech starts, what it says, and when it is finished."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Protocol

import numpy as np

from agent.audio.echo import Damper, EchoGuard, OwnSound
from agent.audio.music_guard import MusicGuard
from agent.audio.samples import SAMPLE_RATE, WINDOW_S, Samples
from agent.audio.vad import VoiceDetector
from agent.runtime import clock
from agent.stt.engines import SttEngines
from agent.stt.stream import HearingError, Keyword
from agent.turns.addressing.rules import Verdict
from agent.turns.addressing.speech import OtherTalk, Person
from agent.turns.foreground import LEAD_IN_WINDOWS, Foreground
from agent.turns.recognition import FloorForReader, Reader
from agent.turns.utterance import Utterance
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

VOICE = 0.5
# One window of voice is often a clink; each further one delays a barge-in.
ONSET_WINDOWS = 2
# The level shows a pause sooner than Silero does. If Silero still hears a voice after these
# windows, it is only quiet speech.
FADED = 1 / 20
EARLY_PAUSE_WINDOWS = range(2, 6)
LEAD_IN_OVER_ECHO_WINDOWS = 3
# The rest of a long pause is left out of the sound to be read, which keeps Whisper's window short.
KEPT_PAUSE_WINDOWS = 5
INTERIM_EVERY_S = 0.6
INTERIM_AT_TALK_EVERY_S = 1.5
# A room that is never quiet must not hold a turn open for ever.
LONGEST_UTTERANCE_S = 90.0
LONGEST_AMONG_TALK_S = 15.0
# Talk is let go in pieces, which overlap so that no name is cut in two.
PIECE_OF_TALK_S = 5.0
OVERLAP_S = 0.9
# The release of the button arrives before the last of the sound.
RELEASE_LAG_S = 0.15
_RECENT_WINDOWS = round(12 / WINDOW_S)


class FloorForListener(FloorForReader, Protocol):
    def continues(self, utterance: Utterance, now: float) -> bool: ...
    def talk_around(self, utterance: Utterance) -> OtherTalk | None: ...
    def on_voice(self, utterance: Utterance, *, is_noisy: bool) -> Keyword | None: ...
    async def settle(self, utterance: Utterance) -> Verdict: ...
    def on_finished(self, utterance: Utterance) -> Verdict: ...
    def on_failure(self, utterance: Utterance, error: HearingError) -> None: ...


class Listener:
    def __init__(
        self,
        person: Person,
        stt_engines: SttEngines,
        own_sound: OwnSound,
        floor: FloorForListener,
        room: Callable[[], RoomSettings],
        music: OwnSound | None = None,
    ) -> None:
        self.person = person
        self.utterance: Utterance | None = None
        self._stt_engines = stt_engines
        self._floor = floor
        self._room = room
        self._voice_detector = VoiceDetector()
        self._echo_guard = EchoGuard(own_sound)
        self._damper = Damper()
        self._music_guard = MusicGuard(music or OwnSound(SAMPLE_RATE))
        self._foreground = Foreground()
        self._reader = Reader(stt_engines, room, floor)
        self._previous: Utterance | None = None
        self._is_answered = False  # the utterance, before they went on
        self._lead_in: deque[Samples] = deque(maxlen=LEAD_IN_WINDOWS)
        self._recent_voice: deque[bool] = deque(maxlen=_RECENT_WINDOWS)
        self._voiced_run = self._quiet_run = self._faded_run = 0
        self._interim_at = 0.0
        self._work: asyncio.Task[None] | None = None
        self._held = False
        self._release: asyncio.TimerHandle | None = None
        self._must_finish = False

    @property
    def is_noisy(self) -> bool:
        """It has heard voices for most of the last while: a television, or a party."""
        return sum(self._recent_voice) > 0.6 * _RECENT_WINDOWS

    def hear(self, window: Samples) -> None:
        now = clock.now()
        is_echo = self._echo_guard.is_echo(window, now)
        window, is_music = self._music_guard.cleaned(window, now)
        is_voice = self._voice_detector(window) >= VOICE and not (is_echo or is_music)
        window = self._damper.damped(window, self._echo_guard.expected)
        is_undamped = is_echo and self._echo_guard.expected is None
        if is_undamped and self._echo_guard.has_lasted and not self.utterance:
            # Whisper would read our last words as the start of theirs.
            while len(self._lead_in) >= LEAD_IN_OVER_ECHO_WINDOWS:
                self._lead_in.popleft()
        level = self._foreground.hear(window)
        voiced = self._is_voiced(is_voice, level, now)
        self._recent_voice.append(voiced)
        self._voiced_run = self._voiced_run + 1 if voiced else 0
        self._lead_in.append(window)
        utterance = self.utterance
        if utterance and self._foreground.breaks_into(utterance, level) and self._is_talk() and voiced:
            utterance.loudest = talk_level = self._foreground.earlier_loudest
            utterance = self._cut(self._foreground.rose_s_ago(), now)
            utterance.talk_level = utterance.talk_level or talk_level
        if (not utterance or utterance.paused) and self._voiced_run >= ONSET_WINDOWS:
            utterance = self._on_voice(now)
        if not utterance:
            return
        self._quiet_run = self._quiet_run + 1 if utterance.paused or not voiced else 0
        if self._quiet_run <= KEPT_PAUSE_WINDOWS:
            self._pass_on(utterance)
        if not utterance.paused:
            self._follow(utterance, level, voiced, now)

    def hold(self, is_down: bool) -> None:
        if self._release:
            self._release.cancel()
        if is_down:
            self._held = True
            self.start_afresh()
            if self.utterance and self.utterance.paused:  # It was about to end, and now stays open.
                self._must_finish = False
                self._on_pause(self.utterance)
        elif self._held:
            self._release = asyncio.get_running_loop().call_later(RELEASE_LAG_S, self._on_release)

    def start_afresh(self) -> None:
        """The next words are a new request, however soon they come."""
        if self._previous:
            self._previous.stt_stream.close()
        self._previous = None

    def forget(self) -> None:
        """Drops what is being said, too."""
        self._start(None)
        self.start_afresh()
        if self.utterance:
            self.utterance.stt_stream.close()
        self.utterance = None
        self._must_finish = False

    async def aclose(self) -> None:
        if self._release:
            self._release.cancel()
        self.forget()
        await self._reader.turn_detector.aclose()

    def _is_voiced(self, is_voice: bool, level: float, now: float) -> bool:
        room = self._room()
        may_listen = (self._held or room.attention != "push") and not self._must_finish
        is_behind = self._foreground.is_behind(self.utterance, level, is_voice, now, room.overhears)
        has_faded = self.utterance is not None and level < self.utterance.loudest * FADED
        self._faded_run = self._faded_run + 1 if has_faded else 0
        return is_voice and not is_behind and may_listen and self._faded_run not in EARLY_PAUSE_WINDOWS

    def _is_talk(self) -> bool:
        is_ours = self._held or self._is_answered or self._reader.verdict.interest in ("addressed", "likely")
        return self._room().overhears and not is_ours

    def _on_release(self) -> None:
        self._held = False
        if self.utterance:
            self._must_finish = True
            self._on_pause(self.utterance)

    def _on_voice(self, now: float, ago_s: float = ONSET_WINDOWS * WINDOW_S) -> Utterance:
        if self.utterance:
            self._reader.hesitancy.on_pause_outlasted(now - ago_s - self.utterance.ended_at, now)
        elif self._previous and self._floor.continues(self._previous, now):
            self.utterance, self._previous = self._previous, None
            self.utterance.go_on()
        else:
            last = self._previous
            summons = last.stt_stream.sound() if last and self._reader.verdict.action == "summon" else None
            self.forget()
            self._reader.begin()
            stt_stream = self._stt_engines.stt_stream(self._room(), local_only=self._room().overhears)
            self.utterance = Utterance(self.person, now - ago_s, now, stt_stream=stt_stream, summons=summons)
            self._interim_at, self._is_answered = now, False
        self._start(None)
        self.utterance.paused = False
        self.utterance.is_held |= self._held
        self.utterance.is_over_echo |= self._echo_guard.expected is not None
        if talk := self._floor.talk_around(self.utterance):
            self.utterance.talk_level, self.utterance.is_talk_brief = talk.level, talk.is_brief
        self._reader.wake_word = self._floor.on_voice(self.utterance, is_noisy=self.is_noisy)
        return self.utterance

    def _cut(self, ago_s: float, now: float) -> Utterance:
        """Lets go of talk that is still going on, and starts a new utterance a moment back."""
        talk = self.utterance
        assert talk
        talk.is_fragment, talk.ended_at = True, now
        self.forget()
        self._finish(talk)
        utterance = self._on_voice(now, ago_s=0)
        self._lead_in.clear()
        self._lead_in.append(self._foreground.sound(ago_s))
        return utterance

    def _pass_on(self, utterance: Utterance) -> None:
        samples = np.concatenate(self._lead_in)
        self._lead_in.clear()
        utterance.stt_stream.add(samples)
        utterance.samples += len(samples)
        self._reader.turn_detector.push(samples)

    def _follow(self, utterance: Utterance, level: float, voiced: bool, now: float) -> None:
        longest_s = LONGEST_AMONG_TALK_S if utterance.is_among_talk else LONGEST_UTTERANCE_S
        self._must_finish = self._reader.verdict.is_complete or now - utterance.started_at > longest_s
        if not voiced or self._must_finish:
            self._on_pause(utterance)
            return
        utterance.voiced_windows += 1
        utterance.loudest = max(utterance.loudest, level)
        if level > utterance.loudest / 2:
            utterance.peak_at = now
        # Silero holds on for a tenth of a second after the last sound, which the level does not.
        if level > utterance.loudest / 15 or now - utterance.ended_at > 4 * WINDOW_S:
            utterance.ended_at = now
        is_free = not self._work or self._work.done()
        every_s = (
            INTERIM_AT_TALK_EVERY_S if utterance.is_background(self._reader.verdict) else INTERIM_EVERY_S
        )
        if is_free and now - self._interim_at >= every_s and level > utterance.loudest / 4:
            self._interim_at = now
            self._start(self._interim(utterance))

    def _on_pause(self, utterance: Utterance) -> None:
        utterance.paused = True
        utterance.clarity_db = self._foreground.clarity_db(utterance)
        self._start(self._consider_the_end(utterance))

    def _start(self, work: Coroutine[None, None, None] | None) -> None:
        if self._work and self._work is not asyncio.current_task():
            self._work.cancel()
        self._work = asyncio.create_task(work) if work else None

    async def _interim(self, utterance: Utterance) -> None:
        began = clock.now()
        is_read = await self._reader.interim(utterance)
        if is_read and self._is_talk() and began - utterance.started_at > PIECE_OF_TALK_S:
            now = clock.now()
            self._cut(now - began + OVERLAP_S, now).is_fragment = True

    async def _consider_the_end(self, utterance: Utterance) -> None:
        try:
            # It may be no pause at all. Finding no words in it, the reply would go on over them.
            if tail_s := self._echo_guard.tail_s(clock.now()):
                await asyncio.sleep(tail_s)
            wait_s = await self._reader.read(utterance, is_ended_otherwise=self._must_finish or self._held)
            if not self._must_finish:
                too_long_at = utterance.started_at + LONGEST_UTTERANCE_S
                ends_at = too_long_at if self._held else utterance.ended_at + wait_s
                await asyncio.sleep(ends_at - clock.now())
            self._reader.verdict = await self._floor.settle(utterance)
            await self._reader.read_as_chosen(utterance)
        except HearingError as error:
            self._fail(utterance, error)
            return
        except Exception:  # Otherwise the utterance would hold the floor until they spoke again.
            log.exception("Reading an utterance failed")
            self._fail(utterance, HearingError("Hearing failed inside roomtone.", "The log has the cause."))
            return
        self.utterance, self._previous = None, utterance
        if self._finish(utterance).action != "reply":
            self._foreground.lower_the_bar()
        if self._must_finish:
            self.forget()

    def _finish(self, utterance: Utterance) -> Verdict:
        verdict = self._reader.verdict = self._floor.on_finished(utterance)
        self._is_answered |= verdict.action == "reply"
        if not (verdict.is_request and verdict.has_new_words):
            utterance.text = utterance.taken
        else:
            if utterance.taken:
                self._reader.hesitancy.on_cut_off(clock.now())
            self._reader.hesitancy.on_turn()
        return verdict

    def _fail(self, utterance: Utterance, error: HearingError) -> None:
        self.forget()
        self._floor.on_failure(utterance, error)
