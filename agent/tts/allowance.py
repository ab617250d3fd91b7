"""Keeps to a service's requests a minute, by putting more of a reply into each request."""

import math
import threading
from collections import deque
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

MINUTE_S = 60.0
# About eleven seconds of speech. More, and captions drift from the voice, and a new voice comes late.
BATCH_CHARS = 200
# With half of the minute's requests spent, a reply waits this long for its end, to go as one request.
THRIFTY_WAIT_S = 1.5
THRIFTY_CHARS = 600


@dataclass(frozen=True)
class Batching:
    most_chars: int
    first_wait_s: float = 0.0


@runtime_checkable
class Metered(Protocol):
    """An engine whose service counts requests."""

    def batching(self) -> Batching: ...


class Allowance:
    """The tier cannot be asked for. It is taken to be the free one until it has allowed more than that."""

    def __init__(self, free_per_minute: int) -> None:
        self._free = free_per_minute
        self._granted_s: deque[float] = deque(maxlen=free_per_minute + 1)
        self._is_paid = False
        self._refused_s = -math.inf
        self._lock = threading.Lock()

    def granted(self, now_s: float) -> None:
        with self._lock:
            self._granted_s.append(now_s)
            self._is_paid = self._is_paid or self._spent(now_s) > self._free

    def refused(self, now_s: float) -> None:
        """Others may share the key, so this counts whatever has been spent here."""
        with self._lock:
            self._is_paid, self._refused_s = False, now_s

    def batching(self, now_s: float) -> Batching:
        with self._lock:
            is_scarce = 2 * self._spent(now_s) >= self._free or now_s - self._refused_s < MINUTE_S
            if is_scarce and not self._is_paid:
                return Batching(THRIFTY_CHARS, THRIFTY_WAIT_S)
            return Batching(BATCH_CHARS)

    def _spent(self, now_s: float) -> int:
        return sum(now_s - at_s < MINUTE_S for at_s in self._granted_s)
