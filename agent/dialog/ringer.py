"""Keeps a timer's bell going between replies, until somebody stops it or it has rung long enough."""

import asyncio
from collections.abc import Callable

from agent.dialog.ports import Signals
from agent.runtime import clock
from roomtone.link import Bell

BELL_EVERY_S = 3.0


class Ringer:
    def __init__(
        self, signals: Signals, on_stopped: Callable[[], object], is_music_on: Callable[[], bool]
    ) -> None:
        self._is_music_on, self._is_station = is_music_on, False
        self._signals = signals
        self._on_stopped = on_stopped
        self._until: float | None = None
        self._started = asyncio.Event()

    @property
    def is_ringing(self) -> bool:
        return self._until is not None

    @property
    def is_bell_sounding(self) -> bool:
        return self.is_ringing and not (self._is_station and self._is_music_on())

    def start(self, bell: Bell | None) -> None:
        """With no `bell`, it sounds once."""
        self._signals.ring_bell()
        if bell:
            self._is_station = bell.is_station
            self._until = max(self._until or 0, clock.now() + bell.for_s)
            self._signals.show_ringing(bell.label)
            self._started.set()

    def stop(self) -> None:
        """Somebody here has stopped it."""
        if self.is_ringing:
            self._on_stopped()
            self.end()

    def end(self) -> None:
        if self.is_ringing:
            self._until = None
            self._started.clear()
            self._signals.show_ringing("")

    async def run(self, is_quiet: Callable[[], bool]) -> None:
        while True:
            await self._started.wait()
            await asyncio.sleep(BELL_EVERY_S)
            if self._until and clock.now() > self._until:
                self.end()
            elif self.is_bell_sounding and is_quiet():
                self._signals.ring_bell()
