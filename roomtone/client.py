"""The HTTP API of a running box, called with the owner's key."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Self

import aiohttp
from pydantic_core import to_jsonable_python

from roomtone import api_call
from roomtone.api_call import Json, Refused, Unreachable, room_path
from roomtone.settings import Settings

__all__ = ["Client", "Json", "Refused", "Unreachable"]

_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=5, sock_read=api_call.ANSWER_WITHIN_S)


class Client:
    """Use as `async with Client(settings) as client`. Every call may raise `Unreachable` or `Refused`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def __aenter__(self) -> Self:
        headers = api_call.as_owner(self._settings)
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
        return await self.call("PATCH", room_path(room), settings)

    async def delete_room(self, room: str) -> None:
        await self.call("DELETE", room_path(room))

    async def token(self, room: str, name: str) -> Json:
        return await self.call("POST", "/api/token", {"room_name": room, "participant_name": name})

    async def dispatch(self, room: str) -> Json:
        """Returns the room. Its `agent` is false if none could come yet; the dispatch still stands."""
        return await self.call("POST", room_path(room, "/agent"))

    async def dismiss(self, room: str) -> Json:
        return await self.call("DELETE", room_path(room, "/agent"))

    async def say(self, room: str, text: str) -> Json:
        return await self.call("POST", room_path(room, "/say"), {"text": text})

    async def ask(self, room: str, text: str, image: str | None = None) -> Json:
        return await self.call("POST", room_path(room, "/ask"), {"text": text, "image": image})

    async def add_context(self, room: str, text: str) -> None:
        await self.call("POST", room_path(room, "/context"), {"text": text})

    async def timers(self, room: str | None = None) -> list[Json]:
        """That room's or every room's, the soonest first."""
        return list((await self.call("GET", room_path(room, "/timers") if room else "/api/timers"))["timers"])

    async def set_timer(self, room: str, **fields: object) -> Json:
        """`seconds` or `due`, and any of `kind`, `label`, `repeat` and `paused`."""
        return await self.call("POST", room_path(room, "/timers"), to_jsonable_python(fields))

    async def change_timer(self, room: str, timer_id: str, **fields: object) -> Json:
        """Any of `label`, `seconds`, `add_seconds`, `due`, `repeat`, `paused` and `skip`."""
        return await self.call("PATCH", room_path(room, f"/timers/{timer_id}"), to_jsonable_python(fields))

    async def cancel_timer(self, room: str, timer_id: str) -> None:
        await self.call("DELETE", room_path(room, f"/timers/{timer_id}"))

    async def events(self, room: str, after: int = 0) -> list[Json]:
        """Every event past that offset, oldest first."""
        return [event async for event in self.read(room, after)]

    async def read(self, room: str, after: int = 0, types: Sequence[str] = ()) -> AsyncIterator[Json]:
        """The same, fetched a page at a time, and only of these types if any are given."""
        path = room_path(room, f"/events?types={','.join(types)}")
        while page := (await self.call("GET", f"{path}&after={after}"))["events"]:
            for event in page:
                yield event
            after = page[-1]["offset"]

    async def follow(self, room: str, after: int = 0) -> AsyncIterator[Json]:
        """The events past that offset, then each new one, until the server stops."""
        path = room_path(room, f"/events?after={after}")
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
                    raise api_call.refusal(self._settings, response.status, await response.read())
                yield response
        except aiohttp.ContentTypeError as error:
            raise api_call.another_program(self._settings) from error
        except (aiohttp.ClientError, TimeoutError) as error:
            raise api_call.unreachable(self._settings) from error
