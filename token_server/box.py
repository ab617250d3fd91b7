"""The parts of one running token server, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

import aiohttp

from roomtone.keys import Keys, load_keys
from roomtone.settings import Settings
from token_server import limits
from token_server.calendars.household import Calendars
from token_server.callers import Callers
from token_server.claims.contest import Contest
from token_server.dispatch.dispatcher import Dispatcher
from token_server.dispatch.livekit import CALL_WAIT_S, LiveKit
from token_server.dispatch.workers import Workers
from token_server.forgetting import Forgetting
from token_server.home.mirror import Home
from token_server.limits import RateLimiter, Slots
from token_server.media.home_player import HomePlayer
from token_server.media.library import Library
from token_server.media.players import Players, wake_with_station
from token_server.media.stations import Stations
from token_server.metrics import Metrics
from token_server.network.site import Site, origin_of
from token_server.notices.outbox import Outbox
from token_server.open_questions import OpenQuestions
from token_server.private_files import sole_use
from token_server.routines import Routines
from token_server.setup.connections import Connections
from token_server.setup.live_settings import LiveSettings
from token_server.store.changes import Changes
from token_server.store.database import STORE_FILE, Database, StoreError
from token_server.store.devices import Devices
from token_server.store.journal import Journal
from token_server.store.lists import Lists
from token_server.store.memories import Memories
from token_server.store.retention import Retention
from token_server.store.rooms import Rooms
from token_server.store.timers import Timers
from token_server.timing.clock import Clock
from token_server.timing.ringer import Ringer
from token_server.timing.scheduler import Scheduler
from token_server.weather.forecasts import Forecasts
from token_server.web_files import WebFile


@dataclass(repr=False)
class Box:
    live: LiveSettings
    connections: Connections
    keys: Keys
    site: Site
    web_files: dict[str, WebFile]
    database: Database
    devices: Devices
    rooms: Rooms
    journal: Journal
    retention: Retention
    timers: Timers
    lists: Lists
    memories: Memories
    changes: Changes
    forgetting: Forgetting
    questions: OpenQuestions
    callers: Callers
    workers: Workers
    dispatcher: Dispatcher
    scheduler: Scheduler
    contest: Contest
    metrics: Metrics
    home: Home
    forecasts: Forecasts
    calendars: Calendars
    routines: Routines
    library: Library
    stations: Stations
    players: Players
    outbox: Outbox
    to_livekit: aiohttp.ClientSession

    requests: RateLimiter = field(default_factory=lambda: RateLimiter(limits.REQUESTS))
    wrong_codes: RateLimiter = field(default_factory=lambda: RateLimiter(limits.WRONG_CODES))
    all_wrong_codes: RateLimiter = field(default_factory=lambda: RateLimiter(limits.WRONG_CODES_FROM_ALL))
    event_streams: Slots = field(default_factory=limits.event_stream_slots)
    calls: Slots = field(default_factory=limits.call_slots)
    announcements: set[asyncio.Task[None]] = field(default_factory=set)

    @property
    def settings(self) -> Settings:
        """As they are now. The owner may change some at any moment."""
        return self.live.current

    @property
    def time_zone(self) -> str | None:
        """The setting, else that of the first paired device. None leaves it to the worker's clock."""
        return self.connections.setup.time_zone

    async def delete_room(self, name: str) -> None:
        await self.rooms.delete(name)
        self.timers.room_deleted(name)
        self.questions.clear(name)
        self.journal.announce(name)
        await self.dispatcher.close_room(name)


def _session() -> aiohttp.ClientSession:
    """Each call holds a connection for as long as it lasts, so the pool has no limit of its own."""
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(CALL_WAIT_S), connector=aiohttp.TCPConnector(limit=0)
    )


@asynccontextmanager
async def open_box(settings: Settings, address: str, web_files: dict[str, WebFile]) -> AsyncIterator[Box]:
    """Raises SetupError if the data folder, the store or a certificate cannot be used."""
    with sole_use(settings.data_dir):
        keys = load_keys(settings)
        site = await asyncio.to_thread(Site, settings, address, datetime.now(UTC))
        async with (
            Database(settings.data_dir / STORE_FILE) as database,
            _session() as for_asking,
            # Apart, or each new call would take one of the connections that are kept for asking.
            _session() as for_proxying,
        ):
            metrics, workers = Metrics(), Workers()
            devices, rooms, timers = Devices(database), Rooms(database), Timers(database)
            journal = Journal(database, metrics.count)
            retention = Retention(database, journal, settings.retention_days, Clock())
            live = LiveSettings(settings, database)
            for load in (retention.start, live.load, devices.load, rooms.load, timers.load):
                await load()
            for room in settings.rooms[: max(0, limits.ROOMS - len(rooms.all()))]:
                with suppress(StoreError):  # On a full disk it is made when it is first used.
                    await rooms.save(room)
            callers = Callers(
                keys, devices, rooms, open_access=settings.access == "open", worker_key=settings.worker_key
            )
            livekit = LiveKit(settings.livekit_ws_url, keys, for_asking)
            dispatcher = Dispatcher(livekit, workers, rooms, journal, callers.is_welcome)
            changes, memories = Changes(database), Memories(database)
            connections = Connections(live, devices, dispatcher.tell_all)
            home, routines = Home(live, connections), Routines(database, connections)
            stations, outbox = Stations(database, connections.publish), Outbox(database, live, devices)
            connections.stations, connections.people = lambda: stations.saved.value, lambda: outbox.people
            for load in (stations.saved.load, outbox.saved.load, outbox.push.saved.load, routines.load):
                await load()
            home_player = HomePlayer(home, lambda: origin_of("http", site.address, settings.http_port))
            players = Players(dispatcher, home_player, lambda room: ringer.bell_in(room) is not None)
            ringer: Ringer = Ringer(dispatcher, rooms, partial(wake_with_station, players, stations))
            box: Box = Box(
                live=live,
                connections=connections,
                keys=keys,
                site=site,
                web_files=web_files,
                database=database,
                devices=devices,
                rooms=rooms,
                journal=journal,
                retention=retention,
                timers=timers,
                lists=Lists(database),
                memories=memories,
                changes=changes,
                forgetting=Forgetting(database, changes, memories, journal, dispatcher),
                questions=OpenQuestions(journal),
                callers=callers,
                workers=workers,
                dispatcher=dispatcher,
                scheduler=Scheduler(timers, journal, ringer, Clock(), lambda: box.time_zone, outbox),
                contest=Contest(lambda: live.current.wake_word),
                metrics=metrics,
                home=home,
                forecasts=Forecasts(home),
                calendars=Calendars(live, home),
                routines=routines,
                library=Library(settings.music_dir),
                stations=stations,
                players=players,
                outbox=outbox,
                to_livekit=for_proxying,
            )
            try:
                yield box
            finally:
                for task in box.announcements:
                    task.cancel()
                await asyncio.gather(*box.announcements, return_exceptions=True)
