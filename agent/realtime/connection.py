"""One connection to a service, through its LiveKit plugin's session.

The plugins' own reconnection is off. It would bring back words that nobody heard, and lose the person's.
"""

import asyncio
import os
import ssl
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np
from livekit import rtc
from livekit.agents import APIConnectOptions, llm
from livekit.agents.metrics import RealtimeModelMetrics

from agent.audio.samples import Samples
from agent.llm.prompt import Message
from agent.realtime.trouble import RealtimeError, trouble_of, wording
from agent.realtime.voiced import Voiced
from roomtone import backends
from roomtone.logs import redact
from roomtone.settings import Settings

# Each of these is a wait in silence before the next back end is tried.
CONNECT_S = 5.0
ANSWER_S = 8.0
CLOSE_S = 1.0
NO_RETRIES = APIConnectOptions(max_retry=0, timeout=CONNECT_S)
HEARD_RATE = 16000
# The plugins hold back what does not fill their last packet.
_TRAILING_SILENCE = HEARD_RATE // 5

Calls = list[llm.FunctionCall]
# The calls, if only an empty list of them, end an answer.
Inbox = asyncio.Queue[Voiced | Calls | RealtimeError]


@dataclass(frozen=True)
class Setup:
    """What stays the same for the life of a connection."""

    instructions: str = ""
    tools: tuple[dict[str, Any], ...] = ()  # each a name, a description and parameters
    rate: float = 1.0


@dataclass
class Said:
    """One message of the service's, as far as it has come."""

    id: str
    text: str = ""
    size: int = 0  # bytes of sound
    is_complete: bool = False


class Connection(ABC):
    sees: ClassVar[bool] = True

    def __init__(
        self, row: backends.Row, settings: Settings, setup: Setup, report: Callable[[str, str], None]
    ) -> None:
        self.row, self.setup = row, setup
        self.known: list[Message] = []  # the conversation as the service has it
        self.speaker: str | None = None  # whom it was last told it is hearing
        self.said: Said | None = None
        self._settings = settings
        self._report = report
        self._key: str = getattr(settings, row.needs[0].lower()).get_secret_value()
        chosen = backends.configured(settings, "backend").get(row) or ""
        self._model, _, self._voice = chosen.partition("@")
        self._inbox = Inbox()
        self._is_ready = asyncio.Event()
        self._ended: asyncio.Future[RealtimeError] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._closers = AsyncExitStack()
        self._closing: asyncio.Task[None] | None = None

    @abstractmethod
    def _start(self, tls: ssl.SSLContext) -> llm.RealtimeSession[Any]:
        """A session that detects no turns, and sets `_is_ready` once the service has accepted it."""

    @abstractmethod
    def _send_sound(self, frame: rtc.AudioFrame) -> None: ...

    @abstractmethod
    async def _read(self, generation: llm.GenerationCreatedEvent, inbox: Inbox) -> None: ...

    def _accepts(self, tool: llm.Tool) -> bool:
        return True

    def _insist_on_a_call(self, insists: bool) -> None:
        """Where it can be had only by instructions, there is nothing to do."""
        return

    def cut(self, heard: str) -> bool:
        """Has the service forget its last reply from there on, if it can."""
        return False

    def interrupt(self) -> None:
        self.close()

    @property
    def is_open(self) -> bool:
        return self._is_ready.is_set() and not self._ended.done()

    async def open(self) -> None:
        try:
            tls = await asyncio.to_thread(_tls, os.environ.get("SSL_CERT_FILE"))
        except OSError as error:
            raise RealtimeError("unreachable", f"SSL_CERT_FILE cannot be read: {error}") from error
        self._session = session = self._start(tls)
        self._closers.push_async_callback(session.aclose)
        session.on("error", self._on_error)
        session.on("metrics_collected", self._on_metrics)
        session.on("generation_created", self._on_generation)
        tools = [llm.function_tool(_never_run, raw_schema=schema) for schema in self.setup.tools]
        await session.update_instructions(self.setup.instructions)
        await session.update_tools([tool for tool in tools if self._accepts(tool)])
        await self._unless_ended(self._is_ready.wait(), RealtimeError("unreachable", "no answer"))
        self.report("connected", session.realtime_model.model)

    async def ask(self, items: Sequence[llm.ChatItem], sound: Samples | None, *, must_call: bool) -> None:
        self._inbox, self.said = Inbox(), None
        await self._add(items)
        if sound is not None:
            pcm = (np.clip(np.pad(sound, (0, _TRAILING_SILENCE)), -1, 1) * 32767).astype(np.int16)
            self._send_sound(rtc.AudioFrame(pcm.tobytes(), HEARD_RATE, 1, len(pcm)))
        self._insist_on_a_call(must_call)
        self._prompt()

    async def tell(self, results: Sequence[llm.FunctionCallOutput]) -> None:
        self._inbox, self.said = Inbox(), None
        await self._add(results)
        if not self._session.capabilities.auto_tool_reply_generation:
            self._insist_on_a_call(False)
            self._prompt()

    async def answer(self, on_piece: Callable[[Voiced], None]) -> Calls:
        """Passes on what it says, and then gives the tools that it wants run. Raises RealtimeError."""
        while True:
            try:
                async with asyncio.timeout(ANSWER_S):
                    part = await self._inbox.get()
            except TimeoutError:
                raise RealtimeError("timeout") from None
            if isinstance(part, RealtimeError):
                raise part
            if isinstance(part, list):
                if part:  # Interrupted from here on, it would be left waiting for results.
                    self.said = None
                return part
            on_piece(part)

    def report(self, name: str, detail: str = "") -> None:
        self._report(name, redact(detail, self._settings.secrets))

    def end(self, last_error: RealtimeError) -> None:
        if not self._ended.done():
            self.report(last_error.kind, last_error.detail)
            self.close(last_error)

    def close(self, why: RealtimeError | None = None) -> None:
        """It finishes in the background, so that a dead socket keeps nobody waiting."""
        if not self._ended.done():
            self._ended.set_result(why or RealtimeError("dropped"))
            self._inbox.put_nowait(self._ended.result())
            self._closing = asyncio.create_task(self._release())

    @property
    def is_released(self) -> bool:
        return self._closing is not None and self._closing.done()

    async def aclose(self) -> None:
        self.close()
        assert self._closing
        await asyncio.wait([self._closing])

    async def _release(self) -> None:
        for task in self._tasks:
            task.cancel()
        with suppress(Exception):  # A session raises again the error that ended it.
            async with asyncio.timeout(CLOSE_S):
                await self._closers.aclose()

    async def _add(self, items: Sequence[llm.ChatItem]) -> None:
        if self._ended.done():
            raise self._ended.result()
        if items:
            context = llm.ChatContext([*self._session.chat_ctx.items, *items])
            await self._unless_ended(self._session.update_chat_ctx(context), RealtimeError("timeout"))

    async def _unless_ended(self, work: Awaitable[object], too_late: RealtimeError) -> None:
        task = asyncio.ensure_future(work)
        either: list[asyncio.Future[Any]] = [task, self._ended]
        try:
            await asyncio.wait(either, timeout=CONNECT_S, return_when=asyncio.FIRST_COMPLETED)
            has_failed = not task.done() or task.exception()
        finally:
            task.cancel()
        if self._ended.done():
            raise self._ended.result()
        if has_failed:
            raise too_late

    def _prompt(self) -> None:
        def on_done(asked: asyncio.Future[llm.GenerationCreatedEvent]) -> None:
            error = None if asked.cancelled() else asked.exception()
            # The plugins' deadlines are not ours: one runs out whenever an answer lacks its request's id.
            if error and "timed out" not in str(error):
                self.end(trouble_of(error, was_open=True))

        self._session.generate_reply().add_done_callback(on_done)

    async def _pass_on(self, message: llm.MessageGeneration, inbox: Inbox) -> Said:
        said = self.said = Said(message.message_id)

        async def words() -> None:
            async for text in message.text_stream:
                said.text += text
                inbox.put_nowait(Voiced(text=str(text)))

        async def sound() -> None:
            async for frame in message.audio_stream:
                said.size += 2 * frame.samples_per_channel
                inbox.put_nowait(Voiced(pcm=frame.data.tobytes()))

        await asyncio.gather(words(), sound())
        return said

    def _on_generation(self, generation: llm.GenerationCreatedEvent) -> None:
        self._spawn(self._read(generation, self._inbox))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _on_error(self, event: llm.RealtimeModelError) -> None:
        # A setup that is refused, as for a wrong voice, would leave the service detecting turns itself.
        if event.recoverable and self._is_ready.is_set():
            self.report("error", wording(event.error))
        else:
            last_error = trouble_of(event.error, was_open=self._is_ready.is_set())
            self.end(RealtimeError(last_error.kind, redact(last_error.detail, self._settings.secrets)))

    def _on_metrics(self, metrics: object) -> None:
        if isinstance(metrics, RealtimeModelMetrics) and metrics.total_tokens:
            self.report("usage", f"{metrics.input_tokens} tokens in, {metrics.output_tokens} out")


@cache
def _tls(authorities: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authorities)


async def _never_run(raw_arguments: dict[str, object]) -> None:
    """The framework wants a function for each tool. Calls go to the toolbox instead."""
