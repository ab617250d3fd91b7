"""One room's whole agent in virtual time, from the noise gate to the playout, with the real models.

    @simulated
    async def test_it_answers(room, llm):
        phone = await room.join()
        await phone.speak("Is it far?")
        await room.wait_for_event("replied")

LiveKit and the token server are stood in for, and the language model is scripted. Seconds cost nothing.
"""

import asyncio
import functools
import inspect
import logging
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Self
from unittest.mock import patch

import pytest
from aiohttp import web
from livekit.local_inference import init_eot
from piper import PiperConfig
from pydantic import BaseModel

from agent.job import attend
from agent.plugins.loading import Plugins
from agent.tools.mcp_servers import McpServers
from agent.tts.voices import Voices, import_engines
from agent.wiring import Shared
from roomtone import link
from roomtone.events import new_id
from roomtone.model_choice import ModelChoice
from roomtone.rooms import RoomSettings
from tests.support.encoder import encoder
from tests.support.hearing import small_stt_engines
from tests.support.recordings import small_settings
from tests.support.scripted_model import ScriptedModel
from tests.support.simulated_room import Loudspeaker, SimulatedPhone, SimulatedRoom, follow
from tests.support.virtual_time import run_in_virtual_time
from tests.support.waiting import until


@functools.cache
def _models() -> tuple[Any, Voices]:
    import_engines(small_settings())
    init_eot()
    stt_engines = small_stt_engines()
    read = PiperConfig.from_dict
    # Without its randomness, a reply lasts equally long on every run.
    with patch.object(
        PiperConfig, "from_dict", lambda data: replace(read(data), noise_scale=0, noise_w_scale=0)
    ):
        return stt_engines, Voices(small_settings())


def simulated(test: Callable) -> Callable:
    """Runs an async test in virtual time. Its first two arguments are a `Simulation` and its model."""

    async def main(arguments: dict[str, Any]) -> None:
        async with ScriptedModel() as llm, Simulation(llm) as room:
            await test(room, llm, **arguments)

    def run(**arguments: Any) -> None:
        _models()
        run_in_virtual_time(main(arguments))

    run.__name__ = test.__name__
    run.__signature__ = inspect.Signature(list(inspect.signature(test).parameters.values())[2:])
    return pytest.mark.slow(run)


class Simulation:
    """To the agent it is the token server. Set `welcome`'s fields before the first `join`."""

    def __init__(self, llm: ScriptedModel) -> None:
        self.welcome = link.Welcome(settings=RoomSettings(), history=[])
        self.received: list[link.FromJob] = []
        self.log: list[str] = []
        # The recordings ask for music and lamps, and most tests want the model's answer to them.
        self.has_tools = True
        self.model_name = "scripted"
        self._llm = llm
        self._room = SimulatedRoom("kitchen")
        self._closing = AsyncExitStack()
        self._socket: web.WebSocketResponse | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()
        print(*self.events(), sep="\n")  # pytest shows it when the test has failed.
        assert not [line for line in self.log if line.startswith("ERROR")]

    async def join(
        self, name: str = "Ada", *, microphone: bool = True, echo: float = 0.0, **settings: Any
    ) -> SimulatedPhone:
        """Its microphone hears `echo` of its loudspeaker. The first to join brings the settings."""
        identity = f"{len(self._room.remote_participants):012x}.{0:08x}"
        phone = SimulatedPhone(self._room, identity, name, microphone=microphone, echo=echo)
        if not self._socket:
            self.welcome.settings = RoomSettings(**settings)
            await self._start_agent()
        await until(lambda: phone.agent_state not in (None, "initializing"), "the agent to start")
        await asyncio.sleep(0.3)
        return phone

    async def send(self, command: BaseModel) -> None:
        await self._socket.send_str(command.model_dump_json())

    async def done(self, command: link.Ask | link.Say | link.Ring, within_s: float = 30) -> link.Done:
        """Sends the command, and gives the agent's answer to it."""

        def answers() -> list[link.Done]:
            return [one for one in self.received if one.kind == "done" and one.turn_id == command.turn_id]

        await self.send(command)
        return (await until(answers, f"{command.kind} to be done", within_s))[0]

    async def say(self, text: str, within_s: float = 30) -> link.Done:
        return await self.done(link.Say(turn_id=new_id(), text=text), within_s)

    def events(self, type: str | None = None, **fields: Any) -> list[dict]:
        """What has been journaled, oldest first: all, or the events of a type that have these fields."""
        wanted = {"type": type, **fields} if type else fields
        events = (
            one.event.model_dump(mode="json") for one in self.received if one.kind in ("record", "begin")
        )
        return [event for event in events if all(event.get(name) == value for name, value in wanted.items())]

    async def wait_for_event(self, type: str, *, count: int = 1, within_s: float = 30, **fields: Any) -> dict:
        """The `count`th such event."""
        what = f"{type} event {count} {fields or ''}"
        return (await until(lambda: self.events(type, **fields)[count - 1 :], what, within_s, 0.1))[0]

    async def _start_agent(self) -> None:
        closing, room = self._closing, self._room
        settings = small_settings().model_copy(update={"http_port": await self._serve()})
        model = ModelChoice(self._llm.url, self.model_name)
        plugins, mcp = Plugins(settings), McpServers(settings)
        shared = Shared(settings, "s" * 32, model, *_models(), plugins, mcp, encoder())
        vars(shared)["could_serve"] = lambda *_: self.has_tools

        def loudspeaker(*arguments: Any, **options: Any) -> Loudspeaker:
            room.loudspeaker = Loudspeaker(*arguments, **options)
            return room.loudspeaker

        closing.enter_context(patch("agent.transport.microphones.follow", follow))
        closing.enter_context(patch("agent.transport.playout.SoundSource", loudspeaker))
        closing.callback(asyncio.create_task(room.carry_sound()).cancel)
        self._keep_the_log()
        job = SimpleNamespace(
            _info=SimpleNamespace(url="ws://127.0.0.1:1"),
            room=room,
            job=SimpleNamespace(room=room),
            connect=lambda **_: asyncio.sleep(0),
            add_shutdown_callback=closing.push_async_callback,
            shutdown=lambda: None,
        )
        await attend(shared, job, threading.Event())

    def _keep_the_log(self) -> None:
        handler, root = logging.Handler(), logging.getLogger()
        handler.emit = lambda record: self.log.append(f"{record.levelname} {handler.format(record)}")
        self._closing.callback(root.setLevel, root.level)
        self._closing.callback(root.removeHandler, handler)
        root.setLevel(logging.INFO)
        root.addHandler(handler)

    async def _serve(self) -> int:
        async def no_memories(_: web.Request) -> web.Response:
            return web.json_response({"memories": []})

        app = web.Application()
        app.add_routes(
            [web.get("/worker/rooms/{room}", self._converse), web.get("/api/memories", no_memories)]
        )
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None)
        await runner.setup()
        self._closing.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner.addresses[0][1]

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        self._socket = socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await self.send(self.welcome)
        async for frame in socket:
            message = link.FROM_JOB.validate_json(frame.data)
            if not isinstance(message, link.Heartbeat):
                self.received.append(message)
            match message:
                case link.Record():
                    await self.send(link.Stored(event_id=message.event.id))
                case link.Begin():
                    await self.send(link.Begun(event_id=message.event.id, allowed=True))
                case link.Bid():
                    await self.send(link.Award(bid_id=message.bid_id, winner=None))
        return socket
