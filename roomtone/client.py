"""The HTTP API of a running box, called with the owner's key."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Self
from urllib.parse import quote

import aiohttp

from roomtone.errors import SetupError
from roomtone.keys import load_keys
from roomtone.settings import Settings

Json = dict[str, Any]

# Longer than the server waits for the longest `say`, so that its clearer error is the one that is seen.
_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=5, sock_read=900)


class Unreachable(SetupError):
    """No token server answered."""


class Refused(SetupError):
    """The token server answered with an error."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class Client:
    """Use as `async with Client(settings) as client`. Every call may raise `Unreachable` or `Refused`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def __aenter__(self) -> Self:
        headers = {"Authorization": f"Bearer {load_keys(self._settings).api_key}"}
        self._http = aiohttp.ClientSession(self._settings.server_url, headers=headers, timeout=_TIMEOUT)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    async def health(self) -> dict[str, bool]:
        """Which of `livekit`, `agent` and `llm` are ready."""
        async with self._open("GET", "/healthz", also_fine=503) as response:
            return dict((await response.json())["parts"])

    async def status(self) -> Json:
        return await self.call("GET", "/api/status")

    async def pairing_code(self, role: str | None = None) -> Json:
        """With no role: an owner's code until there is an owner, then a member's."""
        return await self.call("POST", "/api/pairing-codes", {"role": role} if role else {})

    async def rooms(self) -> list[Json]:
        return list((await self.call("GET", "/api/rooms"))["rooms"])

    async def update_room(self, room: str, **settings: object) -> Json:
        return await self.call("PATCH", _path(room), settings)

    async def delete_room(self, room: str) -> None:
        await self.call("DELETE", _path(room))

    async def token(self, room: str, name: str) -> Json:
        return await self.call("POST", "/api/token", {"room_name": room, "participant_name": name})

    async def dispatch(self, room: str) -> Json:
        """Returns the room. Its `agent` is false if none could come yet; the dispatch still stands."""
        return await self.call("POST", _path(room, "/agent"))

    async def dismiss(self, room: str) -> Json:
        return await self.call("DELETE", _path(room, "/agent"))

    async def say(self, room: str, text: str) -> Json:
        return await self.call("POST", _path(room, "/say"), {"text": text})

    async def ask(self, room: str, text: str, image: str | None = None) -> Json:
        return await self.call("POST", _path(room, "/ask"), {"text": text, "image": image})

    async def add_context(self, room: str, text: str) -> None:
        await self.call("POST", _path(room, "/context"), {"text": text})

    async def events(self, room: str, after: int = 0) -> list[Json]:
        """Every event past that offset, oldest first."""
        return [event async for event in self.read(room, after)]

    async def read(self, room: str, after: int = 0, types: Sequence[str] = ()) -> AsyncIterator[Json]:
        """The same, fetched a page at a time, and only of these types if any are given."""
        path = _path(room, f"/events?types={','.join(types)}")
        while page := (await self.call("GET", f"{path}&after={after}"))["events"]:
            for event in page:
                yield event
            after = page[-1]["offset"]

    async def follow(self, room: str, after: int = 0) -> AsyncIterator[Json]:
        """The events past that offset, then each new one, until the server stops."""
        path = _path(room, f"/events?after={after}")
        async with self._open("GET", path, headers={"Accept": "text/event-stream"}) as response:
            # Not aiohttp's lines: it refuses one that holds a picture, and gives one that was cut short.
            unfinished = b""
            async for chunk in response.content.iter_any():
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for line in lines:
                    if line.startswith(b"data:"):
                        yield json.loads(line.removeprefix(b"data:"))

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Any route that answers with JSON, or with nothing."""
        async with self._open(method, path, json=body) as response:
            return dict(await response.json()) if response.status != 204 else {}

    @asynccontextmanager
    async def _open(
        self, method: str, path: str, also_fine: int | None = None, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        try:
            async with self._http.request(method, path, **options) as response:
                if not response.ok and response.status != also_fine:
                    raise await self._refusal(response)
                yield response
        except aiohttp.ContentTypeError as error:
            raise self._another_program() from error
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unreachable(
                f"roomtone does not answer at {self._settings.server_url}. "
                "Start it with `roomtone up`, or set ROOMTONE_HTTP_PORT to the port that it uses."
            ) from error

    async def _refusal(self, response: aiohttp.ClientResponse) -> SetupError:
        try:
            error = (await response.json())["error"]
            code, message = error["code"], error["message"]
        except (ValueError, KeyError, TypeError):
            return self._another_program()
        if response.status == 401:
            message = (
                "The running roomtone does not know this key. "
                "Use the same ROOMTONE_DATA_DIR or ROOMTONE_API_KEY that it was started with. "
                "Under compose, run the command in its container: docker compose exec server roomtone …"
            )
        return Refused(response.status, code, message)

    def _another_program(self) -> Unreachable:
        return Unreachable(
            f"Something other than roomtone answers at {self._settings.server_url}. "
            "Set ROOMTONE_HTTP_PORT to the port that roomtone uses."
        )


def _path(room: str, rest: str = "") -> str:
    return f"/api/rooms/{quote(room, safe='')}{rest}"
