"""Keeps one MCP server connected, and calls its tools for any room."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from mcp import Client, MCPError, types
from mcp.server.mcpserver import MCPServer

from agent.lang.errors import ToolError
from agent.tools.mcp_file import ServerEntry, is_among
from agent.tools.mcp_results import read_result
from agent.tools.mcp_transports import connected
from agent.tools.question_values import spoken_name
from agent.tools.redaction import cut, masked
from agent.tools.tool import Tool, TurnContext

log = logging.getLogger(__name__)

# npx and uvx download the server when it first starts.
_START_S = 120.0
_HTTP_START_S = 15.0
# A server that takes longer to list its tools is taken to hang, and is started or connected afresh.
_CHECK_S = 5.0
_CHECK_EVERY_S = 30.0
_RETRY_S = (1.0, 2.0, 5.0, 10.0, 30.0)
_MAX_PAGES = 20
_DESCRIPTION_CHARS = 600
_TITLE_CHARS = 80


class Connection:
    """The server is checked before each call, so one that was restarted or has died meanwhile costs none."""

    def __init__(self, name: str, server: ServerEntry | MCPServer) -> None:
        self.name = name
        # They stay while the server is down: the model's cached prompt holds, and a call says what is wrong.
        self.tools: Sequence[Tool] = ()
        self.problem: str | None = None
        self.tried = asyncio.Event()
        self._server = server
        self._entry = server if isinstance(server, ServerEntry) else ServerEntry.model_construct()
        self._complaint = ""
        self._wanted = asyncio.Event()
        self._waiters: list[asyncio.Future[Client | None]] = []
        self._calls = 0

    async def run(self) -> None:
        self._loop, failures = asyncio.get_running_loop(), 0
        while True:
            self._complaint, was_up = "", False
            try:
                async with (
                    asyncio.timeout(_HTTP_START_S if self._entry.url else _START_S) as starting,
                    connected(self._server, self._complain) as client,
                ):
                    await self._list(client)
                    starting.reschedule(None)
                    was_up, failures = True, 0
                    log.info("The MCP server %s gives %d tools", self.name, len(self.tools))
                    await self._watch(client)
            except Exception as error:  # The SDK raises its own kinds and its libraries', often in groups.
                if was_up:
                    log.info("Lost the MCP server %s; connecting again", self.name)
                    await asyncio.sleep(0.1)
                    continue
                self._report(f"cannot be used: {self._complaint or _cause(error)}. Check it, and mcp.json.")
            await self._serve(None, _RETRY_S[min(failures, len(_RETRY_S) - 1)])
            failures += 1

    def qualified(self, tool: str) -> str:
        return _callable_name(f"{self.name}_{tool}")

    async def _watch(self, client: Client) -> None:
        while True:
            await self._serve(client, _CHECK_EVERY_S)
            if not self._calls:  # A server that is busy with a call may answer nothing else.
                async with asyncio.timeout(_CHECK_S):
                    await self._list(client)

    async def _serve(self, client: Client | None, for_s: float) -> None:
        """Lets the calls that wait go on, and returns when there is another."""
        self.tried.set()
        self._wanted.clear()
        while self._waiters:
            if not (waiter := self._waiters.pop()).done():
                waiter.set_result(client)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._wanted.wait(), for_s)

    async def _list(self, client: Client) -> None:
        listed: list[types.Tool] = []
        cursor, entry = None, self._entry
        for _ in range(_MAX_PAGES):
            page = await client.list_tools(cursor=cursor)
            listed += page.tools
            if not (cursor := page.next_cursor):
                break
        self.tools = [
            self._tool(tool)
            for tool in sorted(listed, key=lambda tool: tool.name)
            if is_among(tool.name, entry.allowed) and not is_among(tool.name, entry.excluded)
        ]
        names = [tool.name for tool in listed]
        patterns = dict.fromkeys((*entry.allowed, *entry.confirm, *entry.trusted))
        unknown = [p for p in patterns if not any(is_among(n, [p]) for n in names)]
        offers = cut(", ".join(names), 400) or "none"
        self._report(
            f"has no tool {', '.join(unknown)}. Correct mcp.json; it has {offers}." if unknown else None
        )

    def _tool(self, listed: types.Tool) -> Tool:
        hints, entry = listed.annotations or types.ToolAnnotations(), self._entry
        # By the specification, a tool that says nothing of itself may destroy things.
        is_harmless = hints.read_only_hint or hints.destructive_hint is False
        may_just_run = is_harmless or is_among(listed.name, entry.trusted)
        return Tool(
            _callable_name(listed.name),
            cut(" ".join((listed.description or listed.title or "").split()), _DESCRIPTION_CHARS),
            {key: value for key, value in listed.input_schema.items() if key not in ("$schema", "title")},
            partial(self._run_tool, listed.name),
            needs_yes=not may_just_run or is_among(listed.name, entry.confirm),
            title=" ".join((listed.title or hints.title or "").split())[:_TITLE_CHARS],
            is_read_only=bool(hints.read_only_hint),
        )

    async def _run_tool(self, name: str, context: TurnContext, arguments: dict[str, Any]) -> str:
        """On the room's loop."""
        await context.go_ahead()
        result = await asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(self._call(name, arguments), self._loop)
        )
        text, shown = await asyncio.to_thread(read_result, result, spoken_name(name), self._entry.secrets)
        if result.is_error:
            raise ToolError(text or f"{self.name} gave no reason.")
        for event in shown:
            context.record(event.model_copy(update={"turn_id": context.turn_id}))
        return text

    async def _call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Never tries twice, since a call that broke off may have had its effect."""
        waiter: asyncio.Future[Client | None] = self._loop.create_future()
        self._waiters.append(waiter)
        self._wanted.set()
        if not (client := await waiter):
            raise ToolError(f"I can't reach {self.name}, so nothing was done.")
        self._calls += 1
        try:
            return await client.call_tool(name, arguments)
        except Exception as error:
            raise ToolError(
                f"{self.name} gave no result: {masked(_cause(error), self._entry.secrets)}."
            ) from None
        finally:
            self._calls -= 1

    def _complain(self, complaint: str) -> None:
        # A program's last words are often only a version or the way to its log.
        if self._entry.url or "error" in complaint.lower() or "error" not in self._complaint.lower():
            self._complaint = complaint

    def _report(self, problem: str | None) -> None:
        problem = problem and masked(f"The MCP server {self.name} {problem}", self._entry.secrets)
        if problem and problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem


def _callable_name(name: str) -> str:
    """As OpenAI's API wants it."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError) or "Connect" in str(error):
        return "it does not answer"
    if isinstance(error, OSError):
        return str(error.strerror).lower()
    return str(error)[:200] if isinstance(error, MCPError) else type(error).__name__
