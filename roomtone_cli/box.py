"""`roomtone up`: all the processes of one box."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from filelock import FileLock, Timeout

from roomtone.client import Client
from roomtone.errors import SettingsError, SetupError
from roomtone.settings import LOOPBACK, Settings
from roomtone.settings_loader import inheritance
from roomtone_cli import probes
from roomtone_cli.llm.daemon import needs_own_ollama, run_ollama
from roomtone_cli.media_server import run_livekit
from roomtone_cli.ports import all_ports, free_port, require_free
from roomtone_cli.processes import Command
from roomtone_cli.supervisor import keep_running

log = logging.getLogger(__name__)


async def run_box(settings: Settings) -> None:
    """Runs until cancelled. All start at once, and each waits for what it needs of the others."""
    if settings.join:
        raise SettingsError("ROOMTONE_JOIN makes this machine a worker of another box. Run `roomtone agent`.")
    with _only_copy(settings):
        require_free(all_ports(settings))
        environment = inheritance()
        worked = asyncio.Event()
        try:
            async with Client(settings) as client, asyncio.TaskGroup() as tasks:
                if await asyncio.to_thread(needs_own_ollama, settings):
                    address = f"{LOOPBACK}:{free_port()}"
                    environment["ROOMTONE_OLLAMA_URL"] = f"http://{address}"
                    tasks.create_task(run_ollama(settings, address, worked.is_set))
                if not settings.livekit_url:
                    tasks.create_task(
                        run_livekit(settings, worked.is_set, partial(probes.livekit_responds, client))
                    )
                for name, verb, responds in (
                    ("agent", "agent", probes.agent_responds),
                    ("server", "serve", probes.server_responds),
                ):
                    # With -P, a folder named `agent` in the working folder is not taken for ours.
                    command = Command((sys.executable, "-P", "-m", "roomtone_cli", verb), environment)
                    tasks.create_task(keep_running(name, command, worked.is_set, partial(responds, client)))
                await probes.wait_for_parts(client, "livekit", "agent")
                worked.set()
        finally:
            log.info("stopped")


@contextmanager
def _only_copy(settings: Settings) -> Iterator[None]:
    lock = FileLock(settings.data_dir / "up.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(
            f"roomtone is already running with the data in {settings.data_dir}. `roomtone pair` prints its "
            "address. For a second copy, set another ROOMTONE_DATA_DIR and other ports."
        ) from None
    except OSError as error:
        raise SetupError(
            f"Cannot write to {settings.data_dir}: {error.strerror}. "
            "Fix that, or set ROOMTONE_DATA_DIR to another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()
