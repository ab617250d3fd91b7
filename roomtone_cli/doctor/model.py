"""The language model: asked as a room would ask it."""

import asyncio
import base64
import contextlib
import io
import time
from collections.abc import AsyncIterator
from dataclasses import replace

from PIL import Image

from agent.llm.client import LlmClient
from agent.llm.dialect import recall
from agent.llm.endpoint import Endpoint
from agent.llm.faults import ErrorKind, ModelError, SpokenFault, failure_for
from agent.llm.markup_filter import MarkupFilter
from agent.llm.prompt import Message, Prompt, system_prompt
from agent.llm.request import request_body
from roomtone.client import Json
from roomtone.errors import SetupError
from roomtone.model_choice import ModelChoice
from roomtone.model_record import running_choice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from roomtone_cli.doctor.finding import Finding, failed, ok, skipped, warning
from roomtone_cli.llm import speed
from roomtone_cli.llm.api import Down, Ollama
from roomtone_cli.llm.choosing import FOR_EVER, LEASE_S, TUNED_PREFIX

NAMES = ("model_server", "model_name", "first_token", "thinking_off", "tools", "vision")
# Past this, the wait is mostly the model's, and people start to repeat themselves.
SLOW_FIRST_TOKEN_S = 1.5
_PROBE_S = 45.0
# Enough for a thought or a tool call to show, and quick on a CPU.
_PROBE_TOKENS = 48
_TOOL = {
    "type": "function",
    "function": {
        "name": "read_thermometer",
        "description": "Gives the temperature of the room.",
        "parameters": {"type": "object", "properties": {}},
    },
}


async def checks(settings: Settings, status: Json | None) -> AsyncIterator[Finding]:
    try:
        choice = await running_choice(settings)
    except SetupError as error:
        findings = _only(skipped(NAMES[0], str(error)))
    else:
        system = system_prompt(settings.assistant_name, RoomSettings())
        findings = examine_model(choice, system, should_run=bool(status or settings.llm_url))
    left = list(NAMES)
    async for finding in findings:
        left.remove(finding.name)
        yield finding
        if finding.name == "model_name" and finding.status != "failed" and not settings.llm_url:
            yield await asyncio.to_thread(model_speed, settings, choice)
    for name in left:
        yield skipped(name, "It needs a model that answers.")


def model_speed(settings: Settings, choice: ModelChoice) -> Finding:
    """For a model that roomtone loaded on an Ollama, which tells its own timings."""
    ollama = Ollama(choice.url.removesuffix("/v1"))
    is_ours = str(choice.model).startswith(TUNED_PREFIX) or settings.ollama_url
    try:
        found = speed.measure(ollama, str(choice.model), FOR_EVER if is_ours else LEASE_S)
    except Down:
        found = None
    if not found:
        return skipped("model_speed", "Ollama gave no timings.")
    if found.is_too_slow:
        return warning("model_speed", found.verdict, found.REMEDY)
    return ok("model_speed", found.verdict)


async def _only(finding: Finding) -> AsyncIterator[Finding]:
    yield finding


async def examine_model(
    choice: ModelChoice, system: str, *, should_run: bool = True
) -> AsyncIterator[Finding]:
    """Stops early when the checks that are left could only fail for the same cause."""
    llm_client, endpoint = LlmClient(choice), Endpoint(choice.url, choice.key)
    async with contextlib.aclosing(llm_client), contextlib.aclosing(endpoint):
        failure = await llm_client.check()
        if failure and not should_run:
            yield skipped("model_server", "The Ollama that roomtone used is not running.")
            return
        if failure and failure.code != f"model_{ErrorKind.NOT_FOUND}":
            yield failed("model_server", failure.message, failure.remedy)
            return
        yield ok("model_server", f"It answers at {endpoint.host}.")
        if failure:
            yield failed("model_name", failure.message, failure.remedy)
            return
        if choice.notice:
            yield warning(
                "model_name", f"{llm_client.model_name} is not the model that was wanted.", choice.notice
            )
        else:
            yield ok("model_name", f"It has {llm_client.model_name}.")

        probe = _Probe(replace(choice, model=llm_client.model_name), llm_client, endpoint, system)
        first_token, thinking = await probe.first_token(), await probe.thinking()
        yield first_token
        yield thinking
        if first_token.status != "failed":
            yield await probe.tools()
            yield await probe.vision()


class _Probe:
    def __init__(self, choice: ModelChoice, llm_client: LlmClient, endpoint: Endpoint, system: str) -> None:
        self._choice, self._llm_client, self._endpoint, self._system = choice, llm_client, endpoint, system
        self._is_silent = False

    async def first_token(self) -> Finding:
        await self._llm_client.warm(Prompt(self._system, ()))  # as it is before a person speaks
        started, waited_s = time.monotonic(), 0.0
        async for part in self._llm_client.reply(self._asking("What is two and two? Answer in one word.")):
            if isinstance(part, SpokenFault):
                self._is_silent = part.code == f"model_{ErrorKind.NO_FIRST_TOKEN}"
                return failed("first_token", part.message, part.remedy)
            if isinstance(part, str):
                waited_s = waited_s or time.monotonic() - started
        detail = f"The first word of an answer comes after {waited_s:.2f} s."
        if waited_s > SLOW_FIRST_TOKEN_S:
            remedy = "Close busy programs, use a smaller model, or set ROOMTONE_LLM_URL to a box with a GPU."
            return warning("first_token", detail, remedy)
        return ok("first_token", detail)

    async def thinking(self) -> Finding:
        if self._is_silent:
            return skipped("thinking_off", "It needs a model that answers.")
        try:
            thought, _ = await self._watch(self._asking("Which is larger, 9.9 or 9.11?"))
        except ModelError:
            return skipped("thinking_off", "It needs a model that answers.")
        if thought:
            return failed(
                "thinking_off",
                "The model reasons before it answers, though it is asked not to. Every answer waits.",
                "Turn it off in the server (llama.cpp: --reasoning off; LM Studio: the model's Thinking "
                "switch), or set ROOMTONE_LLM_MODEL to a model that does not reason.",
            )
        return ok("thinking_off", "It answers without reasoning first.")

    async def tools(self) -> Finding:
        prompt = Prompt("", (Message("user", "Read the thermometer with your tool."),), tools=(_TOOL,))
        remedy = (
            "None is needed to talk. Tools work best with a model made for them, such as Gemma 4 "
            "(vLLM: --enable-auto-tool-choice and a --tool-call-parser)."
        )
        try:
            _, called = await self._watch(prompt)
        except ModelError as error:
            cause = failure_for(error, self._endpoint.host, self._choice.model).message
            if error.fault is ErrorKind.TOOLS:
                cause = "The model has no tool template, so it can call tools only in English rooms."
            return warning("tools", cause, remedy)
        if called:
            return ok("tools", "It calls a tool when asked to.")
        return warning("tools", "The server accepts tools, but the model called none.", remedy)

    async def vision(self) -> Finding:
        file = io.BytesIO()
        Image.new("RGB", (224, 224), (0, 200, 0)).save(file, "JPEG")
        picture = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
        prompt = Prompt(
            "", (Message("user", "What color is this picture? Answer in one word."),), image=picture
        )
        answer = ""
        async for part in self._llm_client.reply(prompt):
            if isinstance(part, SpokenFault):
                return warning("vision", part.message, part.remedy)
            answer += part if isinstance(part, str) else ""
        if "green" in answer.lower():
            return ok("vision", "It names the colour of a picture.")
        remedy = "For the camera, set ROOMTONE_LLM_MODEL to a model with vision, such as Gemma 4."
        return warning("vision", f"Asked the colour of a green picture, it said {answer[:60]!r}.", remedy)

    def _asking(self, question: str) -> Prompt:
        return Prompt(self._system, (Message("user", question),))

    async def _watch(self, prompt: Prompt) -> tuple[bool, bool]:
        """Whether the model thought, and whether it called a tool: what a LlmClient hides."""
        model = str(self._choice.model)
        dialect = replace(recall(self._choice.url, model), reply_tokens=_PROBE_TOKENS)
        markup, reasoned, called = MarkupFilter(), dialect.starts_in_thought, False
        try:
            async with asyncio.timeout(_PROBE_S):
                async for delta in self._endpoint.stream(request_body(prompt, model, dialect)):
                    markup.feed(delta.text)
                    reasoned, called = reasoned or delta.reasoning, called or bool(delta.tool_call)
        except TimeoutError:
            if not (reasoned or markup.saw_thought):
                raise ModelError(ErrorKind.NO_FIRST_TOKEN) from None
        return reasoned or markup.saw_thought, called
