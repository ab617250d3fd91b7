"""Sound as the agent hears it: mono floats at 16 kHz, in the windows that Silero judges."""

import math

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16000
WINDOW_SAMPLES = 512
WINDOW_S = WINDOW_SAMPLES / SAMPLE_RATE

Samples = NDArray[np.float32]


def level_of(window: Samples) -> float:
    """Its standard deviation, in a fifth of the time that NumPy's own takes."""
    mean = float(window.sum()) / len(window)
    return math.sqrt(max(0.0, float(window.dot(window)) / len(window) - mean**2))


def as_pcm(samples: Samples) -> bytes:
    return np.asarray(samples.clip(-1, 1) * 32767, dtype=np.int16).tobytes()
