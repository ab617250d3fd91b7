"""Silero's own verdict on each window of a microphone. The plug-in's stream smooths it, and so is late."""

from functools import cache
from typing import cast

from livekit.plugins import silero
from livekit.plugins.silero.onnx_model import OnnxModel

from agent.audio.samples import SAMPLE_RATE, WINDOW_S, Samples, level_of

# Silero remembers the last speaker through any silence, and then misses a short word from a softer one.
FORGETS_AFTER_WINDOWS = round(1.5 / WINDOW_S)
SURELY_NO_VOICE = 0.2
# A room's noise keeps its level within this factor. Music does not, and Silero must stay used to that.
STEADY = 3.0
_SILENT = 3e-4


class Silero(silero.VAD):
    def model_for_one_microphone(self) -> OnnxModel:
        return OnnxModel(onnx_session=self._onnx_session, sample_rate=SAMPLE_RATE)


@cache
def load_vad() -> Silero:
    """The worker's one VAD, for every session and microphone."""
    return cast(Silero, Silero.load())


class VoiceDetector:
    def __init__(self) -> None:
        self._silero = load_vad().model_for_one_microphone()
        self._quiet_levels: list[float] = []

    def __call__(self, window: Samples) -> float:
        """How likely it is to hold a voice."""
        likelihood = self._silero(window.clip(-1, 1))
        levels = self._quiet_levels
        levels.append(max(level_of(window), _SILENT))
        if likelihood >= SURELY_NO_VOICE or max(levels) > STEADY * min(levels):
            levels.clear()
        elif len(levels) >= FORGETS_AFTER_WINDOWS:
            levels.clear()
            self._silero.reset()
        return likelihood
