"""A room of a running house, with one phone in it and its journal followed as it is written."""

import asyncio
import contextlib
import json
import secrets
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import aiohttp

from bench.attention import scoring
from bench.latency.material import room_noise
from tests.support.house import House
from tests.support.phone import Phone
from tests.support.waiting import until

# Speech that comes sooner after a request is taken for the rest of that request.
BETWEEN_REQUESTS_S = 1.6
# A changed setting reaches the agent over its own connection, a moment after the answer to the PATCH.
SETTING_ARRIVES_S = 0.2


async def within(seconds: float, condition: Callable[[], Any]) -> Any:
    """The condition's first true value, or None if the time runs out."""
    with contextlib.suppress(TimeoutError):
        return await until(condition, "", seconds, every_s=0.04)
    return None


class Room:
    phone: Phone

    def __init__(self, house: House) -> None:
        self.name = f"bench-{secrets.token_hex(4)}"
        self._house = house
        self._settings: dict[str, object] = {}
        self._events: list[scoring.Event] = []

    async def change(self, **settings: object) -> None:
        if not settings.items() <= self._settings.items():
            self._settings |= settings
            await self._house.api("PATCH", f"/api/rooms/{self.name}", settings)
            await asyncio.sleep(SETTING_ARRIVES_S)

    def events_since(self, since: float) -> list[scoring.Event]:
        if self._following.done():  # Or a room that nobody watches would seem to have answered nothing.
            raise RuntimeError(f"the events of {self.name} stopped coming: {self._following.exception()!r}")
        return [event for event in self._events if scoring.moment(event) >= since]

    def spoke_since(self, since: float) -> bool:
        has_begun = any(at >= since and state == "speaking" for at, state in self.phone.states)
        return has_begun or any(
            event["spoken"] for event in scoring.of_type(self.events_since(since), "replied")
        )

    @property
    def is_idle(self) -> bool:
        return self.phone.agent_state == "listening"

    async def settle(self, speech_ended_at: float, *, hear_out_s: float = 0.0) -> None:
        """Returns when the next request will stand alone. A reply that lasts longer is stopped."""
        if not await within(hear_out_s, lambda: self.is_idle):
            await self.phone.rpc("roomtone.interrupt")
            await within(5, lambda: self.is_idle)
        await asyncio.sleep(max(0.0, speech_ended_at + BETWEEN_REQUESTS_S - time.time()))

    @contextlib.asynccontextmanager
    async def entered(self, *, with_ear: bool, **settings: object) -> AsyncIterator["Room"]:
        """Without an ear the phone takes less of the machine."""
        await self.change(**settings)
        self._following = asyncio.create_task(self._follow())
        try:
            self.phone = await self._house.join(self.name)
            self.phone.microphone.background = room_noise()
            if not with_ear:
                await self.phone.ear.aclose()
            try:
                yield self
            finally:
                self._house.phones.remove(self.phone)
                await self.phone.aclose()
        finally:
            self._following.cancel()
            await self._house.request("DELETE", f"/api/rooms/{self.name}/agent")

    async def _follow(self) -> None:
        headers = {"Authorization": f"Bearer {self._house.api_key}", "Accept": "text/event-stream"}
        url, for_ever = f"{self._house.url}/api/rooms/{self.name}/events", aiohttp.ClientTimeout()
        async with aiohttp.request("GET", url, headers=headers, timeout=for_ever) as response:
            response.raise_for_status()
            async for line in response.content:
                if line.startswith(b"data: "):
                    self._events.append(json.loads(line.removeprefix(b"data: ")))
