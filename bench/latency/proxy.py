"""Stands between every system and both models: records each request, and caps every reply alike."""

import contextlib
import json
import re
import time
from dataclasses import dataclass
from typing import Self

import aiohttp
from aiohttp import web

from tests.support.scripted_model import text_of

SPEAKER = "Ada"


@dataclass
class Exchange:
    system: str
    at: float
    messages: list[dict]
    first_token_at: float | None = None
    reply: str = ""
    open: bool = True

    @property
    def request(self) -> str:
        """The person's words since the last reply, without roomtone's speaker name and its note."""
        roles = [message["role"] for message in self.messages]
        start = max((index + 1 for index, role in enumerate(roles) if role != "user"), default=0)
        said = "\n".join(text_of(message) for message in self.messages[start:])
        return " ".join(re.sub(rf"^My name is {SPEAKER}\.$|^\(.*\)$", "", said, flags=re.MULTILINE).split())


class Proxy:
    def __init__(self, upstreams: dict[str, str], max_tokens: int) -> None:
        """`upstreams` gives the /v1 address of each model."""
        self._origins = {model: url.removesuffix("/v1") for model, url in upstreams.items()}
        self._max_tokens = max_tokens
        self._exchanges: list[Exchange] = []
        self.seed = 0

    def url(self, system: str, model: str) -> str:
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/{system}/{model}/v1"

    def exchanges(self, system: str, since: float) -> list[Exchange]:
        return [e for e in self._exchanges[-200:] if e.system == system and e.at >= since]

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_route("*", "/{system}/{model}/{path:.*}", self._forward)
        self._client = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        await self._client.close()

    async def _forward(self, request: web.Request) -> web.StreamResponse:
        system, model, path = (request.match_info[part] for part in ("system", "model", "path"))
        body = await request.json() if request.can_read_body else None
        exchange = Exchange(system, time.time(), (body or {}).get("messages", []))
        # A request for one token only warms the model's cache.
        if exchange.messages and body.get("max_tokens") != 1:
            body.pop("max_completion_tokens", None)
            body |= {"max_tokens": self._max_tokens, "seed": self.seed}
            self._exchanges.append(exchange)
        try:
            url = f"{self._origins[model]}/{path}"
            async with self._client.request(request.method, url, json=body) as answer:
                response = web.StreamResponse(status=answer.status)
                response.content_type = answer.content_type
                with contextlib.suppress(ConnectionError):  # A speculative request was dropped.
                    await response.prepare(request)
                    async for line in answer.content:
                        _note(exchange, line)
                        # The cap stands for a model that is brief, not for one that was cut short.
                        await response.write(re.sub(rb'("finish_reason": ?)"length"', rb'\1"stop"', line))
                return response
        finally:
            exchange.open = False


def _note(exchange: Exchange, line: bytes) -> None:
    if line.startswith(b"data: {"):
        for choice in json.loads(line.removeprefix(b"data: ")).get("choices", []):
            if content := choice["delta"].get("content"):
                exchange.first_token_at = exchange.first_token_at or time.time()
                exchange.reply += content
