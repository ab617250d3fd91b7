"""Deletes events that have been kept for long enough."""

import asyncio
import math
import time
from contextlib import suppress

from token_server.store.database import Database, StoreError
from token_server.store.journal import Journal

DAY_S = 24 * 3600
# With nothing kept on the disk, this much stays in memory, for the page and for an agent's successor.
IN_MEMORY_S = 3600
CHECK_EVERY_S = 60.0


class Retention:
    def __init__(self, database: Database, journal: Journal, days: int) -> None:
        self._database = database
        self._journal = journal
        self._days = days
        self._erased_s = -math.inf
        self._erasure_is_owed = False

    async def start(self) -> None:
        """Before anything is served, so that a shorter setting holds from the first request."""
        if self._days == 0:
            await self._journal.keep_in_memory()
        await self._expire()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            await self._expire()

    async def _expire(self) -> None:
        with suppress(StoreError):  # The database has logged it, and the next round tries again.
            if await self._journal.delete_before(time.time() - (self._days * DAY_S or IN_MEMORY_S)):
                self._erasure_is_owed = self._days > 0
        # Erasing rewrites the whole file, which an SD card should not bear every minute.
        if self._erasure_is_owed and time.monotonic() - self._erased_s >= DAY_S:
            self._erased_s, self._erasure_is_owed = time.monotonic(), False
            self._database.erase_soon()
