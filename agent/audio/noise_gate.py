"""Holds back a room's steady noise, which Silero need not judge. Whatever is new in it opens the gate."""

from collections import deque

import numpy as np

from agent.audio.samples import WINDOW_SAMPLES, Samples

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
# Each bin has a real and an imaginary part.
_PART_EDGES = 2 * _BAND_EDGES
# What the rounding to 16 bits leaves in a band, with a margin.
_LEAST_POWERS = (np.diff(_BAND_EDGES) * BLOCK_WINDOWS * WINDOW_SAMPLES).tolist()
_TAPER = np.hanning(WINDOW_SAMPLES).astype(np.float32)
_WINDOW_BYTES = 2 * WINDOW_SAMPLES
_BLOCK_BYTES = BLOCK_WINDOWS * _WINDOW_BYTES


class Gate:
    """One for each microphone. It starts open, until it knows the room.

    It runs all day on a core that has just woken, where each call into NumPy is slow, so it makes few.
    """

    def __init__(self) -> None:
        self._unjudged = b""
        self._held = bytearray()
        self._bands = [deque([0.0] * _REMEMBERED_BLOCKS, _REMEMBERED_BLOCKS) for _ in _LEAST_POWERS]
        self._open_for = OPEN_FOR_BLOCKS

    @property
    def is_open(self) -> bool:
        return self._open_for > 0

    def passed(self, pcm: bytes, *, held_open: bool) -> list[Samples]:
        """The windows to listen to now, in order, after any that were held. `pcm` may have any length."""
        self._held += pcm
        self._unjudged += pcm
        has_changed = False
        while len(self._unjudged) >= _BLOCK_BYTES:
            block, self._unjudged = self._unjudged[:_BLOCK_BYTES], self._unjudged[_BLOCK_BYTES:]
            has_changed |= self._has_changed(block)
            self._open_for -= 1
        if has_changed or held_open:
            self._open_for = OPEN_FOR_BLOCKS
        whole = len(self._held) - len(self._held) % _WINDOW_BYTES
        if not self.is_open:
            del self._held[: max(0, whole - (REPLAYED_WINDOWS - 1) * _WINDOW_BYTES)]
            return []
        samples = np.frombuffer(self._held[:whole], np.int16) * np.float32(1 / 32768)
        del self._held[:whole]
        return list(samples.reshape(-1, WINDOW_SAMPLES))

    def _has_changed(self, block: bytes) -> bool:
        windows = np.ndarray((BLOCK_WINDOWS, WINDOW_SAMPLES), np.int16, block)
        parts = np.fft.rfft(windows * _TAPER).view(np.float32)
        by_window = np.add.reduceat(parts * parts, _PART_EDGES, axis=1).tolist()
        has_changed = False
        for band, least, *powers in zip(self._bands, _LEAST_POWERS, *by_window, strict=False):
            power, usual = sum(powers), sorted(band)[_REMEMBERED_BLOCKS // 3]
            # After a fall, what was usual would hide a quiet voice until it is forgotten. One dip is none.
            has_changed |= power > RISE * usual + least or usual > RISE * max(power, band[-1]) + least
            band.append(power)
        return has_changed
