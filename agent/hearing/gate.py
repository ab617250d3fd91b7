"""Holds back a room's steady noise, which Silero need not judge. Whatever is new in it opens the gate."""

from collections import deque

import numpy as np

from agent.hearing.foreground import WINDOW_SAMPLES
from agent.hearing.mel import Samples

BLOCK_WINDOWS = 4
# A soft first syllable may stay under the noise, so this much from before the opening is passed on too.
REPLAYED_WINDOWS = 24
OPEN_FOR_BLOCKS = 5
# Of power, in any one band. Lower, and plain noise opens it; higher, and it misses what Silero would hear.
RISE = 4.0
# A band's usual power is the lower third of about four seconds.
_REMEMBERED_BLOCKS = 32
# 125 Hz to 5 kHz in bins of 31.25 Hz. In one band a voice stands out of a hum that is louder in all.
_BAND_EDGES = np.array([4, 12, 20, 30, 44, 64, 90, 120, 160])
# What the rounding to 16 bits leaves in a band, with a margin.
_LEAST_POWER = np.diff(_BAND_EDGES) * BLOCK_WINDOWS * WINDOW_SAMPLES / 32768**2
_TAPER = np.hanning(WINDOW_SAMPLES).astype(np.float32)


class Gate:
    """One for each microphone. It starts open, until it knows the room."""

    def __init__(self) -> None:
        self._block: list[Samples] = []
        self._held: deque[Samples] = deque(maxlen=REPLAYED_WINDOWS)
        self._powers = np.zeros((_REMEMBERED_BLOCKS, len(_BAND_EDGES) - 1))
        self._blocks = 0
        self._open_for = OPEN_FOR_BLOCKS

    @property
    def is_open(self) -> bool:
        return self._open_for > 0

    def passed(self, window: Samples, *, held_open: bool) -> list[Samples]:
        """The windows to listen to now, in order: none, this one, or this one after some that were held."""
        self._block.append(window)
        if len(self._block) == BLOCK_WINDOWS:
            self._open_for = OPEN_FOR_BLOCKS if self._has_changed() else self._open_for - 1
            self._block.clear()
        if held_open:
            self._open_for = OPEN_FOR_BLOCKS
        self._held.append(window)
        if not self.is_open:
            return []
        windows = list(self._held)
        self._held.clear()
        return windows

    def _has_changed(self) -> bool:
        bins = np.square(np.abs(np.fft.rfft(np.array(self._block) * _TAPER))).sum(axis=0)
        power = np.add.reduceat(bins, _BAND_EDGES)[:-1]
        usual = np.sort(self._powers, axis=0)[_REMEMBERED_BLOCKS // 3]
        self._powers[self._blocks % _REMEMBERED_BLOCKS] = power
        self._blocks += 1
        # After a fall, what was usual would hide a quiet voice until it is forgotten.
        return bool((np.maximum(power, usual) > RISE * np.minimum(power, usual) + _LEAST_POWER).any())
