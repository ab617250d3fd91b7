"""Follows one microphone: when speech starts, what it says, and when it is finished."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Protocol

import numpy as np
from livekit import rtc

from agent.hearing.dictation import HearingError, Reading
from agent.hearing.ears import Ears
from agent.hearing.echo import EchoGuard, OwnSound
from agent.hearing.mel import SAMPLE_RATE, Samples, as_pcm
from agent.hearing.turn_end import DANGLING, UNFINISHED, is_dangling, wait_for_more
from agent.hearing.utterance import Person, Utterance
from agent.hearing.words import words_of
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

WINDOW_SAMPLES = 512
WINDOW_S = WINDOW_SAMPLES / SAMPLE_RATE
VOICE = 0.5
# One window of voice is often a clink; each further one delays a barge-in.
ONSET_WINDOWS = 2
SHORTEST_WORD_WINDOWS = 4
# The level shows a pause sooner than Silero does. If Silero still hears a voice after these
# windows, it is only quiet speech.
FADED = 1 / 20
EARLY_PAUSE_WINDOWS = range(2, 6)
# Silero notices a soft first syllable late.
LEAD_IN_WINDOWS = 12
LEAD_IN_OVER_ECHO_WINDOWS = 3
# The rest of a long pause is left out of the sound to be read, which keeps Whisper's window short.
KEPT_PAUSE_WINDOWS = 5
GLANCE_EVERY_S = 0.6
# A room that is never quiet must not hold a turn open for ever.
LONGEST_UTTERANCE_S = 90.0
# The release of the button arrives before the last of the sound.
RELEASE_LAG_S = 0.15
_RECENT_WINDOWS = round(12 / WINDOW_S)


class Arbiter(Protocol):
    def continues(self, utterance: Utterance, now: float) -> bool: ...
    def on_voice(self, listener: "Listener", utterance: Utterance) -> None: ...
    def on_words(self, utterance: Utterance, *, may_be_all: bool) -> None: ...
    def on_finished(self, utterance: Utterance) -> None: ...
    def on_failure(self, utterance: Utterance, error: HearingError) -> None: ...


class Listener:
    def __init__(
        self,
        person: Person,
        ears: Ears,
        own_sound: OwnSound,
        arbiter: Arbiter,
        room: Callable[[], RoomSettings],
    ) -> None:
        self.person = person
        self.utterance: Utterance | None = None
        self._ears = ears
        self._arbiter = arbiter
        self._room = room
        self._voice_detector = ears.voice_detector()
        self._echo_guard = EchoGuard(own_sound)
        self._turn_detector = ears.turn_detector.stream()
        self._previous: Utterance | None = None
        self._lead_in: deque[Samples] = deque(maxlen=LEAD_IN_WINDOWS)
        self._recent_voice: deque[bool] = deque(maxlen=_RECENT_WINDOWS)
        self._voiced_run = self._quiet_run = self._faded_run = 0
        self._glanced_at = 0.0
        self._work: asyncio.Task[None] | None = None
        self._held = False
        self._release: asyncio.TimerHandle | None = None
        self._must_finish = False

    @property
    def is_noisy(self) -> bool:
        """It has heard voices for most of the last while: a television, or a party."""
        return sum(self._recent_voice) > 0.6 * _RECENT_WINDOWS

    def hear(self, window: Samples) -> None:
        now = time.monotonic()
        may_listen = self._held or self._room().attention != "push"
        is_echo = self._echo_guard.is_echo(window, now)
        voiced = (
            self._voice_detector(window) >= VOICE and not is_echo and may_listen and not self._must_finish
        )
        has_faded = self.utterance is not None and window.std() < self.utterance.loudest * FADED
        self._faded_run = self._faded_run + 1 if has_faded else 0
        voiced = voiced and self._faded_run not in EARLY_PAUSE_WINDOWS
        if is_echo and not self.utterance:
            # Whisper would read our last words as the start of theirs.
            while len(self._lead_in) >= LEAD_IN_OVER_ECHO_WINDOWS:
                self._lead_in.popleft()
        self._recent_voice.append(voiced)
        self._voiced_run = self._voiced_run + 1 if voiced else 0
        self._lead_in.append(window)
        utterance = self.utterance
        if (not utterance or utterance.paused) and self._voiced_run >= ONSET_WINDOWS:
            utterance = self._on_voice(now)
        if not utterance:
            return
        self._quiet_run = self._quiet_run + 1 if utterance.paused or not voiced else 0
        if self._quiet_run <= KEPT_PAUSE_WINDOWS:
            self._pass_on(utterance)
        if not utterance.paused:
            self._follow(utterance, window, voiced, now)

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
            self._previous.dictation.close()
        self._previous = None

    def forget(self) -> None:
        """Drops what is being said, too."""
        self._start(None)
        self.start_afresh()
        if self.utterance:
            self.utterance.dictation.close()
        self.utterance = None
        self._must_finish = False

    async def aclose(self) -> None:
        if self._release:
            self._release.cancel()
        self.forget()
        await self._turn_detector.aclose()

    def _on_release(self) -> None:
        self._held = False
        if self.utterance:
            self._must_finish = True
            self._on_pause(self.utterance)

    def _on_voice(self, now: float) -> Utterance:
        if not self.utterance and self._previous and self._arbiter.continues(self._previous, now):
            self.utterance, self._previous = self._previous, None
            self.utterance.taken = self.utterance.text
        elif not self.utterance:
            self.forget()
            self._turn_detector.flush()
            started_at = now - ONSET_WINDOWS * WINDOW_S
            self.utterance = Utterance(
                self.person, self._ears.dictation(self._room().language), started_at, now
            )
            self._glanced_at = now
        self._start(None)
        self.utterance.paused = False
        self._arbiter.on_voice(self, self.utterance)
        return self.utterance

    def _pass_on(self, utterance: Utterance) -> None:
        samples = np.concatenate(self._lead_in)
        self._lead_in.clear()
        utterance.dictation.add(samples)
        self._turn_detector.push_audio(rtc.AudioFrame(as_pcm(samples), SAMPLE_RATE, 1, len(samples)))

    def _follow(self, utterance: Utterance, window: Samples, voiced: bool, now: float) -> None:
        self._must_finish = now - utterance.started_at > LONGEST_UTTERANCE_S
        if not voiced or self._must_finish:
            self._on_pause(utterance)
            return
        level = float(window.std())
        utterance.voiced_windows += 1
        utterance.loudest = max(utterance.loudest, level)
        # Silero holds on for a tenth of a second after the last sound, which the level does not.
        if level > utterance.loudest / 15 or now - utterance.ended_at > 4 * WINDOW_S:
            utterance.ended_at = now
        is_free = not self._work or self._work.done()
        if is_free and now - self._glanced_at >= GLANCE_EVERY_S and level > utterance.loudest / 4:
            self._glanced_at = now
            self._start(self._glance(utterance))

    def _on_pause(self, utterance: Utterance) -> None:
        utterance.paused = True
        self._start(self._consider_the_end(utterance))

    def _start(self, work: Coroutine[None, None, None] | None) -> None:
        if self._work and self._work is not asyncio.current_task():
            self._work.cancel()
        self._work = asyncio.create_task(work) if work else None

    async def _glance(self, utterance: Utterance) -> None:
        if reading := await utterance.dictation.glance():
            utterance.text = reading.text or utterance.text
            self._arbiter.on_words(utterance, may_be_all=False)

    async def _consider_the_end(self, utterance: Utterance) -> None:
        try:
            wait_s = await self._read(utterance)
        except HearingError as error:
            self._fail(utterance, error)
            return
        except Exception:  # Otherwise the utterance would hold the floor until they spoke again.
            log.exception("Reading an utterance failed")
            self._fail(utterance, HearingError("Hearing failed inside roomtone.", "The log has the cause."))
            return
        if not self._must_finish:
            too_long_at = utterance.started_at + LONGEST_UTTERANCE_S
            await asyncio.sleep(
                (too_long_at if self._held else utterance.ended_at + wait_s) - time.monotonic()
            )
        self.utterance, self._previous = None, utterance
        if self._must_finish:
            self.forget()
        self._arbiter.on_finished(utterance)

    def _fail(self, utterance: Utterance, error: HearingError) -> None:
        self.forget()
        self._arbiter.on_failure(utterance, error)

    async def _read(self, utterance: Utterance) -> float:
        """Passes the words on, and returns how long a silence will end the turn."""
        is_a_click = utterance.voiced_windows < SHORTEST_WORD_WINDOWS
        reading = Reading("") if is_a_click else await utterance.dictation.read()
        utterance.text = reading.text if words_of(reading.text) else utterance.taken
        utterance.read_at = time.monotonic()
        language = self._room().language
        dangling = is_dangling(reading.text, language)
        self._arbiter.on_words(utterance, may_be_all=not dangling)
        if not utterance.new_words:
            return UNFINISHED.seconds  # It may be a first syllable.
        if dangling or self._must_finish or self._held:
            return DANGLING.seconds
        # Only now, so that it shares the cores with the wait for the model and not with Whisper.
        sound = (await asyncio.shield(self._turn_detector.predict())).end_of_turn_probability
        wait = wait_for_more(reading, sound, language)
        log.debug("Turn end: %s (words %s, sound %.2f)", wait.reason, reading.closure, sound)
        return wait.seconds
