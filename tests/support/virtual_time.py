"""An event loop whose clock jumps to the next timer, so waiting is free and a busy machine changes nothing.

Work that is given to a thread pool is done on the loop instead, and always takes `WORK_S`. Sockets are real,
so both of their ends must be on this loop. A bare thread is not waited for.
"""

import asyncio
import selectors
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from unittest.mock import patch

# About what a small model needs for a few words. At zero, nothing could happen while it works.
WORK_S = 0.08


class _JumpingSelector(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout: float | None = None) -> list:
        if timeout is None:
            return super().select()
        if not (ready := super().select(0)):
            self.now += timeout
        return ready


class _VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._jumping = _JumpingSelector()
        super().__init__(self._jumping)

    def time(self) -> float:
        return self._jumping.now


def run_in_virtual_time(main: Coroutine) -> Any:
    real_submit, thread = ThreadPoolExecutor.submit, threading.current_thread()
    unfinished: dict[Future, Callable[[], Any]] = {}

    def submit(pool: ThreadPoolExecutor, work: Callable, /, *args: Any, **kwargs: Any) -> Future:
        if threading.current_thread() is not thread:
            return real_submit(pool, work, *args, **kwargs)
        future: Future = Future()
        unfinished[future] = lambda: work(*args, **kwargs)
        runner.get_loop().call_later(WORK_S, finish, future)
        return future

    def finish(future: Future) -> None:
        work = unfinished.pop(future, None)
        if work and future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    with (
        patch.object(ThreadPoolExecutor, "submit", submit),
        asyncio.Runner(loop_factory=_VirtualLoop) as runner,
    ):
        try:
            return runner.run(main)
        finally:
            while unfinished:  # It would hold its place at a model that the next test shares.
                finish(next(iter(unfinished)))
