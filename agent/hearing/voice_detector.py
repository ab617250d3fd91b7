"""Silero's own verdict on each window of a microphone. The framework's stream smooths it, and so is late."""

import numpy as np
from livekit.local_inference import VAD

from agent.hearing.mel import Samples


class VoiceDetector:
    """LiveKit's native build: the plug-in's ONNX model gives the same verdicts, and costs more."""

    def __init__(self) -> None:
        self._silero = VAD()

    def __call__(self, window: Samples) -> float:
        """How likely it is to hold a voice."""
        return self._silero.predict((window * 32768).clip(-32768, 32767).astype(np.int16))
