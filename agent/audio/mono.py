"""Brings frames of any rate and width to mono at one rate."""

import numpy as np
from livekit import rtc


class MonoConverter:
    def __init__(self, sample_rate: int) -> None:
        self._rate = sample_rate
        self._resampler: rtc.AudioResampler | None = None

    def push(self, frame: rtc.AudioFrame) -> bytes:
        pcm = bytes(frame.data)
        if frame.num_channels > 1:
            pcm = (
                np.frombuffer(pcm, np.int16)
                .reshape(-1, frame.num_channels)
                .mean(axis=1)
                .astype(np.int16)
                .tobytes()
            )
        if frame.sample_rate == self._rate:
            return pcm
        self._resampler = self._resampler or rtc.AudioResampler(frame.sample_rate, self._rate)
        return b"".join(each.data for each in self._resampler.push(bytearray(pcm)))

    def flush(self) -> bytes:
        return b"".join(each.data for each in self._resampler.flush()) if self._resampler else b""
