"""Gives the whole utterance to the next recogniser when one fails."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import cast

import numpy as np

from agent.audio.samples import Samples
from agent.runtime.clock import now
from agent.services.speech import SpeechService
from agent.stt.plugin_engine import PluginEngine
from agent.stt.stream import (
    HearingError,
    Keyword,
    Recogniser,
    SttStream,
    Suggestible,
    Transcription,
    UnknownLanguage,
)
from roomtone.backends import Row
from roomtone.errors import SetupError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# A recogniser that failed goes last for this long, so that it does not delay every turn.
REST_S = 30.0
# Enough to load a model from disk. One that takes longer is being downloaded.
LOAD_PATIENCE_S = 20.0


def recogniser_for(row: Row, settings: Settings, model: str | None) -> Recogniser:
    if row.arguments is None:
        return cast(Recogniser, row.load()(settings, model))
    return PluginEngine(SpeechService(row, settings, model))


class Candidate:
    """One row's recogniser, made on a thread of its own when it is first wanted. Shared by all rooms."""

    def __init__(self, row: Row, settings: Settings, model: str | None) -> None:
        self.row = row
        self.problem: str | None = None
        self._settings = settings
        self._model = model
        self._resting_until = 0.0
        self._loading: Future[Recogniser | None] | None = None
        self._lock = threading.Lock()

    @property
    def is_resting(self) -> bool:
        return now() < self._resting_until

    def rest(self, problem: str) -> None:
        log.warning("%s", problem)
        self.problem, self._resting_until = problem, now() + REST_S

    def load(self) -> Future[Recogniser | None]:
        """None if it does not start: `problem` says why, and it is tried again after a rest."""
        with self._lock:
            loading = self._loading
            if not loading or (loading.done() and not loading.result() and not self.is_resting):
                loading = self._loading = Future()
                loading.set_running_or_notify_cancel()  # No room that stops waiting can cancel it now.
                threading.Thread(target=self._make, args=(loading,), name="stt-load", daemon=True).start()
            return loading

    def _make(self, loading: Future[Recogniser | None]) -> None:
        recogniser = None
        try:
            recogniser = recogniser_for(self.row, self._settings, self._model)
            self.problem = None
        except SetupError as error:
            self.rest(str(error))
        except Exception as error:  # Rooms are waiting for the result, whatever it is.
            log.exception("Loading %s failed", self.row.label)
            self.rest(f"{self.row.label} does not load ({error!r}). Check ROOMTONE_STT.")
        loading.set_result(recogniser)


class FallbackStream:
    def __init__(self, candidates: list[Candidate], language: str) -> None:
        self._left = sorted(candidates, key=lambda candidate: candidate.is_resting)
        self._language = language
        self._sound: list[Samples] = []
        self._current: SttStream | None = None
        self._begin()

    def sound(self) -> Samples:
        """All of it so far, even once it is closed."""
        return np.concatenate(self._sound) if self._sound else np.zeros(0, np.float32)

    def add(self, samples: Samples) -> None:
        self._sound.append(samples)
        if self._current:
            self._current.add(samples)

    async def interim(self) -> Transcription | None:
        try:
            return await current.interim() if (current := self._begin()) else None
        except HearingError:
            return None

    async def read(self, *, background: bool = False) -> Transcription:
        while True:
            candidate = self._left[0]
            try:
                transcription = await (self._current or await self._once_loaded()).read(background=background)
            except HearingError as error:
                if self._current and not isinstance(error, UnknownLanguage):
                    candidate.rest(str(error))
                if len(self._left) == 1:
                    raise
            else:
                candidate.problem = None
                return transcription
            self.close()
            self._current = None
            del self._left[0]

    def allow_for(self, call: Keyword | None) -> None:
        if call and isinstance(self._current, Suggestible):
            self._current.allow_for(call)

    async def read_expecting(self, call: Keyword) -> Transcription | None:
        return await self._current.read_expecting(call) if isinstance(self._current, Suggestible) else None

    def close(self) -> None:
        if self._current:
            self._current.close()

    def _begin(self) -> SttStream | None:
        if (
            not self._current
            and (loading := self._left[0].load()).done()
            and (recogniser := loading.result())
        ):
            self._current = recogniser.stt_stream(self._language)
            for samples in self._sound:
                self._current.add(samples)
        return self._current

    async def _once_loaded(self) -> SttStream:
        candidate = self._left[0]
        await asyncio.wait([asyncio.wrap_future(candidate.load())], timeout=LOAD_PATIENCE_S)
        if current := self._begin():
            return current
        if candidate.problem:
            raise HearingError(f"{candidate.row.label} did not start.", candidate.problem)
        raise HearingError(f"{candidate.row.label} is still being fetched.", "Try again in a minute.")
