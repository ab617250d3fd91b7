"""One connection to Home Assistant's WebSocket API."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

import aiohttp

from roomtone.errors import SetupError
from roomtone.settings import Settings

CONNECT_S = 5.0
# A box that was switched off closes no socket.
HEARTBEAT_S = 10.0
# The states and the registry of a large house.
_MOST_BYTES = 64 * 1024 * 1024

Json = dict[str, Any]


class TokenRefused(SetupError):
    pass


class CommandFailed(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error.get("message", ""))
        self.code = error.get("code")


class Socket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, on_event: Callable[[Json], None]) -> None:
        self._socket, self._on_event = socket, on_event
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Json]] = {}
        self.reading = asyncio.create_task(self._read())

    async def command(self, kind: str, /, **fields: object) -> Any:
        """Raises CommandFailed, or ConnectionError once the connection has ended."""
        if self.reading.done():
            raise ConnectionError
        number = next(self._ids)
        answer = self._waiting[number] = asyncio.Future()
        try:
            await self._socket.send_json({"id": number, "type": kind, **fields})
            either: list[asyncio.Future[Any]] = [answer, self.reading]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._waiting[number]
        if not answer.done():
            raise ConnectionError
        if not answer.result().get("success"):
            raise CommandFailed(answer.result().get("error", {}))
        return answer.result().get("result")

    async def _read(self) -> None:
        async for frame in self._socket:
            if frame.type != aiohttp.WSMsgType.TEXT:
                return
            message = frame.json()
            if message["type"] == "event":
                self._on_event(message["event"])
            elif (answer := self._waiting.get(message["id"])) and not answer.done():
                answer.set_result(message)


@asynccontextmanager
async def connected(settings: Settings, on_event: Callable[[Json], None]) -> AsyncIterator[Socket]:
    """Raises SetupError with the cause and the remedy."""
    if not (settings.ha_url and settings.ha_token):
        raise SetupError("Home Assistant needs both an address and a token. Give both.")
    async with aiohttp.ClientSession() as http:
        try:
            async with asyncio.timeout(CONNECT_S):
                raw = await http.ws_connect(
                    f"{settings.ha_url}/api/websocket", heartbeat=HEARTBEAT_S, max_msg_size=_MOST_BYTES
                )
                if (await raw.receive_json())["type"] != "auth_required":
                    raise ValueError
                await raw.send_json({"type": "auth", "access_token": settings.ha_token.get_secret_value()})
                verdict = (await raw.receive_json())["type"]
        except (aiohttp.WSServerHandshakeError, TypeError, ValueError, KeyError):
            raise SetupError(
                f"What answers at {settings.ha_url} is not Home Assistant. Check the address."
            ) from None
        except (aiohttp.ClientError, OSError):
            raise SetupError(
                f"Nothing answers at {settings.ha_url}. Start Home Assistant, or check the address."
            ) from None
        if verdict != "auth_ok":
            raise TokenRefused(
                "Home Assistant refuses the token. Make a long-lived one under Security, in an "
                "administrator's profile."
            )
        socket = Socket(raw, on_event)
        try:
            yield socket
        finally:
            socket.reading.cancel()
