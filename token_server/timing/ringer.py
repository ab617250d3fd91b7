"""Has a room's agent announce a timer."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable

from roomtone.link import Ring
from token_server.keeping.keeper import Keeper
from token_server.refusal import Refusal

AGENT_WAIT_S = 25.0
# A ring waits for the reply under way. Shorter, and it is announced twice after a long story.
RING_WAIT_S = 300.0
# A phone is in the room before its sound plays. Shorter, and it misses the start of what waited for it.
ARRIVAL_S = 2.0

log = logging.getLogger(__name__)


class Ringer:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        # One at a time, or timers that were missed together would fill the room's queue of requests.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._occupied_since_s: dict[str, float] = {}

    def look_for_people(self) -> list[str]:
        """The occupied rooms."""
        rooms, now_s = self._keeper.occupied_rooms(), time.monotonic()
        self._occupied_since_s = {room: self._occupied_since_s.get(room, now_s) for room in rooms}
        return rooms

    async def ring(self, room: str, order: Callable[[], Ring | None]) -> bool:
        """Whether anybody heard it. `order` is asked at the last moment, and gives None to call it off."""
        try:
            async with self._turns[room]:
                if since_s := self._occupied_since_s.get(room):
                    await asyncio.sleep(since_s + ARRIVAL_S - time.monotonic())
                if not self._keeper.people(room):
                    return False
                with self._keeper.question(room):
                    job = await self._keeper.wait_for_agent(room, AGENT_WAIT_S)
                    if (ring := order()) is None:
                        return False
                    done = await asyncio.wait_for(job.perform(ring), RING_WAIT_S)
        except (Refusal, TimeoutError) as error:
            log.debug("%s: a timer could not ring yet: %r", room, error)
            return False
        return done is not None and done.heard
