"""Starts what a run needs: the models, the proxy, a LiveKit for the baselines, and the systems."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Coroutine
from dataclasses import dataclass
from pathlib import Path

import psutil

from agent.llm.prompt import system_prompt
from agent.stt.whisper.files import whisper_folder
from bench.latency.proxy import Proxy
from bench.latency.systems import LiveKitAgents, MediaServer, Pipecat, Roomtone, Shared, System, family
from roomtone.keys import load_keys
from roomtone.rooms import RoomSettings
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli.install import programs
from roomtone_cli.llm.daemon import run_ollama
from roomtone_cli.llm.manager import ModelManager
from roomtone_cli.media_server import run_livekit
from tests.support.house import free_ports
from tests.support.recordings import piper_voice_path, small_settings
from tests.support.scripted_model import ScriptedModel

FIRST_TOKEN_S = 0.12
TOKENS_PER_S = 50


@dataclass(frozen=True)
class Rig:
    systems: dict[str, System]
    proxy: Proxy
    paced: ScriptedModel
    model_processes: list[psutil.Process]

    def next_reply(self, number: int, sentence: str) -> None:
        self.proxy.seed = number
        self.paced.responder = lambda _body: sentence


@contextlib.asynccontextmanager
async def _in_background(work: Coroutine) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


def _scratch_settings(folder: str) -> Settings:
    port = free_ports(4)
    scratch = {"data_dir": Path(folder), "host": LOOPBACK, "livekit_port": port}
    return small_settings().model_copy(update=scratch | {"ollama_url": f"http://{LOOPBACK}:{port + 3}"})


@contextlib.asynccontextmanager
async def media_server() -> AsyncIterator[MediaServer]:
    with tempfile.TemporaryDirectory() as folder:
        settings = _scratch_settings(folder)
        keys = load_keys(settings)
        await programs.livekit_server(settings)
        async with _in_background(run_livekit(settings, lambda: True)):
            yield MediaServer(settings.livekit_ws_url, keys.livekit_key, keys.livekit_secret)


@contextlib.asynccontextmanager
async def rig(systems: list[str], models: list[str], max_tokens: int, logs: Path) -> AsyncIterator[Rig]:
    async with contextlib.AsyncExitStack() as stack:
        settings = _scratch_settings(stack.enter_context(tempfile.TemporaryDirectory()))
        paced = await stack.enter_async_context(ScriptedModel())
        paced.first_token_s, paced.tokens_per_s = FIRST_TOKEN_S, TOKENS_PER_S
        urls, names, model_processes = {"paced": paced.url}, {"paced": paced.models[0]}, []
        if "real" in models:
            # The same Ollama, with the same settings, that `roomtone up` would run.
            address = settings.ollama_url.removeprefix("http://")
            await stack.enter_async_context(_in_background(run_ollama(settings, address, lambda: True)))
            choice = await asyncio.to_thread(ModelManager(settings).choose)
            urls["real"], names["real"] = choice.url, choice.model
            model_processes = [
                process
                for process in family(psutil.Process().pid)
                if process.name() in ("ollama", "llama-server")
            ]

        media = await stack.enter_async_context(media_server()) if set(systems) != {"roomtone"} else None
        shared = Shared(
            proxy=await stack.enter_async_context(Proxy(urls, max_tokens)),
            model_names={model: names[model] for model in models},
            whisper=whisper_folder(settings, "base"),
            voice=piper_voice_path(),
            prompt=system_prompt(settings.assistant_name, RoomSettings()),
            logs=logs,
        )
        kinds = {"stock": LiveKitAgents, "tuned": LiveKitAgents, "pipecat": Pipecat}
        started = {
            name: kinds[name](name, shared, media) if name in kinds else Roomtone(shared) for name in systems
        }
        async with asyncio.TaskGroup() as starts:
            for system in started.values():
                starts.create_task(system.start(stack))
        yield Rig(started, shared.proxy, paced, model_processes)
