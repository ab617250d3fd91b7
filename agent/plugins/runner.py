"""Runs a plug-in's code away from the rooms' threads, where blocking would stop the sound."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """An error is a value here, since a future treats SystemExit and CancelledError as its own."""

    value: Any = None
    error: BaseException | None = None


class Invocation:
    def __init__(self) -> None:
        self.outcome: Future[Outcome] = Future()
        self.outcome.set_running_or_notify_cancel()  # So it is done only when the code has really ended.
        self.is_abandoned = False
        self.task: asyncio.Task[None] | None = None

    def abandon(self) -> None:
        """What awaits is cancelled. What blocks cannot be, and runs on."""
        self.is_abandoned = True
        if task := self.task:
            task.get_loop().call_soon_threadsafe(task.cancel)


class Runner:
    """One for each plug-in. Its async functions share a loop, so they can share connections between rooms.

    Its threads are daemons, not an executor's: Python would wait for those when the worker stops.
    """

    def __init__(self, name: str) -> None:
        self._name = f"plug-in {name}"
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def start(self, function: Callable[[], object]) -> Invocation:
        call = Invocation()
        threading.Thread(target=self._run, args=(function, call), name=self._name, daemon=True).start()
        return call

    def _run(self, function: Callable[[], object], call: Invocation) -> None:
        try:
            value = function()
        except BaseException as error:
            call.outcome.set_result(Outcome(error=error))
            return
        if inspect.isawaitable(value):
            asyncio.run_coroutine_threadsafe(_finish(value, call), self._own_loop())
        else:
            call.outcome.set_result(Outcome(value))

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if not self._loop:
                self._loop = asyncio.new_event_loop()
                threading.Thread(
                    target=_keep_running, args=(self._loop,), name=self._name, daemon=True
                ).start()
            return self._loop


async def _finish(work: Awaitable[object], call: Invocation) -> None:
    call.task = asyncio.current_task()
    try:
        if call.is_abandoned:  # The loop was blocked until now, and its turn is long over.
            if inspect.iscoroutine(work):
                work.close()
            raise asyncio.CancelledError
        call.outcome.set_result(Outcome(await work))
    except BaseException as error:
        call.outcome.set_result(Outcome(error=error))


def _keep_running(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        with suppress(SystemExit):  # from a task that the plug-in started itself
            loop.run_forever()
