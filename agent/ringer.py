"""Keeps a timer's bell going between replies, until somebody stops it or it has rung long enough."""

import asyncio
import time
from collections.abc import Callable

from agent.signals import Signals
from roomtone.household import Timer

RINGS_FOR_S = {"timer": 60.0, "alarm": 180.0, "reminder": 0.0}
BELL_EVERY_S = 3.0
# One that is later than this is only announced: nobody is waiting for it any more.
LATE_S = 60.0


class Ringer:
    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._until: float | None = None
        self._started = asyncio.Event()

    @property
    def is_ringing(self) -> bool:
        return self._until is not None

    def start(self, timer: Timer, late_s: float) -> None:
        self._signals.ring_bell()
        if (seconds := RINGS_FOR_S[timer.kind]) and late_s < LATE_S:
            self._until = max(self._until or 0, time.monotonic() + seconds)
            self._signals.show_ringing(timer.label or timer.kind)
            self._started.set()

    def stop(self) -> None:
        if self.is_ringing:
            self._until = None
            self._started.clear()
            self._signals.show_ringing("")

    async def run(self, is_quiet: Callable[[], bool]) -> None:
        while True:
            await self._started.wait()
            await asyncio.sleep(BELL_EVERY_S)
            if self._until and time.monotonic() > self._until:
                self.stop()
            elif self._until and is_quiet():
                self._signals.ring_bell()
