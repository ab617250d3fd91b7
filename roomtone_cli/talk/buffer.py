"""Sound between the network's clock and a loudspeaker's."""

import threading

import numpy as np
from numpy.typing import NDArray

# After running dry it gathers this much. Less, and a late packet is a click; more, and replies are late.
CUSHION_S = 0.04
# A loudspeaker whose clock is slow falls behind. It catches up in silence, or at worst within speech.
BEHIND_S = 0.12
FAR_BEHIND_S = 0.6
_QUIET = 100  # of 32767


class PlayBuffer:
    """16-bit. Filled on one thread and drained on another."""

    def __init__(self, sample_rate: int, channels: int = 1) -> None:
        self._bytes_per_s = 2 * sample_rate * channels
        self._waiting = bytearray()
        self._is_gathering = True
        self._lock = threading.Lock()

    def add(self, pcm: bytes) -> None:
        is_quiet = np.abs(np.frombuffer(pcm, np.int16).astype(np.int32)).max(initial=0) < _QUIET
        with self._lock:
            if len(self._waiting) < (BEHIND_S if is_quiet else FAR_BEHIND_S) * self._bytes_per_s:
                self._waiting += pcm

    def take(self, size: int) -> bytes:
        """Always that many bytes."""
        with self._lock:
            if self._is_gathering and len(self._waiting) < size + CUSHION_S * self._bytes_per_s:
                return bytes(size)
            pcm = bytes(self._waiting[:size])
            del self._waiting[:size]
            self._is_gathering = len(pcm) < size
        return pcm.ljust(size, b"\0")


def mixed(voice: bytes, music: PlayBuffer, channels: int) -> NDArray[np.int16]:
    """The voice over as much stereo music, in one channel or two."""
    stereo = np.frombuffer(music.take(2 * len(voice)), np.int16).reshape(-1, 2).astype(np.int32)
    stereo += np.frombuffer(voice, np.int16)[:, np.newaxis]
    both = stereo if channels == 2 else stereo.sum(axis=1, keepdims=True) // 2
    return np.asarray(both.clip(-32768, 32767), np.int16)
