"""The real Ollama and the real llama-server, installed into roomtone's cache and run on loopback."""

import asyncio
import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

import aiohttp
import pytest

from roomtone import hub
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings
from roomtone_cli.install import programs
from roomtone_cli.install.conda import install_package
from roomtone_cli.install.staging import Cost, install_once
from roomtone_cli.llm import tuning
from roomtone_cli.llm.api import Ollama
from roomtone_cli.llm.manager import ModelManager
from tests.support import smolvlm
from tests.support.house import free_ports
from tests.support.waiting import until

LLAMA_CPP_BUILD = "9222"


def _settings() -> Settings:
    return Settings.model_validate({k: v for k, v in os.environ.items() if k == "ROOMTONE_CACHE_DIR"})


@contextlib.asynccontextmanager
async def _serving(command: list[str | Path], health_url: str, env: Mapping[str, str]) -> AsyncIterator[None]:
    async def is_up() -> bool:
        if process.poll() is not None:
            log.seek(0)
            raise RuntimeError(f"{command[0]} exited:\n{log.read()[-3000:]}")
        with contextlib.suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", health_url) as response:
                return response.ok
        return False

    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command, stdout=log, stderr=log, env={**os.environ, **env}, process_group=0
        )
        try:
            await until(is_up, f"{command[0]} to answer", 120, every_s=0.1)
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # Ollama runs its model in a child.
            process.wait()


@contextlib.asynccontextmanager
async def ollama() -> AsyncIterator[ModelChoice]:
    """With the small profile's model, from the store that `roomtone up` uses."""
    settings, address = _settings(), f"127.0.0.1:{free_ports(1)}"
    env = tuning.server_environment() | {
        "HOME": str(settings.cache_dir / "ollama"),
        "OLLAMA_HOST": address,
        "OLLAMA_NOPRUNE": "1",  # Another Ollama may be importing into the same store.
    }
    api = Ollama(f"http://{address}")
    async with _serving([await programs.ollama(settings), "serve"], api.url, env):
        small = settings.model_copy(update={"profile": "small", "ollama_url": api.url})
        yield await asyncio.to_thread(ModelManager(small).choose)


@contextlib.asynccontextmanager
async def llama_server(*options: str, sees: bool = False) -> AsyncIterator[ModelChoice]:
    """With SmolVLM-256M, which is a text model too when its projector is left out."""
    settings, port = _settings(), str(free_ports(1))
    program = settings.cache_dir / "programs" / f"llama.cpp-{LLAMA_CPP_BUILD}"
    model = settings.cache_dir / "gguf" / "smolvlm-256m"

    async def install(draft: Path, scratch: Path) -> None:
        await install_package(f"llama.cpp =={LLAMA_CPP_BUILD} cpu*", draft, scratch, program, "")

    async def convert(draft: Path, _: Path) -> None:
        await asyncio.to_thread(
            lambda: smolvlm.convert(hub.fetch(settings, smolvlm.REPO, smolvlm.FILES), draft)
        )

    try:
        await install_once("llama.cpp", program, Cost("a minute", peak_mb=1500, kept_mb=900), install)
        await install_once("SmolVLM", model, Cost("a minute", peak_mb=1100, kept_mb=1100), convert)
    except SetupError as error:
        pytest.skip(str(error))
    command = [program / "bin" / "llama-server", "-m", model / "model.gguf", "--host", "127.0.0.1"]
    # One thread, since several spin against each other on a busy machine.
    command += ["--port", port, "--threads", "1", "--parallel", "1", "--no-warmup", "--offline", *options]
    command += ["--mmproj", model / "mmproj.gguf"] if sees else []
    async with _serving(command, f"http://127.0.0.1:{port}/health", {"OMP_NUM_THREADS": "1"}):
        yield ModelChoice(f"http://127.0.0.1:{port}/v1", None)
