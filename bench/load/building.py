"""The rooms of one system, and what its processes use."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import AsyncIterator

import psutil

from bench.latency.proxy import SPEAKER
from bench.latency.rig import Rig
from bench.latency.systems import cpu_seconds, family
from bench.load.bystanders import Bystanders
from bench.load.tablet import Tablet
from tests.support.house import House

# More at once, and an agent on two cores would start too late for the token server's patience.
JOINS_AT_ONCE = 3
BUSY_PATIENCE_S = 60
_room_numbers = itertools.count(1)


class Building:
    def __init__(self, rig: Rig, name: str, house: House | None = None) -> None:
        """`house` is one that the rig did not start."""
        self.name = name
        self.tablets: list[Tablet] = []
        self.bystanders = Bystanders()
        self.refusals = 0
        self._system = rig.systems.get(name)
        self.house = self._system.houses["paced"] if name == "roomtone" else house
        # The stock worker calls itself full while it starts a few agents at once.
        self._door = asyncio.Semaphore(JOINS_AT_ONCE if self.house else 1)

    @property
    def open_rooms(self) -> int:
        return len(self.tablets) + len(self.bystanders.rooms)

    @property
    def processes(self) -> dict[str, list[psutil.Process]]:
        """The generator is the sender and this process, which also holds the paced model."""
        ours = psutil.Process()
        if self.house:
            children = {"worker": "agent", "server": "server", "livekit": "livekit"}
            found = {part: family(self.house.pid(child)) for part, child in children.items()}
        else:
            livekit = [child for child in ours.children() if child.name().startswith("livekit")]
            found = {"worker": self._system.processes, "livekit": livekit}
        return found | {"generator": [ours, *self.bystanders.processes]}

    async def enter(self, room: str | None = None, *, microphone: bool = True) -> Tablet:
        tablet = Tablet(room or f"room-{next(_room_numbers)}", microphone=microphone)
        self.tablets.append(tablet)
        async with self._door:
            await tablet.join(await self._grant(tablet.room_name))
        return tablet

    async def _grant(self, room: str) -> dict:
        """Like the page, it asks again while the box is busy."""
        if not self.house:
            return self._system.grant("paced", room)
        body = {"room_name": room, "participant_name": SPEAKER}
        async with asyncio.timeout(BUSY_PATIENCE_S):
            while (response := await self.house.request("POST", "/api/token", body)).status == 503:
                self.refusals += 1
                await asyncio.sleep(1)
        assert response.status < 300, response.body
        return response.json

    async def leave(self, tablet: Tablet) -> None:
        self.tablets.remove(tablet)
        await tablet.aclose()
        await self._dismiss(tablet.room_name)

    async def _dismiss(self, room: str) -> None:
        """The stock agent goes by itself."""
        if self.house:
            await self.house.request("DELETE", f"/api/rooms/{room}/agent")

    async def fill(self, rooms: int, talking: int) -> None:
        await asyncio.gather(*(self.enter() for _ in range(min(rooms, talking) - len(self.tablets))))
        while self.open_rooms < rooms:
            room = f"room-{next(_room_numbers)}"
            await self.bystanders.join(room, await self._grant(room))

    @contextlib.asynccontextmanager
    async def cpu_shares(self) -> AsyncIterator[dict[str, float]]:
        """Filled in at the end of the block: each part's share of one core."""
        processes, began, shares = self.processes, time.monotonic(), {}
        before = {part: cpu_seconds(each) for part, each in processes.items()}
        yield shares
        seconds = time.monotonic() - began
        for part, each in processes.items():
            shares[part] = round((cpu_seconds(each) - before[part]) / seconds, 4)

    def holdings(self) -> dict[str, dict[str, float]]:
        return {
            part: {
                "mb": round(sum(process.memory_info().rss for process in each) / 1e6, 1),
                "threads": sum(process.num_threads() for process in each),
                "handles": sum(process.num_fds() for process in each),
            }
            for part, each in self.processes.items()
            if part in ("worker", "server")
        }

    async def aclose(self) -> None:
        await asyncio.gather(*(self.leave(tablet) for tablet in list(self.tablets)))
        await self.bystanders.aclose()
        await asyncio.gather(*map(self._dismiss, self.bystanders.rooms))
