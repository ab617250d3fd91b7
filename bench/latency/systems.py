"""The four systems, each behind the same few calls."""

import contextlib
import json
import os
import secrets
import shutil
import sys
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import psutil
from livekit import api

from bench.latency.proxy import SPEAKER, Proxy
from roomtone_cli.processes import Command, run_to_end, running
from tests.support.house import House
from tests.support.phone import Phone
from tests.support.waiting import until

PIPECAT_BOT = Path(__file__).resolve().parents[1] / "baselines" / "pipecat_bot.py"
START_S = 60


@dataclass(frozen=True)
class Shared:
    """What every system is given."""

    proxy: Proxy
    model_names: dict[str, str]
    whisper: Path
    voice: Path
    prompt: str
    logs: Path
    tools: tuple[dict, ...] = ()  # their schemas, for LiveKit's agent


@dataclass(frozen=True)
class MediaServer:
    url: str
    key: str
    secret: str

    def token(self, room: str, identity: str) -> api.AccessToken:
        grants = api.VideoGrants(room_join=True, room=room, agent=identity == "bot")
        return api.AccessToken(self.key, self.secret).with_identity(identity).with_grants(grants)

    def grant(self, token: api.AccessToken) -> dict:
        return {"server_url": self.url, "participant_token": token.to_jwt()}


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def machine_cpu_seconds() -> float:
    """Of every process, with its ended children.

    Linux's own total only samples each tick, and so misjudges sound threads that wake in step with it.
    """
    every = (process.info["cpu_times"] for process in psutil.process_iter(["cpu_times"]))
    return sum(sum(times[:4]) for times in every if times)


def family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


class Roomtone:
    """One house for each model, so that each has its own first turn after start-up."""

    name = "roomtone"
    # How long it must be quiet, once it says that it listens, for its last sound to have arrived.
    settle_s = 0.12

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.houses: dict[str, House] = {}
        self.processes: list[psutil.Process] = []

    async def start(self, stack: contextlib.AsyncExitStack) -> None:
        for model, name in self._shared.model_names.items():
            house = House(
                ROOMTONE_LLM_URL=self._shared.proxy.url(self.name, model),
                ROOMTONE_LLM_MODEL=name,
                ROOMTONE_TEMPLATES="off",
            )
            self.houses[model] = await stack.enter_async_context(house)
            log = self._shared.logs / f"roomtone-{model}.log"
            stack.callback(lambda house=house, log=log: log.write_text(house.output))

    @contextlib.asynccontextmanager
    async def conversation(self, model: str) -> AsyncIterator[Phone]:
        self._house, self._room, self._offset = self.houses[model], f"bench-{secrets.token_hex(4)}", 0
        # LiveKit's own CPU time is left out, as it is for the others.
        self.processes = [*family(self._house.pid("agent")), *family(self._house.pid("server"))]
        try:
            yield await self._house.join(self._room, SPEAKER)
        finally:
            await self._house.hang_up()
            await self._house.request("DELETE", f"/api/rooms/{self._room}/agent")

    def state(self, phone: Phone) -> str | None:
        return phone.agent_state

    async def interrupt(self, phone: Phone) -> None:
        await phone.rpc("roomtone.interrupt")

    async def new_replies(self) -> list[dict]:
        """What the journal says of the replies since the last call. It is written just after they end."""
        try:
            replies = await until(
                lambda: self._house.events(self._room, "replied", after=self._offset), "", 2, 0.04
            )
        except TimeoutError:
            return []
        self._offset = replies[-1]["offset"]
        return replies

    def marks(self, since: float) -> list[tuple[float, str]]:
        return []


class Baseline:
    """A program that writes a line of JSON at each step of a turn."""

    settle_s = 0.12

    def __init__(self, name: str, shared: Shared, media: MediaServer) -> None:
        self.name = name
        self.processes: list[psutil.Process] = []
        self._shared = shared
        self._media = media
        self._marks: deque[tuple[float, str]] = deque(maxlen=500)
        self._log = shared.logs / f"{name}.log"

    def state(self, phone: Phone) -> str | None:
        states = (name for _, name in reversed(self._marks) if name in ("listening", "thinking", "speaking"))
        return next(states, "listening")

    async def interrupt(self, phone: Phone) -> None:
        await phone.room.local_participant.publish_data("{}", topic="interrupt")

    async def new_replies(self) -> list[dict]:
        return []

    def marks(self, since: float) -> list[tuple[float, str]]:
        return [mark for mark in self._marks if mark[0] >= since]

    def _setup(self, **more: object) -> str:
        shared = self._shared
        return json.dumps(
            {
                "whisper": str(shared.whisper),
                "voice": str(shared.voice),
                "prompt": shared.prompt,
                "tools": shared.tools,
            }
            | more
        )

    def _model(self, model: str) -> dict[str, str]:
        return {"url": self._shared.proxy.url(self.name, model), "name": self._shared.model_names[model]}

    def _on_line(self, line: str) -> None:
        if line.startswith('{"mark"'):
            mark = json.loads(line)
            self._marks.append((mark["at"], mark["mark"]))
        else:
            with self._log.open("a") as log:
                print(line, file=log)

    @contextlib.asynccontextmanager
    async def _running(self, *argv: str, **env: str) -> AsyncIterator[None]:
        self._marks.clear()
        async with running(Command(argv, env, self._on_line)) as child:
            await until(lambda: self._marks or child.returncode is not None, f"{self.name} to start", START_S)
            if child.returncode is not None:
                raise RuntimeError(f"{self.name} exited with {child.returncode}; see {self._log}")
            self.processes = family(child.pid)
            yield

    @contextlib.asynccontextmanager
    async def _phone(self, grant: dict) -> AsyncIterator[Phone]:
        async def granted() -> dict:
            return grant

        async with contextlib.aclosing(Phone(granted)) as phone:
            await phone.join()
            yield phone


class LiveKitAgents(Baseline):
    async def start(self, stack: contextlib.AsyncExitStack) -> None:
        media = self._media
        argv = (sys.executable, "-m", "bench.baselines.livekit_agent", self.name, self._setup())
        keys = {"LIVEKIT_URL": media.url, "LIVEKIT_API_KEY": media.key, "LIVEKIT_API_SECRET": media.secret}
        await stack.enter_async_context(self._running(*argv, **keys))

    def grant(self, model: str, room: str) -> dict:
        """What a phone needs to join that room, and to have an agent sent there."""
        dispatch = api.RoomAgentDispatch(agent_name=self.name, metadata=json.dumps(self._model(model)))
        token = self._media.token(room, SPEAKER)
        return self._media.grant(token.with_room_config(api.RoomConfiguration(agents=[dispatch])))

    def conversation(self, model: str) -> contextlib.AbstractAsyncContextManager[Phone]:
        return self._phone(self.grant(model, secrets.token_hex(4)))


class Pipecat(Baseline):
    """One process for each conversation, which is how Pipecat is deployed."""

    settle_s = 0.25  # It calls a reply finished when the last of it is queued.

    async def start(self, stack: contextlib.AsyncExitStack) -> None:
        self._uv = os.environ.get("UV") or shutil.which("uv")
        if not self._uv:
            raise RuntimeError("Pipecat's environment is made by uv, which is not on PATH")
        status, output = await run_to_end(self._uv, "sync", "--script", str(PIPECAT_BOT))
        if status:
            raise RuntimeError(f"Pipecat could not be installed; leave it out with --systems.\n{output}")

    @contextlib.asynccontextmanager
    async def conversation(self, model: str) -> AsyncIterator[Phone]:
        room = secrets.token_hex(4)
        # A phone knows the agent by these two.
        token = (
            self._media.token(room, "bot").with_kind("agent").with_attributes({"lk.agent.state": "listening"})
        )
        setup = self._setup(
            livekit_url=self._media.url, token=token.to_jwt(), room=room, model=self._model(model)
        )
        async with (
            self._running(self._uv, "run", "--quiet", "--script", str(PIPECAT_BOT), setup),
            self._phone(self._media.grant(self._media.token(room, SPEAKER))) as phone,
        ):
            yield phone


System = Roomtone | LiveKitAgents | Pipecat
