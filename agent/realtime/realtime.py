"""A room's use of speech-to-speech services: at most one connection, and only while people talk to it."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from agent.audio.samples import Samples
from agent.lang.model_phrases import phrases_in
from agent.llm.client import WaitPhrase
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Prompt
from agent.realtime.briefing import setup_for
from agent.realtime.catching_up import CatchUp, catch_up
from agent.realtime.connection import Connection, Setup
from agent.realtime.exchange import Exchange, Results
from agent.realtime.pacing import BYTES_PER_S
from agent.realtime.trouble import RealtimeError, failure_of, unusable
from agent.realtime.voiced import Voiced
from agent.tools.tool import TurnContext
from agent.tools.toolbox import Toolbox
from roomtone import backends
from roomtone.events import Provider
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# After a reply has been played. Shorter, and a follow-up waits for a new connection; longer costs money.
IDLE_S = 20.0
# While a service rests, its fallback answers without the wait for it to fail again.
REST_S = 60.0
HOLDING_AFTER_S = 3.5
MOST_CONNECTIONS = 3  # for one request

Part = Voiced | str | WaitPhrase | SpokenFault


def is_realtime(backend_id: str | None) -> bool:
    row = backends.find("backend", backend_id)
    return bool(row and row.implementation and row.implementation.startswith(f"{__package__}."))


def import_plugins(settings: Settings) -> None:
    """LiveKit's plugins insist on the main thread. Each takes seconds, so one with no key is left out."""
    for row in backends.rows("backend"):
        if is_realtime(row.id) and not backends.why_not(row, settings):
            row.load()


class Realtime:
    def __init__(self, settings: Settings, toolbox: Toolbox) -> None:
        self._settings = settings
        self._toolbox = toolbox
        self._connections: list[Connection] = []  # all but the last are closing
        self._work: asyncio.Task[None] | None = None
        self._context: TurnContext | None = None  # of the latest turn
        self._results: Results = {}  # of its tools
        self._idle: asyncio.TimerHandle | None = None
        self._rests_until: dict[str, float] = {}

    def is_resting(self, backend_id: str) -> bool:
        return time.monotonic() < self._rests_until.get(backend_id, 0)

    async def reply(
        self, backend_id: str, prompt: Prompt, sound: Samples | None, context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        """Plain text is for the local voice. A Failure "broke_off" means that no other back end may try."""
        await context.go_ahead()
        await self._stop_work()
        if self._toolbox.settles(context):
            async with aclosing(self._toolbox.reply(prompt, context)) as settling:
                async for settled in settling:
                    yield settled
            return
        if too_late := await self._toolbox.settle(context):
            yield too_late
            return
        row = backends.find("backend", backend_id)
        assert row, backend_id
        if problem := backends.why_not(row, self._settings):
            yield unusable(row, problem, prompt.language)
            return

        if self._idle:
            self._idle.cancel()
        parts: asyncio.Queue[Part | None] = asyncio.Queue()
        holding = WaitPhrase(phrases_in(prompt.language).holding)
        wait = asyncio.get_running_loop().call_later(HOLDING_AFTER_S, parts.put_nowait, holding)
        work = self._work = asyncio.create_task(self._answer(row, prompt, sound, context, parts.put_nowait))
        work.add_done_callback(lambda _: parts.put_nowait(None))
        size = 0
        try:
            while (part := await parts.get()) is not None:
                wait.cancel()
                size += len(part.pcm) if isinstance(part, Voiced) else 0
                yield part
            if not work.cancelled():
                work.result()
        finally:
            wait.cancel()
            work.cancel()
            if work is self._work:
                self._idle = asyncio.get_running_loop().call_later(IDLE_S + size / BYTES_PER_S, self._hang_up)

    async def aclose(self) -> None:
        await self._stop_work()
        if self._idle:
            self._idle.cancel()
        await asyncio.gather(*(connection.aclose() for connection in self._connections))

    async def _stop_work(self) -> None:
        work = self._work
        if work and not work.done():
            work.cancel()
            await asyncio.wait([work])

    async def _answer(
        self,
        row: backends.Row,
        prompt: Prompt,
        sound: Samples | None,
        context: TurnContext,
        say: Callable[[Part], None],
    ) -> None:
        earlier = self._results if self._context and self._context.turn_id == context.turn_id else {}
        self._context = context
        only_voice = self._settings.realtime_role == "voice"
        setup = setup_for(prompt, self._toolbox.tools, context.settings.rate, only_voice=only_voice)
        exchange = Exchange(
            prompt, sound, context, self._toolbox, say, only_voice=only_voice, earlier=earlier
        )
        self._results = exchange.results
        last_error = RealtimeError("empty")
        for _ in range(MOST_CONNECTIONS):
            connection, news = self._connection_for(row, setup, prompt)
            was_open = connection.is_open
            try:
                if not was_open:
                    await connection.open()
                if await exchange.run(connection, news):
                    self._rests_until.pop(row.id, None)
                    return
                connection.close()
            except asyncio.CancelledError:
                exchange.remember(connection)
                connection.interrupt()
                raise
            except RealtimeError as error:
                connection.end(last_error := error)
                # A socket that has been left alone can be dead without our knowing.
                if last_error.kind != "dropped" and not (last_error.kind == "timeout" and was_open):
                    break
            except BaseException:
                connection.close()
                raise
        self._give_up(failure_of(last_error, row, prompt.language), row, exchange, say)

    def _give_up(
        self, failure: SpokenFault, row: backends.Row, exchange: Exchange, say: Callable[[Part], None]
    ) -> None:
        log.warning("%s %s", failure.message, failure.remedy)
        self._rests_until[row.id] = time.monotonic() + REST_S
        if not exchange.has_sounded and exchange.sayable_results:
            say(exchange.sayable_results)
        say(replace(failure, code="broke_off") if exchange.has_sounded or exchange.results else failure)

    def _connection_for(self, row: backends.Row, setup: Setup, prompt: Prompt) -> tuple[Connection, CatchUp]:
        past = prompt.history[:-1]
        self._connections = [each for each in self._connections if not each.is_released]
        if self._connections:
            last = self._connections[-1]
            fits = last.is_open and (last.row, last.setup) == (row, setup)
            news = catch_up(last.known, past) if fits else None
            if news and (news.heard is None or last.cut(news.heard)):
                return last, news
            last.close()

        def report(name: str, detail: str) -> None:
            assert self._context
            turn_id = self._context.turn_id if self._work and not self._work.done() else None
            self._context.record(Provider(turn_id=turn_id, backend=row.id, name=name, detail=detail))

        self._connections.append(row.load()(row, self._settings, setup, report))
        return self._connections[-1], CatchUp(past)

    def _hang_up(self) -> None:
        if self._connections and self._connections[-1].is_open:
            self._connections[-1].report("closed", "idle")
            self._connections[-1].close()
