"""Silero's own verdict on each window of a microphone. The framework's stream smooths it, and so is late."""

import numpy as np
from livekit.local_inference import VAD

from agent.hearing.foreground import WINDOW_S
from agent.hearing.mel import Samples, level_of

# Silero remembers the last speaker through any silence, and then misses a short word from a softer one.
FORGETS_AFTER_WINDOWS = round(1.5 / WINDOW_S)
SURELY_NO_VOICE = 0.2
# A room's noise keeps its level within this factor. Music does not, and Silero must stay used to that.
STEADY = 3.0
_SILENT = 3e-4


class VoiceDetector:
    """LiveKit's native build: the plug-in's ONNX model gives the same verdicts, and costs more."""

    def __init__(self) -> None:
        self._silero = VAD()
        self._quiet_levels: list[float] = []

    def __call__(self, window: Samples) -> float:
        """How likely it is to hold a voice."""
        likelihood = self._silero.predict((window * 32768).clip(-32768, 32767).astype(np.int16))
        levels = self._quiet_levels
        levels.append(max(level_of(window), _SILENT))
        if likelihood >= SURELY_NO_VOICE or max(levels) > STEADY * min(levels):
            levels.clear()
        elif len(levels) >= FORGETS_AFTER_WINDOWS:
            levels.clear()
            self._silero.reset()
        return likelihood
