"""What each room is playing. It is kept here, so that a new agent plays on."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from roomtone import link
from roomtone.events import new_id
from roomtone.media import MOST_VOLUME, USUAL_VOLUME, Action, Playing
from token_server.dispatch.dispatcher import Dispatcher
from token_server.media.home_player import HomePlayer
from token_server.media.queue import Queue
from token_server.media.source import Found, Source
from token_server.media.stations import Stations, radio
from token_server.refusal import Refusal

LOOK_EVERY_S = 0.5
# A phone that reloads its page, or whose LiveKit restarts, is back within this.
EMPTY_S = 10.0
MOST_FAILURES = 3


class Players:
    def __init__(
        self, dispatcher: Dispatcher, home_player: HomePlayer, is_ringing: Callable[[str], bool]
    ) -> None:
        self._dispatcher, self._home_player, self._is_ringing = dispatcher, home_player, is_ringing
        self._queues: dict[str, Queue] = {}
        self._volumes: defaultdict[str, int] = defaultdict(lambda: USUAL_VOLUME)

    def playing(self, room: str) -> Playing | None:
        return self._queues[room].playing(self._volumes[room]) if room in self._queues else None

    def with_key(self, key: str) -> tuple[str, Queue] | None:
        return next(((room, queue) for room, queue in self._queues.items() if queue.key == key), None)

    async def play(
        self, room: str, found: Found, player: str | None, *, shuffled: bool, for_s: float | None
    ) -> None:
        player = None if found.kind == "sound" else player  # Those are made by the agent.
        if not (player or self._dispatcher.people(room)):
            raise Refusal(409, "room_empty", "Nobody is in that room to hear it. Join its call first.")
        queue = Queue(found.sources, player, stops_at=_in(for_s))
        if shuffled or found.kind in ("music", "artist", "genre"):
            queue.arrange(shuffled=True, keeps_current=False)
        if (before := self._queues.get(room)) and before.player != player:
            await self._stop(room)
        await self._home_player.follow(queue, "play", self._volumes[room])
        self._queues[room] = queue
        self.tell(room)

    def wake(self, room: str, source: Source) -> None:
        """On the room's own devices, whose agent rings the bell for as long as no sound comes."""
        self._queues[room] = Queue([source], is_alarm=True)
        self._volumes[room] = max(self._volumes[room], USUAL_VOLUME)
        self.tell(room)

    async def control(self, room: str, action: Action, value: float | None = None) -> None:
        if not (queue := self._queues.get(room)):
            raise Refusal(409, "nothing_playing", "Nothing is playing in that room.")
        match action:
            case "stop":
                return await self._stop(room)
            case "pause" | "resume":
                queue.paused = action == "pause"
            case "next" if not queue.advance():
                raise Refusal(409, "nothing_next", "Nothing comes after this one.")
            case "back":
                queue.go_back()
            case "again":
                queue.go_to(queue.at)
            case "shuffle" | "in_order":
                queue.arrange(shuffled=action == "shuffle")
            case "repeat" | "no_repeat":
                queue.repeats = action == "repeat"
            case "volume" | "louder" | "softer":
                step = {"louder": 1, "softer": -1}.get(action, 0)
                wanted = round(value) if value is not None and not step else self._volumes[room] + step
                self._volumes[room] = min(max(wanted, 1), MOST_VOLUME)
            case "sleep":
                queue.stops_at = _in(value)
        self.tell(room)
        return await self._home_player.follow(queue, action, self._volumes[room])

    def report(self, room: str, progress: link.Progress) -> None:
        if not (queue := self._queues.get(room)) or queue.key != progress.key:
            return
        queue.position_s, item = progress.position_s, queue.source.item
        if progress.state == "playing":
            queue.failures = 0
            return
        queue.failures += progress.state == "failed"
        # An episode is not followed by an older one.
        if item.kind != "song" or queue.failures >= MOST_FAILURES or not queue.advance():
            del self._queues[room]
            if progress.state == "failed" and not queue.is_alarm:
                self._dispatcher.tell(
                    room, link.Say(turn_id=new_id(), text=f"I couldn't go on with {item.title}.")
                )
        self.tell(room)

    def tell(self, room: str) -> None:
        self._dispatcher.tell(room, link.Play(playing=self.playing(room)))

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            for room, queue in list(self._queues.items()):
                with suppress(Refusal):
                    if self._queues.get(room) is queue:
                        await self._look_at(room, queue)

    async def _look_at(self, room: str, queue: Queue) -> None:
        if queue.player or self._dispatcher.people(room):
            queue.wanted_at = time.monotonic()
        is_over = (queue.stops_at and datetime.now(UTC) >= queue.stops_at) or (
            queue.is_alarm and not self._is_ringing(room)
        )
        if is_over or time.monotonic() - queue.wanted_at > EMPTY_S:
            await self._stop(room)
        elif queue.player and not queue.paused:
            state = self._home_player.progress(queue, LOOK_EVERY_S)
            self.report(
                room, link.Progress(key=queue.key, position_s=queue.position_s, state=state or "playing")
            )
            if state is None:
                del self._queues[room]
                self.tell(room)
            elif state != "playing" and room in self._queues:
                await self._home_player.follow(queue, "next", self._volumes[room])

    async def _stop(self, room: str) -> None:
        queue = self._queues.pop(room)
        self.tell(room)
        await self._home_player.follow(queue, "stop", self._volumes[room])


def wake_with_station(players: Players, stations: Stations, room: str, name: str) -> None:
    if station := next((one for one in stations.saved.value if one.name == name), None):
        players.wake(room, radio(station.name, station.url, station.url))


def _in(seconds: float | None) -> datetime | None:
    return datetime.now(UTC) + timedelta(seconds=seconds) if seconds else None
