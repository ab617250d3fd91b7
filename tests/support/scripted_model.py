"""A language model that says what a test tells it to, behind a real OpenAI-compatible HTTP server."""

import asyncio
import json
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from aiohttp import web

from agent.llm.request import RESULTS_HEADING
from agent.tools.constrained import AFTER_RESULTS

Body = dict[str, Any]
# A step waits `delay_s`, then sends `status` with a JSON `body` or plain `text`, or else a chunk for each of
# `deltas` (`gap_s` apart, over and over if `endless`), its `raw` lines, `finish_reason` and `usage`.
# `then` is `done`, `hang`, `reset` or `close`. `expect` names a repair that the request must show.
Step = dict[str, Any]
# What a worker asks when it starts. Like a warm-up, it uses no script.
_TRIAL_REQUEST = "Reply with the one word: ready"


def text_of(message: Body) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content).strip()


def last_user_text(body: Body) -> str:
    return next((text_of(m) for m in reversed(body["messages"]) if m["role"] == "user"), "")


def tool_results(body: Body) -> list[str]:
    """In the tool role, or as they are told to a model that is given no tools."""
    told = (text_of(m) for m in body["messages"] if text_of(m).startswith(RESULTS_HEADING))
    own = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    return own + [text.partition(" gave: ")[2].removesuffix(f"\n\n{AFTER_RESULTS}") for text in told]


def tools_in(body: Body) -> list[str]:
    asked = (
        re.findall(r"^Call (\S+): ", last_user_text(body), re.MULTILINE) if "response_format" in body else []
    )
    return [tool["function"]["name"] for tool in body.get("tools", [])] + asked


def _in_shape(step: Step) -> Step:
    """A call, as a server writes it that keeps to the schema of its arguments."""
    pieces = [call["function"] for delta in step.get("deltas", []) for call in delta.get("tool_calls", [])]
    return (
        step | {"deltas": [{"content": one["arguments"]} for one in pieces], "finish_reason": "stop"}
        if pieces
        else step
    )


def calling(*calls: tuple[str, Body | str], saying: str = "") -> Step:
    """A step that streams tool calls in fragments, as OpenAI does. Arguments that are text go as they are."""
    deltas: list[Body] = [{"content": saying}]
    for index, (name, arguments) in enumerate(calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        pieces = [{"id": f"call_{index}", "type": "function", "function": {"name": name, "arguments": ""}}]
        pieces += [{"function": {"arguments": text[at : at + 7]}} for at in range(0, len(text), 7)]
        deltas += [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
    return {"deltas": deltas, "finish_reason": "tool_calls"}


def images_in(body: Body) -> list[str]:
    parts = (part for m in body["messages"] if isinstance(m["content"], list) for part in m["content"])
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def _is_repaired(expect: str | None, body: Body, refused: Body) -> bool:
    roles = [message["role"] for message in body["messages"]]
    match expect:
        case None:
            return True
        case "no_tools":
            return "tools" not in body and "tool_choice" not in body
        case "no_images":
            return not images_in(body)
        case "plain_roles":
            return roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]
        case "shorter":
            question = last_user_text(refused).splitlines()[-1]
            return len(roles) < len(refused["messages"]) and question in last_user_text(body)
    raise ValueError(f"no such expectation: {expect}")


@dataclass
class _Script:
    steps: list[Step]
    when: str
    repeats: bool
    served: int = 0
    previous: Body | None = None

    def step_for(self, body: Body) -> Step:
        step = self.steps[min(self.served, len(self.steps) - 1)]
        if self.previous and not _is_repaired(step.get("expect"), body, self.previous):
            return self.steps[max(0, min(self.served, len(self.steps) - 1) - 1)]  # a blind retry fails again
        if self.served < len(self.steps) - 1:
            self.previous = body
        self.served += 1
        return step


class ScriptedModel:
    """Scripts are used in the order given. A request that has none is answered by `responder`.

    The agent also asks speculatively, and such a request uses up a script like any other. For spoken turns,
    prefer `responder`, or `will_follow`, whose last step repeats.
    """

    def __init__(self, *, port: int = 0, models: Iterable[str] = ("scripted",)) -> None:
        self.port = port
        self.models = list(models)
        self.key: str | None = None  # when set, any other bearer key is refused
        self.responder: Callable[[Body], str | Step] = lambda body: "This is the scripted answer."
        # Returns a step for any request that it wants to answer, warm-ups too: a server with a quirk.
        self.quirk: Callable[[Body], Step | None] = lambda body: None
        self.first_token_s = 0.0
        self.tokens_per_s: float | None = None
        self.requests: list[Body] = []
        self.warmups: list[Body] = []
        self.open_streams = 0
        self.connections: set[tuple[str, int]] = set()
        self._scripts: list[_Script] = []

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def last_user_text(self) -> str:
        return last_user_text(self.requests[-1])

    def will_stream(self, *chunks: str, delay_s: float = 0, gap_s: float = 0, when: str = "") -> None:
        """Answers one request: the next whose last user message contains `when`."""
        deltas = [{"content": chunk} for chunk in chunks]
        step = {"deltas": deltas, "delay_s": delay_s, "gap_s": gap_s, "finish_reason": "stop"}
        self._add(_Script([step], when, repeats=False))

    def will_follow(self, steps: list[Step], *, when: str = "") -> None:
        """The last step repeats, until `forget_scripts` or another script with the same `when`."""
        self._add(_Script(steps, when, repeats=True))

    def will_call(self, name: str, arguments: Body, *, when: str = "") -> None:
        """Calls that tool for every request that contains `when`, and then says what it returned."""
        before = self.responder

        def respond(body: Body) -> str | Step:
            if results := tool_results(body):
                return results[-1]
            return calling((name, arguments)) if when in last_user_text(body) else before(body)

        self.responder = respond

    def forget_scripts(self) -> None:
        self._scripts.clear()

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=32 * 1024 * 1024)
        app.add_routes([web.get("/v1/models", self._list), web.post("/v1/chat/completions", self._chat)])
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def _add(self, script: _Script) -> None:
        self._scripts = [s for s in self._scripts if not (s.repeats and s.when == script.when)] + [script]

    def _check_key(self, request: web.Request) -> None:
        sent = request.headers.get("Authorization", "")
        if self.key and sent != f"Bearer {self.key}":
            # Some real servers quote the key back like this.
            error = {"error": {"message": f"Incorrect API key provided: {sent.removeprefix('Bearer ')}"}}
            raise web.HTTPUnauthorized(text=json.dumps(error), content_type="application/json")

    async def _list(self, request: web.Request) -> web.Response:
        self._check_key(request)
        return web.json_response(
            {"object": "list", "data": [{"id": name, "object": "model"} for name in self.models]}
        )

    def _step_for(self, body: Body) -> Step:
        if last_user_text(body) == _TRIAL_REQUEST:
            return self.quirk(body) or {"deltas": [{"content": "ready"}], "finish_reason": "stop"}
        warming = body.get("max_tokens", body.get("max_completion_tokens")) == 1
        (self.warmups if warming else self.requests).append(body)
        if step := self.quirk(body):
            return step
        if warming:
            return {"deltas": [{"content": "."}], "finish_reason": "length"}
        if script := next((s for s in self._scripts if s.when in last_user_text(body)), None):
            if not script.repeats:
                self._scripts.remove(script)
            return script.step_for(body)
        if not isinstance(answer := self.responder(body), str):
            return answer
        # A word or a punctuation mark is one token, with the space before it, as in real vocabularies.
        tokens = re.findall(r"\s*(?:\w+|[^\w\s])", answer)
        return {
            "deltas": [{"content": token} for token in tokens],
            "delay_s": self.first_token_s,
            "gap_s": 1 / self.tokens_per_s if self.tokens_per_s else 0,
            "finish_reason": "stop",
        }

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        self._check_key(request)
        assert request.transport
        self.connections.add(request.transport.get_extra_info("peername"))
        body = await request.json()
        step = _in_shape(self._step_for(body)) if "response_format" in body else self._step_for(body)
        self.open_streams += 1
        try:
            await asyncio.sleep(step.get("delay_s", 0))
            status, headers = step.get("status", 200), step.get("headers")
            if "body" in step:
                return web.json_response(step["body"], status=status, headers=headers)
            if "text" in step:
                return web.Response(text=step["text"], status=status, content_type="text/html")
            if not body.get("stream"):
                text = "".join(delta.get("content") or "" for delta in step["deltas"])
                choice = {"index": 0, "message": {"role": "assistant", "content": text}}
                return web.json_response(_completion([{**choice, "finish_reason": "stop"}]))
            return await _stream(request, step)
        finally:
            self.open_streams -= 1


def _completion(choices: list[Body], **more: object) -> Body:
    return {"id": "chat-1", "object": "chat.completion.chunk", "created": 0, "model": "scripted"} | {
        "choices": choices,
        **more,
    }


async def _stream(request: web.Request, step: Step) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

    async def send(choices: list[Body], **more: object) -> None:
        await response.write(f"data: {json.dumps(_completion(choices, **more))}\n\n".encode())

    try:
        await response.prepare(request)
        due = time.monotonic()  # paced by the clock, so that a late wake-up does not slow the rest
        while True:
            for delta in step.get("deltas", []):
                await asyncio.sleep(max(0, due - time.monotonic()))
                await send([{"index": 0, "delta": delta, "finish_reason": None}])
                due += step.get("gap_s", 0)
            if not step.get("endless"):
                break
        for line in step.get("raw", []):
            await response.write(f"{line}\n\n".encode())
        if reason := step.get("finish_reason"):
            await send([{"index": 0, "delta": {}, "finish_reason": reason}])
        if usage := step.get("usage"):
            await send([], usage=usage)
        match step.get("then", "done"):
            case "done":
                await response.write(b"data: [DONE]\n\n")
            case "hang":
                await asyncio.Event().wait()
            case "reset" if request.transport:
                request.transport.close()
                return response
        await response.write_eof()
    except ConnectionError:
        pass  # The agent drops a request that it no longer needs.
    return response
