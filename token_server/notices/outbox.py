"""Keeps each notice on the disk until it has been sent, once, by each of its person's ways."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from pydantic import BaseModel, TypeAdapter

from roomtone.errors import SetupError
from roomtone.folding import folded
from token_server import limits
from token_server.notices import addresses
from token_server.notices.push import Push
from token_server.refusal import Refusal
from token_server.setup.live_settings import LiveSettings
from token_server.store.database import Database, StoreError
from token_server.store.devices import Devices, digest
from token_server.store.document import Document

LOOK_EVERY_S = 1.0
PAUSES_S = (5, 15, 60, 300, 900)  # between tries; the last one repeats
GIVEN_UP_S = 24 * 3600

Way = Callable[["Notice"], Awaitable[bool]]
log = logging.getLogger(__name__)


class Notice(BaseModel):
    id: str
    person: str
    title: str
    text: str
    made_s: float
    waiting: list[str]  # the ways by which it has yet to go
    is_sent: bool = False  # by at least one


class Outbox:
    def __init__(self, database: Database, live: LiveSettings, devices: Devices) -> None:
        self.saved = Document(database, "notices", TypeAdapter(dict[str, Notice]), {})
        self.push = Push(database, allows_loopback=live.environment.loopback_only)
        self._live, self._devices = live, devices
        self._tries: dict[str, tuple[int, float]] = {}  # how many, and when the next is due
        self._sending: dict[str, asyncio.Task[None]] = {}

    @property
    def people(self) -> tuple[str, ...]:
        """Those who can be reached."""
        paired = (device.name for device in self._devices.all() if not device.is_key)
        named = (person for person, _ in addresses.addresses_in(self._live.current) if person)
        return tuple(name for name in dict.fromkeys([*paired, *named]) if self._ways(name))

    @property
    def problem(self) -> str | None:
        stuck = sum(
            bool(one.waiting) and one.id in self._tries and one.id not in self._sending
            for one in self.saved.value.values()
        )
        return (
            f"Notices that could not be sent yet: {stuck}. Check the internet, and ROOMTONE_NOTIFY."
            if stuck
            else None
        )

    def can_reach(self, person: str) -> bool:
        return bool(self._ways(person))

    def is_sent(self, notice_id: str) -> bool:
        return notice_id in self.saved.value and self.saved.value[notice_id].is_sent

    async def add(self, notice_id: str, person: str, title: str, text: str) -> asyncio.Task[None] | None:
        """An id that it knows is not sent again. Returns the first try, which goes on by itself."""
        async with self.saved.changing:
            if notice_id not in self.saved.value:
                if not (ways := list(self._ways(person))):
                    raise Refusal(
                        404,
                        "no_recipient",
                        "They have no phone with notices on, and no address in ROOMTONE_NOTIFY.",
                    )
                if sum(bool(one.waiting) for one in self.saved.value.values()) >= limits.NOTICES:
                    raise Refusal(
                        409, "too_many_notices", "Too many notices are waiting. Check the internet."
                    )
                notice = Notice(
                    id=notice_id, person=person, title=title, text=text, made_s=time.time(), waiting=ways
                )
                await self.saved.save(self.saved.value | {notice_id: notice})
                self._start(notice_id)
        return self._sending.get(notice_id)

    async def run(self, on_look: Callable[[], None]) -> None:
        """`on_look` lets agents hear of devices that have been paired, renamed or revoked."""
        if addresses.addresses_in(self._live.current):
            asyncio.get_running_loop().run_in_executor(None, addresses.preload)
        try:
            while True:
                on_look()
                with suppress(StoreError):
                    await self._drop_old()
                for notice in self.saved.value.values():
                    if notice.waiting and time.monotonic() >= self._tries.get(notice.id, (0, 0.0))[1]:
                        self._start(notice.id)
                await asyncio.sleep(LOOK_EVERY_S)
        finally:
            if self._sending:  # One that arrives and is not recorded would be sent again.
                await asyncio.wait(list(self._sending.values()), timeout=2)
            for task in self._sending.values():
                task.cancel()

    def _ways(self, person: str) -> dict[str, Way]:
        """The household's addresses serve whoever has none of their own."""
        every = addresses.addresses_in(self._live.current)
        own = [address for name, address in every if name and folded(name) == folded(person)]
        ways: dict[str, Way] = {
            digest(address): partial(_by_address, address)
            for address in own or [one for name, one in every if not name]
        }
        for device in self._devices.all():
            if device.id in self.push.saved.value.by_device and folded(device.name) == folded(person):
                ways[device.id] = partial(self._by_push, device.id)
        return ways

    async def _by_push(self, device_id: str, notice: Notice) -> bool:
        return await self.push.send(device_id, notice.id, notice.title, notice.text)

    def _start(self, notice_id: str) -> None:
        if notice_id not in self._sending:
            self._sending[notice_id] = task = asyncio.create_task(self._try(self.saved.value[notice_id]))
            task.add_done_callback(lambda _: self._sending.pop(notice_id))

    async def _try(self, notice: Notice) -> None:
        count, ways = self._tries.get(notice.id, (0, 0.0))[0], self._ways(notice.person)
        self._tries[notice.id] = count + 1, time.monotonic() + PAUSES_S[min(count, len(PAUSES_S) - 1)]

        async def by(way: str) -> None:
            is_sent = way in ways and await ways[way](notice)
            if not is_sent and way in ways:
                return
            async with self.saved.changing:
                notice.waiting.remove(way)
                notice.is_sent |= is_sent
                if not notice.waiting:  # Its words are not kept for longer than they are needed.
                    notice.title = notice.text = ""
                with suppress(StoreError):
                    await self.saved.save(self.saved.value)

        for error in await asyncio.gather(*map(by, list(notice.waiting)), return_exceptions=True):
            if error:
                log.warning("A notice could not be sent, and will be tried again: %s", type(error).__name__)

    async def _drop_old(self) -> None:
        async with self.saved.changing:
            kept = {
                key: one for key, one in self.saved.value.items() if time.time() - one.made_s < GIVEN_UP_S
            }
            if len(kept) < len(self.saved.value):
                self._tries = {key: one for key, one in self._tries.items() if key in kept}
                await self.saved.save(kept)


async def _by_address(address: str, notice: Notice) -> bool:
    try:
        return await addresses.send(address, notice.title, notice.text)
    except SetupError as error:
        log.warning("%s", error)
        return False
