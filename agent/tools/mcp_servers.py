"""The MCP servers of one worker. Every room uses the same connections."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from agent.tools.mcp_file import ServerEntry, read_servers
from agent.tools.tool import Tool
from roomtone.settings import Settings

if TYPE_CHECKING:
    from agent.tools.mcp_connection import Connection

log = logging.getLogger(__name__)

# A slower server must not keep the assistant from starting. Its tools are offered once it is there.
STARTED_WITHIN_S = 10.0
# About 1500 tokens. With more, roomtone's own Ollama silently drops the history, and then the prompt's start.
_ROOM_FOR_TOOLS_CHARS = 6000


class McpServers:
    def __init__(self, settings: Settings) -> None:
        entries, self._mistakes = read_servers(settings.mcp_file)
        self._connections: list[Connection] = []
        self._has_small_context = not settings.llm_url
        self._single: tuple[ServerEntry, Connection, asyncio.Task[None]] | None = None
        self._settings = settings
        for mistake in self._mistakes:
            log.warning("%s", mistake)
        if entries or settings.searxng_url:
            # The SDK takes a second to import, which a box with no servers is spared.
            from agent.tools import mcp_connection, web_search

            self._connections = [mcp_connection.Connection(name, entry) for name, entry in entries.items()]
            if settings.searxng_url:
                self._connections.insert(
                    0, mcp_connection.Connection("search", web_search.server(settings.searxng_url))
                )

    @property
    def tools(self) -> Sequence[Tool]:
        """A name that an earlier server has taken gets its own server's before it."""
        tools: dict[str, Tool] = {}
        for connection in self._connections:
            for tool in connection.tools:
                name = connection.qualified(tool.name) if tool.name in tools else tool.name
                tools.setdefault(name, replace(tool, name=name))
        return list(tools.values())

    @property
    def warnings(self) -> list[str]:
        problems = [connection.problem for connection in self._connections]
        return [*self._mistakes, *filter(None, [*problems, self._crowding()])]

    async def run(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for connection in self._connections:
                if not (self._single and connection is self._single[1]):
                    tasks.create_task(connection.run())
            if self._settings.mcp_url:
                token = self._settings.mcp_token
                self.connect(self._settings.mcp_url, token.get_secret_value() if token else None)
            await self.started(within_s=None)
            if crowding := self._crowding():
                log.warning("%s", crowding)
            await asyncio.Future()

    def connect(self, url: str | None, token: str | None) -> None:
        """To the one server that the page or ROOMTONE_MCP_URL names, in place of the last."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        entry = ServerEntry.model_validate({"url": url, "headers": headers}) if url else None
        if self._single and (self._single[0] == entry or (not entry and self._settings.mcp_url)):
            return
        if self._single:
            self._single[2].cancel()
            self._connections = [one for one in self._connections if one is not self._single[1]]
            self._single = None
        if entry:
            from agent.tools import mcp_connection

            connection = mcp_connection.Connection("server", entry)
            self._single = (entry, connection, asyncio.create_task(connection.run()))
            self._connections = [*self._connections, connection]

    async def started(self, within_s: float | None = STARTED_WITHIN_S) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                for connection in self._connections:
                    await connection.tried.wait()

    def _crowding(self) -> str | None:
        size = sum(len(f"{tool.name}{tool.description}{tool.parameters}") for tool in self.tools)
        if size <= _ROOM_FOR_TOOLS_CHARS or not self._has_small_context:
            return None
        return (
            f"The {len(self.tools)} MCP tools crowd the conversation out of the model's context. "
            'List those that you use in "allowedTools" in mcp.json.'
        )
