"""The time for which the assistant listens without being named."""

import asyncio
from collections.abc import Callable
from typing import Literal

from agent.runtime import clock

Kind = Literal["summoned", "follow_up"]


class Window:
    def __init__(self, on_change: Callable[[float | None], None], on_expiry: Callable[[], None]) -> None:
        """`on_change` is given the seconds that it will stay open, or None."""
        self.kind: Kind | None = None
        self._on_change = on_change
        self._on_expiry = on_expiry
        self._closes_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    @property
    def has_run_out(self) -> bool:
        """Its time is up, but it has not been closed: somebody may have begun to speak in time."""
        return self.kind is not None and clock.now() >= self._closes_at

    def open(self, kind: Kind, seconds: float) -> None:
        self._stop_timer()
        self.kind, self._closes_at = kind, clock.now() + seconds
        # A timer may fire a clock tick early.
        self._timer = asyncio.get_running_loop().call_later(seconds + 0.01, self._on_expiry)
        self._on_change(seconds)

    def close(self) -> None:
        self._stop_timer()
        if self.kind:
            self.kind = None
            self._on_change(None)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
