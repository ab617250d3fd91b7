"""The ways to reach an MCP server. Each notes what the server last complained of."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import MCPServer

from agent.tools.mcp_file import ServerEntry
from agent.tools.redaction import masked

log = logging.getLogger(__name__)

Complain = Callable[[str], None]

_CONNECT_S = 5.0
# The server runs in a process group of its own, which nothing would end after a kill -9 of the worker. The
# kernel closes its input however we end, and then this ends the group: also when the server itself exits.
_GUARD = '{ cat; exec >&-; sleep 1; kill -s KILL -- -$$; } | { "$@"; kill -s KILL -- -$$; }'


@asynccontextmanager
async def connected(server: ServerEntry | MCPServer, complain: Complain) -> AsyncIterator[Client]:
    if isinstance(server, MCPServer):
        opening = _in_process(server)
    else:
        opening = _over_http(server, complain) if server.url else _over_stdio(server, complain)
    async with opening as client:
        yield client


@asynccontextmanager
async def _in_process(server: MCPServer) -> AsyncIterator[Client]:
    async with Client(server, cache=None) as client:
        yield client


@asynccontextmanager
async def _over_http(entry: ServerEntry, complain: Complain) -> AsyncIterator[Client]:
    async def note_refusal(response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            complain(f'it answers {response.status_code}, so the key in its "headers" is missing or wrong')
        elif response.request.method == "POST":
            complain(f"it answers with status {response.status_code}" if response.is_error else "")

    timeout = httpx2.Timeout(None, connect=_CONNECT_S)
    hooks = {"response": [note_refusal]}
    async with httpx2.AsyncClient(headers=entry.headers, timeout=timeout, event_hooks=hooks) as http:
        # Taking leave of a server that hangs would hang too.
        transport = streamable_http_client(
            entry.url, http_client=http, terminate_on_close=False, keep_open_on_network_error=True
        )
        async with Client(transport, cache=None, validate_tool_results=False) as client:
            yield client


@asynccontextmanager
async def _over_stdio(entry: ServerEntry, complain: Complain) -> AsyncIterator[Client]:
    program = str(entry.cwd / entry.command) if "/" in entry.command else entry.command
    if not (found := shutil.which(program, path=entry.env.get("PATH"))):
        hint = ' (its arguments belong in "args")' if " " in entry.command else ""
        complain(f"there is no program {entry.command.split()[0]}{hint}")
        raise FileNotFoundError
    guarded = StdioServerParameters(
        command="/bin/sh", args=["-c", _GUARD, "mcp", found, *entry.args], env=entry.env, cwd=entry.cwd
    )
    loop, (read_end, write_end) = asyncio.get_running_loop(), os.pipe()

    def relay() -> None:
        lines = masked(os.read(read_end, 65536).decode(errors="replace"), entry.secrets).strip().splitlines()
        for line in lines:
            log.debug("%s: %s", entry.command, line)
        if telling := [line for line in lines if "error" in line.lower()] or lines:
            complain(f"it said: {telling[-1].strip()[:200]}")

    with open(read_end, "rb", buffering=0), open(write_end, "w") as errors:
        loop.add_reader(read_end, relay)
        try:
            async with Client(
                stdio_client(guarded, errors), cache=None, validate_tool_results=False
            ) as client:
                yield client
        finally:
            loop.remove_reader(read_end)
