"""Whisper as a recogniser that all rooms share, for utterances of any length."""

import asyncio
import logging
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from livekit.agents import stt, utils

from agent.audio.samples import SAMPLE_RATE, Samples
from agent.runtime.scheduler import Busy, InferenceQueue
from agent.stt.stream import HearingError, Keyword, Transcription, recognized
from agent.stt.whisper.choice import load_whisper, whisper_slots
from agent.stt.whisper.encoder import Abandonment
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# A reading costs time for every second in it, so beyond this the earlier words are settled at a pause.
SETTLE_AFTER_S = 9
# With no pause by then, it is cut at its quietest moment: the window holds only 30 s.
LONGEST_PIECE_S = 22
_QUIET_SAMPLES = SAMPLE_RATE // 5  # Longer than the silence inside a word.
# Talk may turn out to hold the assistant's name, so it cannot wait for ever.
BACKGROUND_DUE_IN_S = 1.5

Purpose = Literal["request", "background", "interim"]


class WhisperEngine(stt.STT[Any]):
    """Rooms take its `stt_stream`: an STT stream cannot be asked for another reading, nor how sure it is."""

    def __init__(self, settings: Settings, model: str | None) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self._whisper, name = load_whisper(settings, model)
        self._label = f"Whisper {name}"
        self.queue = InferenceQueue("whisper", whisper_slots())

    def stt_stream(self, language: str) -> "WhisperSttStream":
        return WhisperSttStream(self, language)

    async def _recognize_impl(
        self, buffer: utils.AudioBuffer, *, language: Any = None, **_: Any
    ) -> stt.SpeechEvent:
        return await recognized(self.stt_stream(language or "en"), buffer)

    async def read(
        self,
        samples: Samples,
        language: str,
        earlier: Transcription | None,
        purpose: Purpose,
        *,
        partial: bool,
        call: Keyword | None = None,
    ) -> Transcription | None:
        """None if an interim one gave way to any room's other work. A `partial` one has no second pass."""
        abandoned = Abandonment()

        def work() -> Transcription:
            return self._whisper.read(
                samples, language, partial=partial, earlier=earlier, abandoned=abandoned, call=call
            )

        try:
            if purpose == "interim":
                return await self.queue.speculate(work, abandoned)
            return await self.queue.run(work, due_in_s=BACKGROUND_DUE_IN_S if purpose == "background" else 0)
        except Busy as busy:
            if purpose == "background" and partial:  # As a failure, it would send requests to a fallback.
                return None
            raise HearingError(f"{self.label} is overloaded: {busy}.", busy.remedy) from None
        except Exception as error:
            if abandoned.is_set():
                return None
            log.exception("Whisper failed")
            raise HearingError(f"{self.label} failed: {error}.", "Run `roomtone doctor`.") from error
        finally:
            abandoned.set()


class WhisperSttStream:
    def __init__(self, engine: WhisperEngine, language: str) -> None:
        self._engine = engine
        self._language = language
        self._settled = ""
        self._sound: list[Samples] = []
        self._earlier: Transcription | None = None
        self._call: Keyword | None = None
        self._one_reading = asyncio.Lock()

    def add(self, samples: Samples) -> None:
        self._sound.append(samples)

    async def interim(self) -> Transcription | None:
        return await self._read("interim") if self._engine.queue.has_time else None

    async def read(self, *, background: bool = False) -> Transcription:
        return await self._read("background" if background else "request") or Transcription(self._settled)

    def allow_for(self, call: Keyword) -> None:
        self._call = call

    async def read_expecting(self, call: Keyword) -> Transcription | None:
        if not self._sound:
            return None
        sound = np.concatenate(self._sound)
        transcription = await self._engine.read(
            sound, self._language, None, "request", partial=True, call=call
        )
        return (
            replace(transcription, text=f"{self._settled} {transcription.text}".strip())
            if transcription
            else None
        )

    def close(self) -> None:
        self._sound.clear()

    async def _read(self, purpose: Purpose) -> Transcription | None:
        async with self._one_reading:
            await self._settle("background" if purpose == "interim" else purpose)
            if not self._sound:
                return None
            sound = np.concatenate(self._sound)
            transcription = await self._engine.read(
                sound, self._language, self._earlier, purpose, partial=purpose != "request", call=self._call
            )
            if transcription is None:
                return None
            self._earlier = transcription
            return replace(transcription, text=f"{self._settled} {transcription.text}".strip())

    async def _settle(self, purpose: Purpose) -> None:
        """These words are never read again, so they get every pass, whoever they are for."""
        while self._sound and (cut := place_to_cut(np.concatenate(self._sound))):
            piece = np.concatenate(self._sound)[:cut]
            transcription = await self._engine.read(
                piece, self._language, self._earlier, purpose, partial=False
            )
            self._settled = f"{self._settled} {transcription.text if transcription else ''}".strip()
            self._sound, self._earlier = [np.concatenate(self._sound)[cut:]], None


def place_to_cut(samples: Samples) -> int | None:
    """Where a long stretch of speech can be cut without splitting a word, if it should be."""
    if len(samples) < SETTLE_AFTER_S * SAMPLE_RATE:
        return None
    # Not near either end, where a piece would be too short to be read well.
    first, last = 5 * SAMPLE_RATE, min(len(samples) - 2 * SAMPLE_RATE, LONGEST_PIECE_S * SAMPLE_RATE)
    energy = np.cumsum(np.square(samples[first:last], dtype=np.float64))
    levels = energy[_QUIET_SAMPLES:] - energy[:-_QUIET_SAMPLES]
    is_pause = levels.min() < levels.mean() / 300
    if is_pause or len(samples) > LONGEST_PIECE_S * SAMPLE_RATE:
        return first + int(levels.argmin()) + _QUIET_SAMPLES // 2
    return None
