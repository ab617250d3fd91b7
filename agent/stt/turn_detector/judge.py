"""How likely it is that a person has finished, by whichever detector their room has chosen."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from livekit import rtc
from livekit.agents import inference

from agent.audio.samples import SAMPLE_RATE, Samples, as_pcm
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

# All that the audio detector hears. A longer frame would end its stream for good.
_HEARD_SAMPLES = round(1.2 * SAMPLE_RATE)


class Detector:
    """One for each microphone. This one has no opinion, so silence alone decides."""

    def push(self, samples: Samples) -> None: ...

    def flush(self) -> None:
        """A new utterance begins."""

    async def predict(self, text: str, language: str) -> float | None:
        return None

    async def aclose(self) -> None: ...


class AudioDetector(Detector):
    def __init__(self) -> None:
        self._stream = inference.TurnDetector(version="v1-mini").stream()

    def push(self, samples: Samples) -> None:
        heard = samples[-_HEARD_SAMPLES:]
        self._stream.push_audio(rtc.AudioFrame(as_pcm(heard), SAMPLE_RATE, 1, len(heard)))

    def flush(self) -> None:
        self._stream.flush()

    async def predict(self, text: str, language: str) -> float | None:
        return (await asyncio.shield(self._stream.predict())).end_of_turn_probability

    async def aclose(self) -> None:
        await self._stream.aclose()


class TurnDetector:
    """Follows one microphone. The audio detector always listens, to stand in for one that fails."""

    def __init__(
        self, makers: Mapping[str, Callable[[], Detector]], default: str, room: Callable[[], RoomSettings]
    ) -> None:
        self._makers = makers
        self._default = default
        self._room = room
        self._detectors = {"audio": makers["audio"]()}

    def push(self, samples: Samples) -> None:
        for detector in self._detectors.values():
            detector.push(samples)

    def flush(self) -> None:
        for detector in self._detectors.values():
            detector.flush()

    async def predict(self, text: str) -> float | None:
        """From 0 to 1, with 0.5 for undecided. None if the room goes by silence alone."""
        room = self._room()
        name = next((name for name in (room.turn_detector, self._default) if name in self._makers), "audio")
        if name and name != "audio":
            try:
                if name not in self._detectors:
                    self._detectors[name] = self._makers[name]()
                return await self._detectors[name].predict(text, room.language)
            except Exception as error:  # Whatever is wrong with it, the turn must still end.
                log.warning("The %s turn detector failed (%r), so the sound decides.", name, error)
        return await self._detectors["audio"].predict(text, room.language)

    async def aclose(self) -> None:
        for detector in self._detectors.values():
            await detector.aclose()
