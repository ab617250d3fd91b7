"""The worker's hearing models: loaded once, shared by every microphone in every room."""

import importlib
import logging
import time

from livekit.agents import inference
from livekit.plugins.silero import onnx_model

from agent.hearing.dictation import Dictation, HearingError, Reading, Recogniser
from agent.hearing.mel import SAMPLE_RATE, Samples
from roomtone import link
from roomtone.errors import SetupError
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# Each is imported only if it is configured.
_RECOGNISERS = {
    "whisper": ("agent.hearing.whisper_engine", "WhisperEngine"),
    "azure": ("agent.hearing.azure_engine", "AzureEngine"),
}
# A recogniser that failed goes last for this long, so that it does not delay every turn.
REST_S = 30.0


def import_recognisers(settings: Settings) -> None:
    """Call on the main thread before making `Ears` on another: LiveKit plug-ins register only there."""
    for configured in settings.stt:
        importlib.import_module(_RECOGNISERS[configured.name][0])


class Ears:
    def __init__(self, settings: Settings) -> None:
        """Blocks while it loads and warms the models. Raises SetupError if no recogniser starts."""
        self._resting_until: dict[Recogniser, float] = {}
        problems = []
        for configured in settings.stt:
            module, name = _RECOGNISERS[configured.name]
            try:
                self._resting_until[
                    getattr(importlib.import_module(module), name)(settings, configured.model)
                ] = 0
            except SetupError as error:
                problems.append(str(error))
        if not self._resting_until:
            raise SetupError(" ".join(problems))
        for problem in problems:
            log.warning("A recogniser is left out. %s", problem)
        self.part = link.Part(
            name=", then ".join(recogniser.label for recogniser in self._resting_until),
            local=all(recogniser.local for recogniser in self._resting_until),
        )
        self.turn_detector = inference.TurnDetector(version="v1-mini")
        self._silero = onnx_model.new_inference_session(force_cpu=True)

    def voice_detector(self) -> onnx_model.OnnxModel:
        """Silero's own verdict on each window. The plug-in's stream smooths it, and so is late."""
        return onnx_model.OnnxModel(onnx_session=self._silero, sample_rate=SAMPLE_RATE)

    def dictation(self, language: str) -> Dictation:
        return _FallingBack(self._resting_until, language)


class _FallingBack:
    """Gives the whole utterance to the next recogniser when one fails."""

    def __init__(self, resting_until: dict[Recogniser, float], language: str) -> None:
        now = time.monotonic()
        self._resting_until = resting_until
        self._left = sorted(resting_until, key=lambda recogniser: resting_until[recogniser] > now)
        self._language = language
        self._sound: list[Samples] = []
        self._current = self._left[0].dictation(language)

    def add(self, samples: Samples) -> None:
        self._sound.append(samples)
        self._current.add(samples)

    async def glance(self) -> Reading | None:
        try:
            return await self._current.glance()
        except HearingError:
            return None

    async def read(self) -> Reading:
        while True:
            try:
                return await self._current.read()
            except HearingError as error:
                log.warning("%s", error)
                self._resting_until[self._left[0]] = time.monotonic() + REST_S
                if len(self._left) == 1:
                    raise
            self._current.close()
            del self._left[0]
            self._current = self._left[0].dictation(self._language)
            for samples in self._sound:
                self._current.add(samples)

    def close(self) -> None:
        self._current.close()
        self._sound.clear()
