"""Shares the cores between rooms: a clause that somebody is waiting for goes first."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# A later clause gives way for no longer than this, or its own room would hear a gap.
_GIVE_WAY_S = 0.2


class Lanes:
    """Urgent work has threads of its own, so it never queues behind a long clause that has begun."""

    def __init__(self, width: int) -> None:
        self._urgent = ThreadPoolExecutor(width, "voice-first")
        self._later = ThreadPoolExecutor(width, "voice-later")
        self._urgent_count = 0
        self._changed = threading.Condition()

    async def run(self, work: Callable[[], Result], *, urgent: bool) -> Result:
        """Cancelling drops work that has not begun."""
        if not urgent:
            return await asyncio.wrap_future(self._later.submit(self._after_the_urgent, work))
        self._count_urgent(+1)
        future = self._urgent.submit(work)
        future.add_done_callback(lambda _: self._count_urgent(-1))
        return await asyncio.wrap_future(future)

    def _count_urgent(self, change: int) -> None:
        with self._changed:
            self._urgent_count += change
            self._changed.notify_all()

    def _after_the_urgent(self, work: Callable[[], Result]) -> Result:
        with self._changed:
            self._changed.wait_for(lambda: not self._urgent_count, _GIVE_WAY_S)
        return work()
