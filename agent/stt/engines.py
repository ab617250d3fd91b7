"""The worker's hearing models: loaded once, shared by every microphone in every room."""

import asyncio
import logging
from collections.abc import Callable

import numpy as np

from agent.audio.samples import SAMPLE_RATE
from agent.audio.vad import load_vad
from agent.meaning.completeness import Completeness
from agent.meaning.encoder import Encoder
from agent.stt.fallback import Candidate, FallbackStream
from agent.stt.stream import HearingError, Recogniser
from agent.stt.turn_detector.judge import Detector, TurnDetector
from roomtone import backends, link
from roomtone.errors import SetupError
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)


def import_recognisers(settings: Settings) -> None:
    """Call on the main thread before making `SttEngines` on another: LiveKit plug-ins register only there."""
    for row in (*backends.rows("hearing"), *backends.rows("turn_detector")):
        if not backends.why_not(row, settings):
            row.load()


async def try_recogniser(recogniser: Recogniser) -> None:
    """Has it read half a second of silence. Raises HearingError."""
    stt_stream = recogniser.stt_stream("en")
    try:
        stt_stream.add(np.zeros(SAMPLE_RATE // 2, np.float32))
        await stt_stream.read()
    finally:
        stt_stream.close()


class SttEngines:
    def __init__(self, settings: Settings, encoder: Encoder | None = None) -> None:
        """Blocks while it loads the recognisers that the settings list. Raises SetupError if none starts."""
        self._settings = settings
        self.completeness = Completeness(encoder) if encoder else None
        listed = backends.configured(settings, "hearing")
        self._candidates = {
            row: Candidate(row, settings, listed.get(row)) for row in backends.rows("hearing")
        }
        self._problems = backends.problems(settings, "hearing", "turn_detector")
        started = []
        for row in backends.in_use(settings, "hearing", RoomSettings()):
            if recogniser := self._candidates[row].load().result():
                started.append(recogniser)
        self._detectors = self._usable_detectors()
        if not started:
            raise SetupError(" ".join(self.warnings))
        for problem in self._problems:
            log.warning("%s", problem)
        self.part = link.Part(
            name=", then ".join(recogniser.label for recogniser in started),
            local=self.is_local(RoomSettings()),
        )
        load_vad()

    @property
    def warnings(self) -> list[str]:
        """Each with its remedy. One about a recogniser goes as soon as that works again."""
        return [*self._problems, *(each.problem for each in self._candidates.values() if each.problem)]

    async def check(self) -> None:
        """Tries the services that the settings list, so that a wrong key is named before anybody speaks."""
        for row in backends.in_use(self._settings, "hearing", RoomSettings()):
            candidate = self._candidates[row]
            if row.sends and (recogniser := await asyncio.wrap_future(candidate.load())):
                try:
                    await try_recogniser(recogniser)
                except HearingError as error:
                    log.warning("%s", error)
                    candidate.problem = str(error)

    def is_local(self, room: RoomSettings) -> bool:
        """Whether the room's sound stays on the LAN even without `local_only`."""
        rows = backends.in_use(self._settings, "hearing", room)
        return not any(backends.leaves_lan(row, self._settings) for row in rows)

    def prepare(self, room: RoomSettings) -> None:
        """Starts to load what the room will need, and returns at once."""
        for local_only in {False, room.overhears}:
            self._for(room, local_only)[0].load()

    def stt_stream(self, room: RoomSettings, *, local_only: bool) -> FallbackStream:
        """With `local_only` no sound leaves the LAN, even if that takes a recogniser that nobody listed."""
        return FallbackStream(self._for(room, local_only), room.language)

    def turn_detector(self, room: Callable[[], RoomSettings]) -> TurnDetector:
        return TurnDetector(self._detectors, self._settings.turn_detector, room)

    def _for(self, room: RoomSettings, local_only: bool) -> list[Candidate]:
        rows = backends.in_use(self._settings, "hearing", room)
        if local_only:
            rows = [row for row in rows if not backends.leaves_lan(row, self._settings)]
        on_this_box = [row for row in self._candidates if not row.sends]
        return [self._candidates[row] for row in rows or on_this_box]

    def _usable_detectors(self) -> dict[str, Callable[[], Detector]]:
        usable = {}
        for row in backends.rows("turn_detector"):
            if not backends.why_not(row, self._settings):
                detector = row.load()
                if problem := getattr(detector, "problem", None):
                    self._problems.append(problem)
                else:
                    usable[row.id] = detector
        return usable
