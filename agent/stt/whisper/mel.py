"""The log-mel spectrogram that Whisper reads."""

from functools import cache

import numpy as np

from agent.audio.samples import SAMPLE_RATE, Samples

FRAMES_PER_S = 100
_FFT = 400
_HOP = SAMPLE_RATE // FRAMES_PER_S
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)


@cache
def _filters(bands: int) -> Samples:
    # Slaney's scale: linear up to 1 kHz, which is 15 mel, and logarithmic above.
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE)
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)).clip(min=0)
    return np.asarray(triangles * 2 / (high - low), dtype=np.float32)


def log_mel(samples: Samples, window_s: float, bands: int) -> Samples:
    """Shape (1, bands, frames), with silence after the samples up to `window_s`."""
    frames = round(window_s * FRAMES_PER_S / 2) * 2
    padded = np.pad(samples, (_FFT // 2, _FFT))
    pieces = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:frames]
    power = np.abs(np.fft.rfft(pieces * _HANN)) ** 2
    energy = np.zeros((bands, frames), dtype=np.float32)
    # A matrix product would wake BLAS's threads, which then spin on the cores that Whisper needs.
    energy[:, : len(power)] = np.einsum("bf,tf->bt", _filters(bands), power)
    level = np.log10(energy.clip(min=1e-10))
    return np.asarray((level.clip(min=level.max() - 8)[None] + 4) / 4, dtype=np.float32)
