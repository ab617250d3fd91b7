"""The real `roomtone up`, with the small profile, on free loopback ports and a scratch data folder."""

import asyncio
import contextlib
import json
import os
import random
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, Self
from urllib.parse import quote

import aiohttp
import psutil

from tests.support.phone import Phone
from tests.support.waiting import until

ROOMTONE = str(Path(sys.executable).with_name("roomtone"))
Child = Literal["server", "agent", "livekit", "ollama"]
# A first start builds LiveKit and fetches the models.
START_S = 900
# Below those that the system hands out by itself. tests/run gives its second lane the upper half.
_FIRST_PORT, _PORTS = int(os.environ.get("TEST_FIRST_PORT", 15000)), 8400
# They look free until whatever they were given to has started.
_lately_given: deque[int] = deque(maxlen=200)


class ModelServer(Protocol):
    url: str


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body) if self.body else None


def free_ports(count: int) -> int:
    """The first of `count` free ports in a row."""
    while True:
        first = _FIRST_PORT + random.SystemRandom().randrange(_PORTS)
        if any(port in _lately_given for port in range(first, first + count)):
            continue
        with contextlib.suppress(OSError), contextlib.ExitStack() as held:
            for port in range(first, first + count):
                for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                    held.enter_context(socket.socket(type=kind)).bind(("127.0.0.1", port))
            _lately_given.extend(range(first, first + count))
            return first


class House:
    """`async with House(llm) as house`. With no `llm`, it runs the real managed Ollama.

    Keyword arguments are settings, by variable name; None removes one.
    """

    def __init__(
        self, llm: ModelServer | None = None, *, command: Sequence[str] = (ROOMTONE,), **settings: str | None
    ) -> None:
        self.command = list(command)
        self.folder = Path(tempfile.mkdtemp(prefix="roomtone-house-"))
        port = free_ports(6)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "ROOMTONE_CACHE_DIR" or not name.startswith(("ROOMTONE_", "LIVEKIT_", "AZURE_"))
        }
        chosen = {
            "PYTHONUNBUFFERED": "1",
            "ROOMTONE_PROFILE": "small",
            "ROOMTONE_HOST": "127.0.0.1",
            "ROOMTONE_DATA_DIR": str(self.folder / "data"),
            "ROOMTONE_PORT": str(port),
            "ROOMTONE_HTTP_PORT": str(port + 1),
            "ROOMTONE_LIVEKIT_PORT": str(port + 2),
            "OLLAMA_HOST": f"127.0.0.1:{port + 5}",  # So it does not find the developer's own Ollama.
            "ROOMTONE_API_KEY": secrets.token_hex(24),
            "ROOMTONE_LLM_URL": llm.url if llm else None,
        }
        self.env = {
            name: value for name, value in (inherited | chosen | settings).items() if value is not None
        }
        self.data_dir = Path(self.env["ROOMTONE_DATA_DIR"])
        self.api_key = self.env.get("ROOMTONE_API_KEY", "")
        self.url = f"http://127.0.0.1:{self.env['ROOMTONE_HTTP_PORT']}"
        self.https_url = f"https://{self.env.get('ROOMTONE_HOST')}:{self.env['ROOMTONE_PORT']}"
        self.process: subprocess.Popen | None = None
        self.phones: list[Phone] = []
        self._log = self.folder / "output.log"
        self._log.touch()

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    # The processes

    def launch(self) -> None:
        """Starts `roomtone up` without waiting for it."""
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "up"],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self) -> None:
        self.launch()
        await self.wait_until_healthy(START_S)

    async def stop(self, how: signal.Signals = signal.SIGTERM, within_s: float = 10) -> int:
        """Signals `roomtone up` alone and gives its exit status. `start` runs it again on the same data."""
        self.process.send_signal(how)
        await until(lambda: self.process.poll() is not None, "roomtone up to exit", within_s)
        return self.process.returncode

    async def aclose(self) -> None:
        try:
            await self.hang_up()
            if self.process and self.process.poll() is None:
                with contextlib.suppress(TimeoutError):
                    await self.stop()
        finally:
            for process in self.processes():
                with contextlib.suppress(psutil.Error):
                    process.kill()
            if self.process:
                self.process.wait()
            shutil.rmtree(self.folder, ignore_errors=True)

    def processes(self) -> list[psutil.Process]:
        """All that this house started and that still runs, even if it has outlived its parent."""
        found = set()
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.pid != os.getpid() and process.cwd() == str(self.folder.resolve()):
                    found |= {process, *process.children(recursive=True)}
        return sorted(found, key=lambda process: process.pid)

    def pid(self, child: Child) -> int:
        """The process that it last started for that job."""
        return int(re.findall(rf"started {child} \(pid (\d+)\)", self.output)[-1])

    def kill(self, child: Child, how: signal.Signals = signal.SIGKILL) -> int:
        """Signals one child (SIGSTOP hangs it) and gives its pid."""
        pid = self.pid(child)
        os.kill(pid, how)
        return pid

    async def wait_for_restart(self, child: Child, old_pid: int, within_s: float = 60) -> None:
        await until(lambda: self.pid(child) != old_pid, f"a new {child}", within_s, every_s=0.1)
        await self.wait_until_healthy(within_s)

    async def run(self, *arguments: str, within_s: float = 60) -> subprocess.CompletedProcess[str]:
        """Runs another `roomtone` command with the same settings."""
        return await asyncio.to_thread(
            subprocess.run,
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=within_s,
        )

    @property
    def output(self) -> str:
        return self._log.read_text(errors="replace")

    async def link(self) -> str:
        """The latest pairing link that it printed."""
        links = await until(lambda: re.findall(r"https?://\S+/#[\w-]+", self.output), "a printed link")
        return links[-1]

    # The HTTP API

    async def request(
        self, method: str, path: str, body: Any = None, *, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Any request, as the owner unless `headers` are given."""
        headers = {"Authorization": f"Bearer {self.api_key}"} if headers is None else headers
        async with aiohttp.request(method, self.url + path, json=body, headers=headers) as response:
            return Response(response.status, response.headers, await response.read())

    async def api(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        """The JSON of a request that must succeed."""
        response = await self.request(method, path, body, **options)
        assert response.status < 300, f"{method} {path} gave {response.status}: {response.body[:500]!r}"
        return response.json

    async def healthy(self) -> bool:
        if self.process and self.process.poll() is not None:
            raise RuntimeError(f"roomtone up exited with {self.process.returncode}:\n{self.output[-4000:]}")
        try:
            return (await asyncio.wait_for(self.request("GET", "/healthz"), 3)).status == 200
        except (aiohttp.ClientError, TimeoutError):
            return False

    async def wait_until_healthy(self, within_s: float = 60) -> None:
        try:
            await until(self.healthy, "/healthz to give 200", within_s, every_s=0.2)
        except TimeoutError as error:
            raise TimeoutError(f"{error}:\n{self.output[-4000:]}") from None

    async def ask(self, room: str, text: str, **more: Any) -> dict:
        return await self.api("POST", f"/api/rooms/{quote(room)}/ask", {"text": text, **more})

    async def say(self, room: str, text: str) -> dict:
        return await self.api("POST", f"/api/rooms/{quote(room)}/say", {"text": text})

    async def events(
        self, room: str, type: str | None = None, *, after: int = 0, **fields: Any
    ) -> list[dict]:
        """The room's events, oldest first: all, or those of a type that have these fields."""
        response = await self.request("GET", f"/api/rooms/{quote(room)}/events?after={after}")
        if response.status == 404:
            return []
        assert response.status == 200, f"the events of {room} gave {response.status}: {response.body[:500]!r}"
        wanted = {"type": type, **fields} if type else fields
        return [e for e in response.json["events"] if all(e.get(k) == v for k, v in wanted.items())]

    async def wait_for_event(
        self, room: str, type: str, *, count: int = 1, within_s: float = 30, **fields: Any
    ) -> dict:
        """The `count`th such event."""

        async def enough() -> list[dict]:
            return (await self.events(room, type, **fields))[count - 1 :]

        return (await until(enough, f"{type} event {count} {fields or ''} in {room}", within_s, 0.15))[0]

    async def pair(self, name: str = "Ada", role: str = "member") -> dict[str, str]:
        """Pairs a device, and gives the headers that its requests carry."""
        code = (await self.api("POST", "/api/pairing-codes", {"role": role}))["code"]
        response = await self.request("POST", "/api/pair", {"code": code, "name": name}, headers={})
        assert response.status < 300, f"pairing gave {response.status}: {response.body!r}"
        return {"Cookie": response.headers["Set-Cookie"].split(";")[0], "Origin": self.url}

    # Phones

    async def join(
        self,
        room: str,
        name: str = "Ada",
        *,
        headers: Mapping[str, str] | None = None,
        microphone: bool = True,
        wait_for_agent: bool = True,
    ) -> Phone:
        """A phone in the room, once the agent hears it. It uses the owner's key, or `headers` from `pair`."""
        body = {"room_name": room, "participant_name": name}
        phone = Phone(lambda: self.api("POST", "/api/token", body, headers=headers), microphone=microphone)
        self.phones.append(phone)
        await phone.join(wait_for_agent=wait_for_agent)
        return phone

    async def hang_up(self) -> None:
        phones, self.phones = self.phones, []
        await asyncio.gather(*(phone.aclose() for phone in phones))
