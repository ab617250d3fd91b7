"""The real `roomtone serve` under each kind of load in turn, with stand-ins for LiveKit and the agents."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import aiohttp
import psutil

from bench.results import Results
from roomtone import link
from roomtone.events import Heard
from tests.support.front_door import FrontDoorProcess, cookie_from
from tests.support.stand_in_livekit import StandInLiveKit
from tests.support.stand_in_worker import Link, status
from token_server import limits

WRITERS = 16
# Enough that the limit on each device's requests is not what is measured.
DEVICES = 64

Step = Callable[[], Awaitable[None]]


async def measure(folder: Path, seconds: float, results: Results) -> None:
    async with AsyncExitStack() as stack:
        door = await stack.enter_async_context(FrontDoorProcess(folder))
        livekit = await stack.enter_async_context(StandInLiveKit(door).serving())
        tls = await door.trusting()
        devices = [await _pair(door, tls) for _ in range(DEVICES)]
        rooms = ["home", *(f"room-{number}" for number in range(1, limits.ROOMS))]
        agents: list[Link] = []
        for room in rooms:
            await door.api("POST", f"/api/rooms/{room}/agent")
        control = await stack.enter_async_context(Link(door, "control"))
        stack.callback(asyncio.create_task(_beat(control, agents)).cancel)
        for room in rooms:
            agents.append(await stack.enter_async_context(livekit.agent(room)))

        drive = partial(_drive, psutil.Process(door.process.pid), seconds, results)
        await drive("Nothing more", None, [])
        await drive("One agent writes", "events", [partial(_write, agents[0])])
        await drive(f"{WRITERS} agents write", "events", [partial(_write, one) for one in agents[:WRITERS]])

        connector = aiohttp.TCPConnector(ssl=tls, limit=0)
        https = await stack.enter_async_context(aiohttp.ClientSession(door.https_url, connector=connector))
        https_steps = [partial(_token, https, *pair) for pair in zip(rooms, devices, strict=False)]
        await drive(f"{DEVICES} devices ask for tokens", "tokens", https_steps)

        streams = limits.event_stream_slots().total
        steps = []
        for number in range(streams):
            url = f"/api/rooms/{rooms[-1 - number]}/events"
            headers = devices[number % DEVICES] | {"Accept": "text/event-stream"}
            stream = await stack.enter_async_context(https.get(url, headers=headers, raise_for_status=True))
            steps.append(partial(_write_and_read, agents[-1 - number], stream))
        await drive(f"{streams} agents write, each read by a page", "events", steps)

        listed = (await door.api("GET", "/api/rooms"))["rooms"]
        results.add("rooms", all=len(rooms), kept_agent=sum(room["agent"] for room in listed))


async def _pair(door: FrontDoorProcess, tls: ssl.SSLContext) -> dict[str, str]:
    body = {"code": await door.code("member"), "name": "Ada"}
    return cookie_from(await door.request("POST", f"{door.https_url}/api/pair", body, headers={}, ssl=tls))


async def _beat(control: Link, agents: list[Link]) -> None:
    while True:
        await control.send(status(limits.ROOMS))
        for agent in list(agents):
            await agent.send(link.Heartbeat())
        await asyncio.sleep(link.HEARTBEAT_S)


async def _write(agent: Link) -> None:
    await agent.record(Heard(text="How long do I boil an egg?", speaker="Ada"))


async def _write_and_read(agent: Link, stream: aiohttp.ClientResponse) -> None:
    await _write(agent)
    while not (line := await stream.content.readline()).startswith(b"data:"):
        assert line, "the stream ended"


async def _token(https: aiohttp.ClientSession, room: str, device: dict[str, str]) -> None:
    async with https.post("/api/token", json={"room_name": room}, headers=device) as response:
        assert "participant_token" in (answer := await response.json()), answer


async def _drive(
    server: psutil.Process,
    seconds: float,
    results: Results,
    load: str,
    unit: str | None,
    steps: Sequence[Step],
) -> None:
    """Each step is taken again as soon as it has been answered."""
    started_s, server_s, own_s = time.monotonic(), sum(server.cpu_times()[:2]), time.process_time()

    async def repeat(step: Step) -> int:
        count = 0
        while time.monotonic() - started_s < seconds:
            await step()
            count += 1
        return count

    _, *counts = await asyncio.gather(asyncio.sleep(seconds), *map(repeat, steps))
    took_s = time.monotonic() - started_s
    results.add(
        "load",
        load=load,
        unit=unit,
        per_s=sum(counts) / took_s,
        server_cores=(sum(server.cpu_times()[:2]) - server_s) / took_s,
        generator_cores=(time.process_time() - own_s) / took_s,
        memory_mb=server.memory_info().rss / 1e6,
    )
