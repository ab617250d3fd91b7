"""What the stand-ins for speech-to-speech services have in common."""

import asyncio
import base64
import json
import re
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
import numpy as np
from aiohttp import web

from tests.support.realtime_messages import Json, merged

KEYS = {"openai": "sk-stand-in-openai", "gemini": "AIza-stand-in-gemini", "grok": "xai-stand-in-grok"}
WORD_S = 0.3
# An odd length, as real packets have.
_HUM = (8000 * np.sin(2 * np.pi * 220 * np.arange(round(WORD_S * 24000) + 1) / 24000)).astype(np.int16)
WORD_BASE64 = base64.b64encode(_HUM.tobytes()).decode()


@dataclass
class Script:
    # One for each of the next answers: "quota", "failed", "error", "hang" or "mute" before it begins,
    # and "drop", "limit" or "stall" after its second word. None for a good one.
    mishaps: list[str | None] = field(default_factory=list)
    gap_s: float = 0.01  # between words


class Session:
    def __init__(self, row_id: str, request: web.Request, model_url: str, script: Script) -> None:
        self.row_id = row_id
        self.received: list[Json] = []
        self.violations: list[str] = []  # what the real service would have refused
        self.instructions = ""
        self.voice = ""
        self.tools: list[Json] = []
        self.messages: list[Json] = []  # the conversation, as chat messages
        self.sound = b""  # all that it was sent
        self.is_open = False
        self._request = request
        self._model_url = model_url
        self._script = script
        self._socket = web.WebSocketResponse(max_msg_size=0, timeout=0.5)
        self._answering: asyncio.Task | None = None

    async def serve(self) -> web.StreamResponse:
        self._check_handshake()
        await self._socket.prepare(self._request)
        self.is_open = True
        try:
            with suppress(ConnectionError):
                await self._greet()
                async for message in self._socket:
                    if message.type == aiohttp.WSMsgType.TEXT:
                        self.received.append(event := json.loads(message.data))
                        await self._receive(event)
        finally:
            self.is_open = False
            if self._answering:
                self._answering.cancel()
        return self._socket

    def drop(self) -> None:
        if self._request.transport:
            self._request.transport.abort()

    def _check_handshake(self) -> None: ...

    async def _greet(self) -> None: ...

    async def _receive(self, event: Json) -> None:
        raise NotImplementedError

    async def reach_limit(self) -> None:
        """Ends the connection as the service does when its time is up."""
        raise NotImplementedError

    @property
    def _is_answering(self) -> bool:
        return bool(self._answering and not self._answering.done())

    def _begin(self, answer: Coroutine) -> None:
        async def until_hung_up() -> None:
            with suppress(ConnectionError):
                await answer

        self._answering = asyncio.create_task(until_hung_up())
        self._answering.add_done_callback(lambda _: answer.close())

    def _next_mishap(self) -> str | None:
        return self._script.mishaps.pop(0) if self._script.mishaps else None

    async def _after_word(self, count: int, mishap: str | None) -> None:
        await asyncio.sleep(self._script.gap_s)
        if count == 2 and mishap in ("drop", "limit", "stall"):
            if mishap == "drop":
                self.drop()
            elif mishap == "limit":
                await self.reach_limit()
            await asyncio.Event().wait()

    async def _think(self) -> tuple[list[str], list[Json]]:
        """The model's words, each with the space before it, and its calls."""
        body: Json = {"stream": True, "model": self.row_id}
        body["messages"] = [{"role": "system", "content": self.instructions}, *merged(self.messages)]
        if self.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in self.tools]
        text, calls = "", {}
        async with aiohttp.request("POST", f"{self._model_url}/chat/completions", json=body) as response:
            async for line in response.content:
                for choice in json.loads(line[5:])["choices"] if line.startswith(b"data: {") else ():
                    text += choice["delta"].get("content") or ""
                    for part in choice["delta"].get("tool_calls") or ():
                        call = calls.setdefault(part.get("index", 0), {"name": "", "arguments": ""})
                        for name in call:
                            call[name] += part["function"].get(name) or ""
        return re.findall(r"\s*\S+", text), list(calls.values())
