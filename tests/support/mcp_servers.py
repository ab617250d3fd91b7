"""Real MCP servers from npm, at the versions pinned in mcp_packages/, installed into roomtone's cache."""

import asyncio
import contextlib
import hashlib
import os
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp
import pytest

from roomtone.settings import Settings
from roomtone_cli.install.staging import Cost, install_once
from roomtone_cli.processes import Command, run_to_end, running
from tests.support.waiting import until

_PINS = Path(__file__).with_name("mcp_packages")
# The server has no option for the address that it listens on.
_ON_LOOPBACK = (
    "data:text/javascript,import net from 'node:net'; const listen = net.Server.prototype.listen;"
    "net.Server.prototype.listen = "
    "function (port, then) { return listen.call(this, port, '127.0.0.1', then) }"
)


async def script_of(server: str) -> str:
    """The file that node runs for `everything` or `filesystem`."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    settings = Settings.model_validate({k: v for k, v in os.environ.items() if k == "ROOMTONE_CACHE_DIR"})
    version = hashlib.sha256((_PINS / "package-lock.json").read_bytes()).hexdigest()[:8]

    async def fill(draft: Path, _: Path) -> None:
        shutil.copytree(_PINS, draft, dirs_exist_ok=True)
        code, output = await run_to_end("npm", "ci", "--prefix", str(draft), "--ignore-scripts", "--no-audit")
        if code:
            pytest.skip(f"npm could not install the MCP servers: {output}")

    folder = settings.cache_dir / "programs" / f"mcp-servers-{version}"
    await install_once("MCP servers", folder, Cost("ten seconds", peak_mb=100, kept_mb=50), fill)
    return str(folder / "node_modules" / "@modelcontextprotocol" / f"server-{server}" / "dist" / "index.js")


@contextlib.asynccontextmanager
async def everything_over_http(port: int) -> AsyncIterator[asyncio.subprocess.Process]:
    """At http://127.0.0.1:PORT/mcp."""

    async def answers() -> bool:
        with contextlib.suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"http://127.0.0.1:{port}/"):
                return True
        return False

    argv = ("node", "--import", _ON_LOOPBACK, await script_of("everything"), "streamableHttp")
    async with running(Command(argv, {"PORT": str(port)}, lambda _: None)) as process:
        await until(answers, "the MCP server to listen", 60, every_s=0.1)
        yield process
