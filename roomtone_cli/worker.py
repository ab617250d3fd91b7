"""`roomtone agent`: gets the models ready, then runs a worker."""

import asyncio
import os

from roomtone.model_choice import ModelChoice
from roomtone.model_record import configured_choice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from roomtone_cli.install import programs
from roomtone_cli.llm.manager import ModelManager
from roomtone_cli.machines.join import joined


async def run_worker(settings: Settings) -> None:
    bypass_proxy(settings)
    if settings.join:
        async with joined(settings) as (leading_to_box, boxs_model):
            await _run(leading_to_box, boxs_model or configured_choice(settings))
    else:
        await _run(settings, configured_choice(settings))


async def _run(settings: Settings, choice: ModelChoice | None) -> None:
    """With no choice, a model is chosen on Ollama."""
    if choice:
        await _prepare_speech(settings)
        await _size_whisper(settings)
        await _work(settings, choice)
        return
    manager = ModelManager(settings)
    # Ollama loads its model while this thread imports the speech libraries; each takes seconds.
    choosing = asyncio.get_running_loop().run_in_executor(None, manager.choose)
    chosen, _ = await asyncio.gather(choosing, _prepare_speech(settings))
    # Only now is nothing else at work, so that timings mean something.
    await _size_whisper(settings)
    chosen = await asyncio.to_thread(manager.known_speed, chosen)
    if not chosen.speed:
        await _until_livekit_is_built(settings)
        chosen = await asyncio.to_thread(manager.measured, chosen)
    manager.announce(chosen)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(manager.keep(chosen, lambda: _warm(settings, chosen)))
        tasks.create_task(_work(settings, chosen))


def bypass_proxy(settings: Settings) -> None:
    """LiveKit's native client sends even loopback through HTTP_PROXY, whatever NO_PROXY says.

    Downloads and cloud services go by HTTPS_PROXY, which stays.
    """
    if settings.join or not settings.livekit_url:
        for name in ("HTTP_PROXY", "http_proxy"):
            os.environ.pop(name, None)


async def _prepare_speech(settings: Settings) -> None:
    from agent.prefetch import fetch_models

    await asyncio.to_thread(fetch_models, settings)
    import agent.worker  # noqa: F401  (here, because LiveKit's plugins insist on the main thread)


async def _size_whisper(settings: Settings) -> None:
    from agent.prefetch import fetch_fitting_whisper, has_whisper_to_size

    if has_whisper_to_size(settings):
        await _until_livekit_is_built(settings)
        await asyncio.to_thread(fetch_fitting_whisper, settings)


async def _until_livekit_is_built(settings: Settings) -> None:
    """A first start builds it on every core, after a download during which the box looks idle."""
    while programs.is_installing_livekit(settings):
        await asyncio.sleep(0.5)


async def _work(settings: Settings, choice: ModelChoice) -> None:
    from agent.worker import work

    await work(settings, choice)


async def _warm(settings: Settings, choice: ModelChoice) -> None:
    from agent.llm.client import LlmClient
    from agent.llm.prompt import Prompt, system_prompt

    llm_client = LlmClient(choice)
    try:
        await llm_client.warm_again(Prompt(system_prompt(settings.assistant_name, RoomSettings()), ()))
    finally:
        await llm_client.aclose()
