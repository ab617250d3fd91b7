"""The token server alone on free loopback ports: in this process, or as a process that can be killed."""

import asyncio
import contextlib
import json
import os
import signal
import ssl
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

import aiohttp

from roomtone.keys import load_keys
from roomtone.settings import Settings
from tests.support.house import ROOMTONE, Response, free_ports
from tests.support.waiting import until
from token_server import limits
from token_server.server import serve

API_KEY = "the-key-of-the-owner-in-tests"
OWNER = {"Authorization": f"Bearer {API_KEY}"}


class FrontDoor:
    """`async with FrontDoor(folder) as door`. Keyword arguments are settings; None removes one."""

    def __init__(self, folder: Path, **settings: str | None) -> None:
        port = free_ports(5)
        chosen = {
            "ROOMTONE_PROFILE": "small",
            "ROOMTONE_HOST": "127.0.0.1",
            "ROOMTONE_DATA_DIR": str(folder / "data"),
            "ROOMTONE_PORT": str(port),
            "ROOMTONE_HTTP_PORT": str(port + 1),
            "ROOMTONE_LIVEKIT_PORT": str(port + 2),
            "ROOMTONE_API_KEY": API_KEY,
        }
        self.folder = folder
        self.variables = {name: value for name, value in (chosen | settings).items() if value is not None}
        self.settings = Settings.model_validate(self.variables)
        self.url = self.settings.server_url
        self.https_url = f"https://127.0.0.1:{self.settings.port}"

    async def __aenter__(self) -> Self:
        self.http = aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(), connector=aiohttp.TCPConnector(limit=0, force_close=True)
        )
        try:
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.http.close()
        await self.stop()

    async def start(self) -> None:
        self._serving = asyncio.create_task(serve(self.settings))

        async def listening() -> bool:
            return self._serving.result() if self._serving.done() else await self._answers()

        await until(listening, "the token server to listen", every_s=0.01)

    async def stop(self) -> None:
        self._serving.cancel()
        await asyncio.gather(self._serving, return_exceptions=True)

    async def _answers(self) -> bool:
        try:
            return bool(await self.request("GET", "/healthz"))
        except aiohttp.ClientError:
            return False

    @property
    def keys(self):
        return load_keys(self.settings)

    async def trusting(self) -> ssl.SSLContext:
        """A strict client that trusts this box's CA and no other."""
        context = ssl.create_default_context(cadata=(await self.request("GET", "/ca.crt")).body.decode())
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    async def request(
        self, method: str, path: str, body: Any = None, *, headers: Mapping[str, str] = OWNER, **options: Any
    ) -> Response:
        """Bytes are sent as they are, anything else as JSON. `path` may be a whole URL."""
        url = self.url + path if path.startswith("/") else path
        options["data" if isinstance(body, bytes) else "json"] = body
        async with self.http.request(method, url, headers=headers, **options) as response:
            return Response(response.status, response.headers, await response.read())

    async def api(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        response = await self.request(method, path, body, **options)
        assert response.status < 300, f"{method} {path} gave {response.status}: {response.body[:300]!r}"
        return response.json

    async def refusal(self, method: str, path: str, body: Any = None, **options: Any) -> tuple[int, str]:
        """The status and the code of a request that must fail."""
        response = await self.request(method, path, body, **options)
        assert response.status >= 400, f"{method} {path} gave {response.status}"
        assert response.json["error"]["message"]
        return response.status, response.json["error"]["code"]

    async def code(self, role: str | None = None, **options: Any) -> str:
        return (await self.api("POST", "/api/pairing-codes", {"role": role}, **options))["code"]

    async def pair(self, role: str | None = "member", **fields: object) -> dict[str, str]:
        """Pairs a device, and gives the headers that its requests carry."""
        body = {"code": await self.code(role), "name": "Ada", **fields}
        return cookie_from(await self.request("POST", "/api/pair", body, headers={}))

    async def token(self, room: str, name: str = "Ada", **options: Any) -> str:
        body = {"room_name": room, "participant_name": name}
        return (await self.api("POST", "/api/token", body, **options))["participant_token"]

    async def room(self, room: str) -> dict:
        return await self.api("GET", f"/api/rooms/{room}")

    async def events(self, room: str, query: str = "", **options: Any) -> list[dict]:
        return (await self.api("GET", f"/api/rooms/{room}/events?{query}", **options))["events"]

    def stream(self, room: str, query: str = "", headers: Mapping[str, str] = OWNER):
        url = f"{self.url}/api/rooms/{room}/events?{query}"
        return self.http.get(url, headers={"Accept": "text/event-stream", **headers})

    def run(self, command: str, under: Sequence[str] = ()) -> subprocess.Popen:
        """Starts a `roomtone` command with the same settings. The caller ends it."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "ROOMTONE_CACHE_DIR" or not name.startswith(("ROOMTONE_", "LIVEKIT_"))
        }
        with (self.folder / "output.log").open("ab") as log:
            return subprocess.Popen(
                [*under, ROOMTONE, command],
                cwd=self.folder,
                env=inherited | self.variables,
                stdout=log,
                stderr=log,
            )

    @contextlib.asynccontextmanager
    async def livekit(self) -> AsyncIterator[None]:
        """The real LiveKit, which is built on first use."""

        async def is_up() -> bool:
            assert process.poll() is None, (self.folder / "output.log").read_text()
            return (await self.request("GET", "/healthz")).json["parts"]["livekit"]

        process = self.run("livekit")
        try:
            await until(is_up, "LiveKit", 900, every_s=0.1)
            yield
        finally:
            process.terminate()
            await asyncio.to_thread(process.wait)


class FrontDoorProcess(FrontDoor):
    """The real `roomtone serve`, run under the command in `under`, if any."""

    under: Sequence[str] = ()

    async def start(self) -> None:
        self.process = self.run("serve", self.under)

        async def listening() -> bool:
            assert self.process.poll() is None, (self.folder / "output.log").read_text()
            return await self._answers()

        await until(listening, "the token server to listen", 60, every_s=0.1)

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        await asyncio.to_thread(self.process.wait)


def cookie_from(response: Response) -> dict[str, str]:
    assert response.status == 200, response.body
    return {"Cookie": response.headers["Set-Cookie"].split(";")[0]}


async def next_event(stream) -> dict:
    async with asyncio.timeout(10):
        while not (line := await stream.content.readline()).startswith(b"id:"):
            assert line, "the stream ended"
        event = json.loads((await stream.content.readline()).removeprefix(b"data:"))
    assert event["offset"] == int(line.removeprefix(b"id:"))
    return event


@contextlib.asynccontextmanager
async def shared_door(folder: Path) -> AsyncIterator[FrontDoor]:
    """For a whole module, whose tests together ask faster than one device may."""
    async with contextlib.AsyncExitStack() as stack:
        with patch.object(limits, "REQUESTS", limits.Rate(burst=10**6, per_s=1)):
            door = await stack.enter_async_context(FrontDoor(folder))
        yield door
