"""The worker's sockets to the token server. Both come back by themselves when it restarts."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import aiohttp
from pydantic import BaseModel, ValidationError
from yarl import URL

from roomtone import link
from roomtone.events import Event, Tool
from roomtone.identity import link_token

log = logging.getLogger(__name__)

RETRY_S = 0.25
# While the token server is away, the oldest events beyond this many are lost.
MOST_UNSTORED = 5000
# Long enough for the token server to restart.
BEGIN_WITHIN_S = 8.0


class Socket:
    def __init__(self, url: URL, livekit_secret: str, heartbeat: Callable[[], BaseModel]) -> None:
        self._url = url
        self._secret = livekit_secret
        self._heartbeat = heartbeat
        self._outbox: asyncio.Queue[BaseModel] | None = None

    @property
    def is_connected(self) -> bool:
        return self._outbox is not None

    def send(self, message: BaseModel) -> bool:
        """Dropped, with False, while there is no connection."""
        if self._outbox:
            self._outbox.put_nowait(message)
        return self.is_connected

    async def run(self, on_message: Callable[[str], None]) -> None:
        async with aiohttp.ClientSession() as http:
            while True:
                headers = {"Authorization": f"Bearer {link_token(self._secret)}"}
                try:
                    async with asyncio.timeout(link.LEASE_S):
                        socket = await http.ws_connect(
                            self._url, headers=headers, max_msg_size=link.MAX_MESSAGE_BYTES
                        )
                    await self._converse(socket, on_message)
                except aiohttp.WSServerHandshakeError as error:
                    log.warning(
                        "The token server refused this worker (%d). Do their keys and their clocks agree?",
                        error.status,
                    )
                    await asyncio.sleep(link.LEASE_S)
                except (aiohttp.ClientError, OSError) as error:
                    log.debug("No connection to the token server: %r", error)
                await asyncio.sleep(RETRY_S)

    async def _converse(
        self, socket: aiohttp.ClientWebSocketResponse, on_message: Callable[[str], None]
    ) -> None:
        self._outbox = asyncio.Queue()
        sender = asyncio.create_task(self._keep_sending(socket, self._outbox))
        try:
            async for frame in socket:
                if frame.type == aiohttp.WSMsgType.TEXT:
                    on_message(frame.data)
        finally:
            self._outbox = None
            sender.cancel()

    async def _keep_sending(
        self, socket: aiohttp.ClientWebSocketResponse, outbox: asyncio.Queue[BaseModel]
    ) -> None:
        now = asyncio.get_running_loop().time
        with suppress(aiohttp.ClientError, OSError):
            while True:
                await socket.send_str(self._heartbeat().model_dump_json())
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(now() + link.HEARTBEAT_S):
                        while True:
                            await socket.send_str((await outbox.get()).model_dump_json())


class RoomLink:
    """A job's socket: its lease on the room, and the way to the journal."""

    def __init__(
        self, server_url: str, livekit_secret: str, room: str, identity: str, is_working: Callable[[], bool]
    ) -> None:
        url = (URL(server_url) / "worker" / "rooms" / room).with_query(identity=identity)
        self.commands: asyncio.Queue[link.ToJob] = asyncio.Queue()
        self._socket = Socket(url, livekit_secret, lambda: link.Heartbeat(working=is_working()))
        self.send = self._socket.send
        self._unstored: dict[str, Event] = {}
        self._is_leaving = False
        self._beginning: dict[str, tuple[link.Begin, asyncio.Future[bool]]] = {}

    def record(self, event: Event) -> None:
        self._unstored[event.id] = event
        if len(self._unstored) > MOST_UNSTORED:
            del self._unstored[next(iter(self._unstored))]
        self._socket.send(link.Record(event=event))

    async def begin(self, event: Tool, asker: str) -> bool:
        """Whether that call may be run. If so, the journal has it, after all that was recorded before."""
        message = link.Begin(event=event, asker=asker)
        allowed: asyncio.Future[bool] = asyncio.Future()
        self._beginning[event.id] = (message, allowed)
        self._socket.send(message)
        try:
            return await asyncio.wait_for(allowed, BEGIN_WITHIN_S)
        except TimeoutError:
            return False
        finally:
            del self._beginning[event.id]

    def done(self, turn_id: str, reply: str, heard: bool, skill: str | None = None) -> None:
        if not self._is_leaving:
            self._socket.send(link.Done(turn_id=turn_id, reply=reply, heard=heard, skill=skill))

    def leave(self) -> None:
        """A turn that this cuts short is not done: the token server puts it to the next agent."""
        self._is_leaving = True

    async def run(self) -> None:
        await self._socket.run(self._on_message)

    async def drain(self, within_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                while self._unstored:
                    await asyncio.sleep(0.02)

    def _on_message(self, text: str) -> None:
        try:
            message = link.TO_JOB.validate_json(text)
        except ValidationError:
            log.warning("The token server sent a message that is not understood. Is it the same version?")
            return
        if isinstance(message, link.Begun):
            if (waiting := self._beginning.get(message.event_id)) and not waiting[1].done():
                waiting[1].set_result(message.allowed)
            return
        if isinstance(message, link.Stored):
            self._unstored.pop(message.event_id, None)
            return
        if isinstance(message, link.Welcome):
            for event in self._unstored.values():
                self._socket.send(link.Record(event=event))
            for begin, _ in self._beginning.values():
                self._socket.send(begin)
        self.commands.put_nowait(message)
