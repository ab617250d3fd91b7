"""Finds the Ollama that runs on this box, or runs one of roomtone's own."""

import asyncio
import logging
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from urllib.parse import urlsplit

from roomtone.address import in_url
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli.install import programs
from roomtone_cli.llm import tuning
from roomtone_cli.llm.api import Ollama
from roomtone_cli.processes import Command
from roomtone_cli.supervisor import keep_running

log = logging.getLogger(__name__)

USUAL_PORT = 11434
# With a good line the pinned Ollama is there by then, and no fallback is set up only to be dropped.
# With one that swallows packets, a start is this much later.
UPGRADE_WAIT_S = 10.0
# Each try reads conda-forge's index, which costs seconds of a core.
UPGRADE_PAUSES_S = (120.0, 900.0, 3600.0, 6 * 3600.0)

_TROUBLE = re.compile(r"level=(?:WARN|ERROR) source=\S+ (?:msg=)?(.*)|^((?:Error|panic|fatal error): .*)")


def usual_url(environment: Mapping[str, str] = os.environ) -> str:
    """Where Ollama's own command would look for a running server."""
    typed = environment.get("OLLAMA_HOST", "").strip()
    try:
        url = urlsplit(typed if "://" in typed else f"//{typed}")
        port = url.port or {"http": 80, "https": 443}.get(url.scheme, USUAL_PORT)
    except ValueError:
        raise SettingsError(f"OLLAMA_HOST must be an address such as {LOOPBACK}:{USUAL_PORT}.") from None
    host = LOOPBACK if url.hostname in (None, "0.0.0.0", "::") else in_url(str(url.hostname))
    return f"{url.scheme or 'http'}://{host}:{port}"


def needs_own_ollama(settings: Settings) -> bool:
    if settings.llm_url or settings.ollama_url:
        return False
    url = usual_url()
    if version := Ollama(url).version():
        log.info("using the Ollama %s that already runs at %s", version, url)
    return not version


async def run_ollama(settings: Settings, address: str, has_worked: Callable[[], bool]) -> None:
    """Runs until cancelled. An outdated Ollama of ours serves only until the pinned one is installed."""
    program = await programs.ollama(settings)
    # Any version runs the small model, so a box that has only that needs no internet for this.
    if programs.is_outdated(settings, program) and (settings.profile != "small" or settings.llm_model):
        has_tried = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            pinned = tasks.create_task(_install_pinned_at_last(settings, has_tried))
            with suppress(TimeoutError):
                await asyncio.wait_for(has_tried.wait(), UPGRADE_WAIT_S)
            if not pinned.done():
                stopgap = tasks.create_task(_serve(settings, program, address, has_worked))
                pinned.add_done_callback(lambda _: stopgap.cancel())
        program = pinned.result()
    await _serve(settings, program, address, has_worked)


async def _install_pinned_at_last(settings: Settings, has_tried: asyncio.Event) -> Path:
    pauses_s = chain(UPGRADE_PAUSES_S, repeat(UPGRADE_PAUSES_S[-1]))
    while True:
        try:
            return await programs.install_ollama(settings)
        except SetupError as error:
            log.info("an older Ollama serves for now. %s", " ".join(str(error).splitlines()[:-1]) or error)
        finally:
            has_tried.set()
        await asyncio.sleep(next(pauses_s))


async def _serve(settings: Settings, program: Path, address: str, has_worked: Callable[[], bool]) -> None:
    environment = {**environment_for(settings, program), "OLLAMA_HOST": address}
    argv = ("nice", "-n", str(tuning.NICENESS), str(program), "serve")

    async def responds() -> bool:
        return await asyncio.to_thread(Ollama(f"http://{address}").version) is not None

    await keep_running("ollama", Command(argv, environment, _relay), has_worked, responds)


def environment_for(settings: Settings, program: Path) -> dict[str, str]:
    environment = tuning.server_environment() | _store(settings, program)
    if programs.is_outdated(settings, program):
        environment["OLLAMA_NUM_PARALLEL"] = str(tuning.STOPGAP_SLOTS)
    has_no_gpu = sys.platform == "linux" and program.is_relative_to(settings.cache_dir)
    if has_no_gpu and settings.profile == "small":
        # On a CPU it reads a short request ever more slowly as the history grows. Gemma is unmeasured.
        environment["OLLAMA_FLASH_ATTENTION"] = os.environ.get("OLLAMA_FLASH_ATTENTION") or "0"
    return environment


def _store(settings: Settings, program: Path) -> dict[str, str]:
    """Someone who uses Ollama keeps their models where they are. Otherwise all stays in our cache."""
    theirs = not program.is_relative_to(settings.cache_dir)
    if theirs and os.path.isdir(os.path.expanduser("~/.ollama/models/manifests")):
        return {}
    return {"HOME": str(settings.cache_dir / "ollama")}


def _relay(line: str) -> None:
    # The rest is a line for every request and hundreds for every load.
    if trouble := _TROUBLE.search(line):
        log.warning("%s", trouble[1] or trouble[2], extra={"source": "ollama"})
    else:
        log.debug("%s", line, extra={"source": "ollama"})
