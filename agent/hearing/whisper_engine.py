"""Whisper as a recogniser that all rooms share, for utterances of any length."""

import asyncio
import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from agent.hearing.dictation import HearingError, Reading
from agent.hearing.mel import SAMPLE_RATE, Samples
from agent.hearing.whisper_choice import load_whisper
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# A reading costs time for every second in it, so beyond this the earlier words are settled at a pause.
SETTLE_AFTER_S = 9
# With no pause by then, it is cut at its quietest moment: the window holds only 30 s.
LONGEST_PIECE_S = 22
_QUIET_SAMPLES = SAMPLE_RATE // 5  # Longer than the silence inside a word.


class WhisperEngine:
    def __init__(self, settings: Settings, model: str | None) -> None:
        self._whisper, name = load_whisper(settings, model)
        self.label = f"Whisper {name}"
        self._thread = ThreadPoolExecutor(1, "whisper")
        self._waiting: dict[Future[Reading], tuple[bool, threading.Event]] = {}

    def dictation(self, language: str) -> "WhisperDictation":
        return WhisperDictation(self, language)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    async def read(
        self, samples: Samples, language: str, earlier: Reading | None, *, partial: bool, hint: str = ""
    ) -> Reading | None:
        """None if a partial reading gave way to a final one, from any room."""
        if not partial:
            for is_partial, gives_way in list(self._waiting.values()):
                if is_partial:
                    gives_way.set()
        abandoned = threading.Event()
        job = self._thread.submit(
            self._whisper.read,
            samples,
            language,
            partial=partial or bool(hint),
            earlier=earlier,
            abandoned=abandoned,
            hint=hint,
        )
        self._waiting[job] = (partial, abandoned)
        job.add_done_callback(self._waiting.pop)
        try:
            return await asyncio.wrap_future(job)
        except Exception as error:
            if abandoned.is_set():
                return None
            log.exception("Whisper failed")
            raise HearingError(f"{self.label} failed: {error}.", "Run `roomtone doctor`.") from error
        finally:
            abandoned.set()


class WhisperDictation:
    def __init__(self, engine: WhisperEngine, language: str) -> None:
        self._engine = engine
        self._language = language
        self._settled = ""
        self._sound: list[Samples] = []
        self._earlier: Reading | None = None
        self._one_reading = asyncio.Lock()

    def add(self, samples: Samples) -> None:
        self._sound.append(samples)

    async def glance(self) -> Reading | None:
        return await self._read(partial=True) if self._engine.is_idle else None

    async def read(self) -> Reading:
        return await self._read(partial=False) or Reading(self._settled)

    async def read_expecting(self, name: str) -> Reading | None:
        if not self._sound:
            return None
        sound = np.concatenate(self._sound)
        reading = await self._engine.read(sound, self._language, None, partial=False, hint=name)
        return replace(reading, text=f"{self._settled} {reading.text}".strip()) if reading else None

    def close(self) -> None:
        self._sound.clear()

    async def _read(self, *, partial: bool) -> Reading | None:
        async with self._one_reading:
            while self._sound and (cut := place_to_cut(np.concatenate(self._sound))):
                piece = np.concatenate(self._sound)[:cut]
                reading = await self._engine.read(piece, self._language, self._earlier, partial=False)
                self._settled = f"{self._settled} {reading.text if reading else ''}".strip()
                self._sound, self._earlier = [np.concatenate(self._sound)[cut:]], None
            if not self._sound:
                return None
            reading = await self._engine.read(
                np.concatenate(self._sound), self._language, self._earlier, partial=partial
            )
            if reading is None:
                return None
            self._earlier = reading
            return replace(reading, text=f"{self._settled} {reading.text}".strip())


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
