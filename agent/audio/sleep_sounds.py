"""Sounds to sleep to, made as they are played."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from agent.audio.decoding import CHUNK_SAMPLES, MUSIC_RATE, Chunk

_BLOCK = 10 * CHUNK_SAMPLES
_LEVEL = 0.1
# How steeply each falls toward the treble, and from which frequency.
_COLOURS = {
    "white noise": (0.0, 20),
    "pink noise": (0.5, 40),
    "brown noise": (1.0, 60),
    "rain": (0.45, 900),
    "waves": (0.8, 200),
    "fan": (1.2, 250),
}
_WAVE_S = 9.0


def sleep_sound(name: str) -> Iterator[Chunk]:
    """Blocks of coloured noise, which overlap by half so that no seam is heard."""
    chance, (slope, corner_hz) = np.random.default_rng(), _COLOURS[name]
    hertz = np.fft.rfftfreq(2 * _BLOCK, 1 / MUSIC_RATE)
    colour = (np.maximum(hertz, corner_hz) ** -slope * (hertz > 20))[:, None]
    window = np.sin(np.pi * (np.arange(2 * _BLOCK) + 0.5) / (2 * _BLOCK))[:, None]
    tail: NDArray[np.float64] = np.zeros((_BLOCK, 2))
    seconds = np.arange(_BLOCK)[:, None] / MUSIC_RATE
    while True:
        noise = chance.standard_normal((2 * _BLOCK, 2))
        if name == "rain":  # Drops.
            noise += (chance.random(noise.shape) < 0.004) * chance.uniform(-12, 12, noise.shape)
        coloured = np.fft.irfft(np.fft.rfft(noise, axis=0) * colour, axis=0)
        coloured *= window * _LEVEL / coloured.std()
        block, tail = tail + coloured[:_BLOCK], coloured[_BLOCK:]
        if name == "waves":
            block *= 0.3 + 1.1 * np.sin(np.pi * seconds / _WAVE_S + 0.5 * np.sin(seconds / 7)) ** 4
        seconds = seconds + _BLOCK / MUSIC_RATE
        yield from np.split((block.clip(-1, 1) * 32767).astype(np.int16), _BLOCK // CHUNK_SAMPLES)
