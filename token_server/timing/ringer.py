"""Has a room's agent announce timers, and knows what rings where, so that a new agent rings on."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from roomtone.household import Ringing, Timer
from roomtone.identity import is_guest
from roomtone.link import Bell, Ring, Silence
from token_server.dispatch.dispatcher import Dispatcher
from token_server.refusal import Refusal
from token_server.store.rooms import Rooms

AGENT_WAIT_S = 25.0
# A ring waits for the reply under way. Shorter, and it is announced twice after a long story.
RING_WAIT_S = 300.0
# A phone is in the room before its sound plays. Shorter, and it misses the start of what waited for it.
ARRIVAL_S = 2.0
# When LiveKit restarts, its people are back within this. Later than that, they had hung up.
BACK_WITHIN_S = 60.0
# Speaking stops the bell, and "add two minutes" is still about what rang.
STILL_MEANT_S = 60.0

log = logging.getLogger(__name__)


@dataclass
class _Ringing:
    timer_ids: set[str]
    label: str
    ends_s: float
    occupied_at_s: float
    is_station: bool = False


@dataclass
class _Rung:
    timer: Timer
    rooms: set[str]
    quiet_at_s: float


class Ringer:
    def __init__(
        self, dispatcher: Dispatcher, rooms: Rooms, play_station: Callable[[str, str], None]
    ) -> None:
        self._play_station = play_station
        self._dispatcher = dispatcher
        self._rooms = rooms
        self._ringing: dict[str, _Ringing] = {}
        self._rung: dict[str, _Rung] = {}
        # One at a time, or timers that were missed together would fill the room's queue of requests.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._occupied_since_s: dict[str, float] = {}

    def look_for_people(self) -> list[str]:
        """The occupied rooms."""
        rooms, now_s = self._dispatcher.occupied_rooms(), time.monotonic()
        self._occupied_since_s = {room: self._occupied_since_s.get(room, now_s) for room in rooms}
        for room, ringing in list(self._ringing.items()):
            if room in rooms:
                ringing.occupied_at_s = now_s
            if now_s > min(ringing.ends_s, ringing.occupied_at_s + BACK_WITHIN_S):
                self.stopped_in(room)
        self._rung = {key: one for key, one in self._rung.items() if now_s < one.quiet_at_s + STILL_MEANT_S}
        return rooms

    def lately(self) -> list[Ringing]:
        """What rings or has only just stopped, the latest first."""
        rung = [one for one in reversed(self._rung.values()) if self._rooms.get(one.timer.room)]
        return [Ringing(timer=one.timer, rooms=sorted(one.rooms)) for one in rung]

    def rung(self, timer_id: str) -> Timer | None:
        """As it was when it rang, if that was lately."""
        return next((one.timer for one in self.lately() if one.timer.id == timer_id), None)

    def forget(self, timer_id: str) -> None:
        """It was put off or cancelled."""
        self.silence({timer_id})
        self._rung.pop(timer_id, None)

    def is_trusted(self, name: str) -> bool:
        """Whether another room's reminder may be said there, and so be used up."""
        room = self._rooms.get(name)
        return not (room is None or room.is_temporary or room.settings.limited or self.has_only_guests(name))

    def has_only_guests(self, room: str) -> bool:
        return all(map(is_guest, self._dispatcher.callers(room)))

    def is_announcing(self, room: str) -> bool:
        return self._turns[room].locked()

    def bell_in(self, room: str) -> Bell | None:
        if not (ringing := self._ringing.get(room)):
            return None
        return Bell(
            label=ringing.label, for_s=ringing.ends_s - time.monotonic(), is_station=ringing.is_station
        )

    def stopped_in(self, room: str) -> set[str]:
        """The timers that were ringing there."""
        ringing = self._ringing.pop(room, None)
        timer_ids = ringing.timer_ids if ringing else set()
        self._note_quiet(timer_ids)
        return timer_ids

    def silence(self, timer_ids: set[str]) -> None:
        """Wherever nothing else is ringing."""
        self._note_quiet(timer_ids)
        for room, ringing in list(self._ringing.items()):
            ringing.timer_ids -= timer_ids
            if not ringing.timer_ids:
                del self._ringing[room]
                self._dispatcher.tell(room, Silence())

    async def ring(self, room: str, order: Callable[[], Ring | None]) -> bool:
        """Whether anybody heard it. `order` is asked at the last moment, and gives None to call it off."""
        try:
            async with self._turns[room]:
                if since_s := self._occupied_since_s.get(room):
                    await asyncio.sleep(since_s + ARRIVAL_S - time.monotonic())
                if not self._dispatcher.people(room):
                    return False
                with self._dispatcher.question(room):
                    job = await self._dispatcher.wait_for_agent(room, AGENT_WAIT_S)
                    if (ring := order()) is None:
                        return False
                    self._note(room, ring)
                    done = await asyncio.wait_for(job.perform(ring), RING_WAIT_S)
        except (Refusal, TimeoutError) as error:
            log.debug("%s: a timer could not ring yet: %r", room, error)
            return False
        return done is not None and done.heard

    def _note_quiet(self, timer_ids: set[str]) -> None:
        for timer_id in timer_ids & self._rung.keys():
            self._rung[timer_id].quiet_at_s = min(self._rung[timer_id].quiet_at_s, time.monotonic())

    def _note(self, room: str, ring: Ring) -> None:
        now_s = time.monotonic()
        for timer in (one.timer for one in ring.due):
            earlier = self._rung.pop(timer.id, None)
            rooms = {room, *(earlier.rooms if earlier else ())}
            self._rung[timer.id] = _Rung(timer, rooms, now_s + (ring.bell.for_s if ring.bell else 0))
        if ring.bell:
            ringing = self._ringing.setdefault(room, _Ringing(set(), "", now_s, now_s))
            ringing.timer_ids |= {one.timer.id for one in ring.due}
            ringing.label, ringing.ends_s = ring.bell.label, max(ringing.ends_s, now_s + ring.bell.for_s)
            ringing.is_station = ring.bell.is_station
            for station in [one.timer.station for one in ring.due if one.timer.station][
                : ring.bell.is_station
            ]:
                self._play_station(room, station)
