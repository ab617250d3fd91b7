"""The parts of one running token server, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

import aiohttp

from roomtone.keys import Keys, load_keys
from roomtone.settings import Settings
from token_server import limits
from token_server.callers import Callers
from token_server.keeping.keeper import Keeper
from token_server.keeping.livekit import CALL_WAIT_S, LiveKit
from token_server.keeping.workers import Workers
from token_server.limits import RateLimiter, Slots
from token_server.network.site import Site
from token_server.private_files import sole_use
from token_server.store.database import STORE_FILE, Database
from token_server.store.devices import Devices
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms
from token_server.web_files import WebFile


@dataclass(repr=False)
class Box:
    settings: Settings
    keys: Keys
    site: Site
    web_files: dict[str, WebFile]
    database: Database
    devices: Devices
    rooms: Rooms
    journal: Journal
    callers: Callers
    workers: Workers
    keeper: Keeper
    to_livekit: aiohttp.ClientSession

    requests: RateLimiter = field(default_factory=lambda: RateLimiter(limits.REQUESTS))
    wrong_codes: RateLimiter = field(default_factory=lambda: RateLimiter(limits.WRONG_CODES))
    all_wrong_codes: RateLimiter = field(default_factory=lambda: RateLimiter(limits.WRONG_CODES_FROM_ALL))
    event_streams: Slots = field(default_factory=limits.event_stream_slots)
    calls: Slots = field(default_factory=limits.call_slots)


@asynccontextmanager
async def open_box(settings: Settings, address: str, web_files: dict[str, WebFile]) -> AsyncIterator[Box]:
    """Raises SetupError if the data folder, the store or a certificate cannot be used."""
    with sole_use(settings.data_dir):
        keys = load_keys(settings)
        site = await asyncio.to_thread(Site, settings, address, datetime.now(UTC))
        async with (
            Database(settings.data_dir / STORE_FILE) as database,
            # Each call holds a connection for as long as it lasts, so the pool has no limit of its own.
            aiohttp.ClientSession(
                timeout=aiohttp.ClientTimeout(CALL_WAIT_S), connector=aiohttp.TCPConnector(limit=0)
            ) as http,
        ):
            devices, rooms, journal, workers = (
                Devices(database),
                Rooms(database),
                Journal(database),
                Workers(),
            )
            await devices.load()
            await rooms.load()
            for room in settings.rooms[: max(0, limits.ROOMS - len(rooms.all()))]:
                await rooms.save(room)
            callers = Callers(keys.api_key, devices, open_access=settings.access == "open")
            livekit = LiveKit(settings.livekit_ws_url, keys, http)
            keeper = Keeper(livekit, workers, rooms, journal, callers.is_welcome)
            yield Box(
                settings,
                keys,
                site,
                web_files,
                database,
                devices,
                rooms,
                journal,
                callers,
                workers,
                keeper,
                http,
            )
