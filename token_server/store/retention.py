"""Deletes events that have been kept for long enough."""

import asyncio
import math
import time
from collections import deque
from contextlib import suppress

from token_server.store.database import Database, StoreError
from token_server.store.journal import Journal
from token_server.timing.clock import Clock

DAY_S = 24 * 3600
# With nothing kept on the disk, this much stays in memory, for the page and for an agent's successor.
IN_MEMORY_S = 3600
CHECK_EVERY_S = 60.0
# A clock that has leapt ahead is believed only once it has stayed there for this long.
TRUST_AFTER_S = 3600.0


class Retention:
    def __init__(self, database: Database, journal: Journal, days: int, clock: Clock) -> None:
        self._database = database
        self._journal = journal
        self._days = days
        self._clock = clock
        self._offsets: deque[tuple[float, float]] = deque()  # steady times, and the wall's lead on them
        self._erased_s = -math.inf
        self._erasure_is_owed = False

    async def start(self) -> None:
        """Before anything is served, so that a shorter setting holds from the first request."""
        if self._days == 0:
            await self._journal.keep_in_memory()
        # The box may have booted with a wrong clock, so the journal's own end is the first reading.
        if newest_s := await self._journal.newest_s():
            self._read_clock(newest_s)
        await self.expire()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            await self.expire()

    async def expire(self) -> None:
        with suppress(StoreError):  # The database has logged it, and the next round tries again.
            wall_s = self._clock.now().timestamp()
            oldest_s = self._read_clock(wall_s) - (self._days * DAY_S or IN_MEMORY_S)
            if await self._journal.delete_before(oldest_s, wall_s + DAY_S):
                self._erasure_is_owed = self._days > 0
        # Erasing rewrites the whole file, which an SD card should not bear every minute.
        if self._erasure_is_owed and time.monotonic() - self._erased_s >= DAY_S:
            self._erased_s, self._erasure_is_owed = time.monotonic(), False
            self._database.erase_soon()

    def _read_clock(self, wall_s: float) -> float:
        """The earliest that it can be now, by this reading and the last hour's."""
        steady_s = self._clock.steady_s()
        self._offsets.append((steady_s, wall_s - steady_s))
        while steady_s - self._offsets[0][0] > TRUST_AFTER_S:
            self._offsets.popleft()
        return steady_s + min(offset for _, offset in self._offsets)
