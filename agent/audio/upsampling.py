"""Doubles a sound's rate, piece by piece. The SDK's resampler would hold some of each piece back."""

import numpy as np

_TAPS = 32
# A windowed sinc, for the point halfway between two samples.
_HALFWAY = (np.sinc(np.arange(_TAPS) - (_TAPS - 1) / 2) * np.kaiser(_TAPS, 7)).astype(np.float32)


class Upsampler:
    """For one unbroken sound, which comes out late by half as many samples as there are taps."""

    def __init__(self) -> None:
        self._earlier = np.zeros(_TAPS - 1, np.float32)

    def doubled(self, pcm: bytes) -> bytes:
        samples = np.concatenate([self._earlier, np.frombuffer(pcm, np.int16)])
        self._earlier = samples[1 - _TAPS :]
        between = np.convolve(samples, _HALFWAY, "valid")
        pairs = np.stack([samples[_TAPS // 2 - 1 : -_TAPS // 2], between], axis=1)
        return pairs.round().clip(-32768, 32767).astype(np.int16).tobytes()
