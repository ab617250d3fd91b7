"""Gets an answer out of the model, or a notice that says why there is none."""

import asyncio
import contextlib
import logging
import re
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, replace
from typing import Any

from agent.lang.model_phrases import offer_to_go_on, phrases_in
from agent.llm.attempt import Attempt, Patience
from agent.llm.blindness import when_blind
from agent.llm.calls import ToolCall, call_from
from agent.llm.chunks import Delta
from agent.llm.deadlines import for_warming, patience_for
from agent.llm.dialect import Dialect, recall, remember
from agent.llm.endpoint import Endpoint, Listing
from agent.llm.faults import ErrorKind, ModelError, SpokenFault, failure_for
from agent.llm.markup_filter import MarkupFilter
from agent.llm.prompt import Message, Prompt, assistant_in
from agent.llm.request import INTRODUCTION, Body, past_sent, request_body, tools_sent
from agent.llm.retries import NO_ANSWER, Retry, lessons_from, next_try
from agent.llm.slots import Slot, slot_for, slots_of
from roomtone.model_choice import ModelChoice
from roomtone.model_speed import SPEECH_TOKENS_PER_S

logger = logging.getLogger(__name__)

# The same request would mostly get the same non-answer.
_NUDGE = "Answer now, in plain words, without tools."
_NUDGE_WITH_TOOLS = "Answer now in plain words, or call one of the tools that you have."
_TRIAL_REQUEST = "Reply with the one word: ready"
_LONG_REQUEST = "Name the days of the week and the months of the year."
_TRIAL_S = 10.0
_MOST_JSON_CHARS = 4000

_last_warmed: dict[str, tuple["LlmClient", Prompt]] = {}  # by server


@dataclass(frozen=True)
class WaitPhrase:
    """Said once during a long wait. It is no part of the reply."""

    text: str


class LlmClient:
    """One for each event loop. What it learns about its model, all of them know."""

    def __init__(
        self, choice: ModelChoice, patience: Patience | None = None, slot: Slot | None = None
    ) -> None:
        self._first_choice = choice
        self._given_patience = patience
        self._endpoints: dict[tuple[str, str | None], Endpoint] = {}
        self._listed: dict[str, str | None] = {}  # by server, for a choice that names no model
        self._endings: set[asyncio.Task[None]] = set()
        self._pinned = slot
        self.holding_s = self._patience.holding_s

    @property
    def choice(self) -> ModelChoice:
        return self._first_choice.current

    @property
    def is_local(self) -> bool:
        return self.choice.is_local

    @property
    def dialect(self) -> Dialect:
        return recall(self.choice.url, self._model or "")

    @property
    def model_name(self) -> str:
        return self._model or self._endpoint.host

    @property
    def _endpoint(self) -> Endpoint:
        """The owner can name another server while it runs."""
        address = self.choice.url, self.choice.key
        return self._endpoints.get(address) or self._endpoints.setdefault(address, Endpoint(*address))

    @property
    def _model(self) -> str | None:
        return self.choice.model or self._listed.get(self.choice.url)

    @property
    def _patience(self) -> Patience:
        return self._given_patience or patience_for(self.choice.speed)

    async def reply(
        self, prompt: Prompt, calls: list[ToolCall] | None = None
    ) -> AsyncGenerator[str | WaitPhrase | SpokenFault, None]:
        """Clean text as it comes, perhaps after one WaitPhrase, perhaps ended by a SpokenFault. Never raises.

        The tools that the model asks for are added to `calls`. Without that list it has to answer in words.
        """
        # A task of its own reads the model, so that a slow listener is never taken for a stalled server.
        parts: asyncio.Queue[str | WaitPhrase | SpokenFault | None] = asyncio.Queue()
        holding = asyncio.get_running_loop().call_later(
            self._patience.holding_s, parts.put_nowait, WaitPhrase(phrases_in(prompt.language).holding)
        )

        if prompt.may_decline:
            holding.cancel()

        def say(text: str) -> None:
            holding.cancel()
            parts.put_nowait(text)

        async def produce() -> None:
            if failure := await self._failure_of(prompt, say, calls):
                logger.warning("%s %s", failure.message, failure.remedy)
                parts.put_nowait(failure)
            parts.put_nowait(None)

        producer = asyncio.create_task(produce())
        try:
            while (part := await parts.get()) is not None:
                yield part
        finally:
            holding.cancel()
            producer.cancel()
            await asyncio.wait([producer])

    async def filled(self, prompt: Prompt, shape: dict[str, Any]) -> dict[str, Any]:
        """The model's answer to `prompt.task`, kept to a JSON Schema. Raises ModelError."""
        dialect, text = self.dialect, ""
        body = request_body(prompt, self._model or "", dialect)
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "call", "schema": shape}}
        body |= {"temperature": 0} if "temperature" in body else {}
        try:
            async with (
                asyncio.timeout(self._patience.first_token_s) as deadline,
                contextlib.aclosing(self._stream(body)) as deltas,
            ):
                async for delta in deltas:
                    if delta.text and len(text) < _MOST_JSON_CHARS:
                        deadline.reschedule(asyncio.get_running_loop().time() + self._patience.stall_s)
                    text += delta.text
        except TimeoutError:
            raise ModelError(ErrorKind.STALLED if text else ErrorKind.NO_FIRST_TOKEN) from None
        except ModelError as error:
            if re.search("response_format|json_schema", error.detail):
                remember(self.choice.url, self._model or "", replace(dialect, shapes=False))
            raise
        if (call := call_from("", text)).flaw or not text.strip():
            raise ModelError(ErrorKind.EMPTY)
        return call.arguments

    async def has_tool_template(self) -> bool:
        declared = await self._endpoint.declares(self._model or "", "tools") if self.is_local else None
        return self.dialect.tools and declared is not False

    def failure_for(self, error: ModelError, language: str) -> SpokenFault:
        return failure_for(error, self._endpoint.host, self._model, language)

    async def warm(self, prompt: Prompt) -> None:
        """Has the server read all that the next request will begin with. `prompt` holds no request yet."""
        _last_warmed[self.choice.url] = (self, prompt)
        await self.read_ahead(_opened(prompt))

    async def warm_again(self, opening: Prompt) -> SpokenFault | None:
        """For a server that has lost its cache. `opening` would push out the conversation that goes on."""
        holder, latest = _last_warmed.get(self.choice.url, (self, opening))
        if self.choice.slots == 1:
            return await self.read_ahead(_opened(latest if self.is_local else opening))

        slots = slots_of(self.choice.url, self.choice.slots)
        async with contextlib.AsyncExitStack() as stack:
            clients = [LlmClient(self.choice, self._given_patience, slot) for slot in slots]
            for client in clients:
                stack.push_async_callback(client.aclose)
            # An empty slot is given out only while the others are at work.
            work = replace(opening, history=(Message("user", _LONG_REQUEST),), may_decline=True)
            async with contextlib.AsyncExitStack() as at_work:
                for client in clients:
                    parts = await at_work.enter_async_context(contextlib.aclosing(client.reply(work)))
                    await anext(parts, None)
            for slot, client in zip(slots, clients, strict=True):
                if failure := await client.read_ahead(_opened(latest if slot.holder is holder else opening)):
                    return failure
        return None

    async def read_ahead(self, prompt: Prompt) -> SpokenFault | None:
        """Has the server read a request that is still being spoken, so that only its end is left to read."""
        return await self._failure_of(replace(prompt, image=None, audio=None), None)

    async def learn_habits(self) -> None:
        """Asks once with nobody listening. A thought that the template opens shows only where it closes."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_TRIAL_S):
                await self._failure_of(Prompt("", (Message("user", _TRIAL_REQUEST),)), lambda _: None)

    async def problem(self) -> str | None:
        """Why the model cannot answer, with the remedy, as far as shows without generating."""
        failure = await self.check()
        return f"{failure.message} {failure.remedy}" if failure else None

    async def check(self) -> SpokenFault | None:
        try:
            await self._find_model()
        except ModelError as error:
            return failure_for(error, self._endpoint.host, self.choice.model)
        return None

    async def aclose(self) -> None:
        # Once its room has no agent, the conversation may be erased without a word to this worker.
        if _last_warmed.get(self.choice.url, (None,))[0] is self:
            _last_warmed.pop(self.choice.url, None)
        for ending in self._endings:
            ending.cancel()
        await asyncio.gather(*self._endings, return_exceptions=True)
        for endpoint in self._endpoints.values():
            await endpoint.aclose()

    def _stream(self, body: Body) -> AsyncGenerator[Delta, None]:
        choice = self.choice
        if choice.slots == 1:
            return self._endpoint.stream(body)
        slot, opening = self._pinned or slot_for(self, choice.url, choice.slots), body["messages"][0]
        if isinstance(opening["content"], str):
            opening["content"] = slot.marker + opening["content"]
        token_s = 1 / (choice.speed.writes_per_s if choice.speed else SPEECH_TOKENS_PER_S)
        return slot.stream(self._endpoint.stream(body), token_s, self._endings)

    async def _find_model(self) -> None:
        try:
            listing = await self._endpoint.listing()
        except ModelError as error:
            # A server need not list its models, as long as we know which one to ask for.
            if (
                error.fault is ErrorKind.NOT_AN_API
                and self.choice.model
                and await self._endpoint.has_chat_route()
            ):
                return
            raise
        self._listed[self.choice.url] = _chosen_from(listing, self.choice.model)

    async def _failure_of(
        self, prompt: Prompt, say: Callable[[str], None] | None, calls: list[ToolCall] | None = None
    ) -> SpokenFault | None:
        try:
            await self._converse(prompt, say, calls)
        except ModelError as error:
            failure = self.failure_for(error, prompt.language)
            if error.fault is ErrorKind.NOT_FOUND:
                self._listed[self.choice.url] = None  # If we picked it from the list, we pick again.
            return failure
        except Exception:
            logger.exception("Asking the language model failed unexpectedly")
            return self.failure_for(ModelError(ErrorKind.SERVER_ERROR), prompt.language)
        return None

    async def _converse(
        self, prompt: Prompt, say: Callable[[str], None] | None, calls: list[ToolCall] | None
    ) -> None:
        """Tries until there is an answer, or no further try is worth it. With no `say`, it only warms."""
        now = asyncio.get_running_loop().time
        patience = self._patience if say else for_warming(self._patience, self.choice.speed)
        media_s = patience.picture_s if prompt.image or prompt.audio else 0
        first_token_by = now() + patience.first_token_s + media_s
        model = self._listed[self.choice.url] = self._model or _chosen_from(
            await self._endpoint.listing(), None
        )
        known = recalled = recall(self.choice.url, model)
        if prompt.image and known.images is None:
            known = replace(known, images=await self._endpoint.declares(model, "vision"))
        faults: list[ErrorKind] = []
        retries: list[Retry] = []
        dialect, said, admitted = known, "", False
        while True:
            verdict = when_blind(prompt, dialect)
            if verdict == "decline":
                remember(self.choice.url, model, lessons_from(known, retries))
                raise ModelError(ErrorKind.BLIND)
            if say and verdict == "admit" and not admitted:
                say(f"{phrases_in(prompt.language).cannot_see} ")
                admitted = True
            may_call = calls is not None and tools_sent(prompt, dialect)
            tools = [tool["function"]["name"] for tool in prompt.tools if may_call]
            markup = _filter_for(prompt, dialect, keeps_calls=may_call)
            attempt = Attempt(markup, said, say or (lambda _: None), tools, offer_to_go_on(prompt.language))
            body = request_body(prompt, model, dialect if say else replace(dialect, reply_tokens=1))
            try:
                await attempt.run(self._stream(body), body, first_token_by, patience)
                break
            except ModelError as error:
                if (not say and error.fault in NO_ANSWER) or (
                    prompt.may_decline and error.fault is ErrorKind.EMPTY
                ):
                    break
                retry = next_try(error, faults, prompt, dialect, has_spoken=bool(attempt.text))
                if not retry:
                    raise
                wait_s = max(min(retry.wait_s, patience.pause_s), error.retry_after_s or 0)
                if now() + wait_s >= first_token_by:
                    raise
                faults.append(error.fault)
            logger.debug("The language model failed (%s); trying again: %s", faults[-1], retry.reason)
            retries.append(retry)
            dialect, said = retry.dialect, said + attempt.text
            if faults[-1] in NO_ANSWER:
                nudge = _NUDGE_WITH_TOOLS if may_call and not prompt.rounds else _NUDGE
                prompt = replace(prompt, note=f"{prompt.note} {nudge}".strip())
            await asyncio.sleep(wait_s)

        if calls is not None:
            calls += attempt.calls
        learnt = lessons_from(known, retries)
        if known.tools and not learnt.tools:
            logger.info("%s takes no tools, or not this many, so it is asked without them", model)
        if say:
            learnt = replace(learnt, starts_in_thought=markup.began_in_thought)
        # Another room may have learnt something meanwhile, which a turn with no news must not undo.
        if learnt != recalled:
            remember(self.choice.url, model, learnt)


def _opened(prompt: Prompt) -> Prompt:
    """Whoever spoke last most likely speaks next, and then even their name is already read."""
    speaker = next((message.speaker for message in reversed(prompt.history) if message.speaker), None)
    opening = Message("user", "" if speaker else INTRODUCTION, speaker)
    return replace(prompt, history=(*prompt.history, opening), note="")


def _chosen_from(listing: Listing, wanted: str | None) -> str:
    model = wanted or listing.first_chat_model()
    if model and listing.offers(model):
        return model
    offered = ", ".join(listing.models[:8]) + (" and more" if len(listing.models) > 8 else "")
    raise ModelError(ErrorKind.NOT_FOUND, f"it offers {offered or 'none'}")


def _filter_for(prompt: Prompt, dialect: Dialect, *, keeps_calls: bool) -> MarkupFilter:
    messages = (*past_sent(prompt, dialect), prompt.history[-1])
    speakers = {message.speaker for message in messages if message.speaker}
    return MarkupFilter(
        speakers, assistant_in(prompt.system), in_thought=dialect.starts_in_thought, keeps_calls=keeps_calls
    )
