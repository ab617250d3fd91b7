"""Shares the speech models between rooms: each has a priority queue, and what is due first goes first.

An engine has as many slots as fill the cores, and a spare one. Work is of three kinds:

- urgent: a finished request, or sound that is needed now. It takes any slot.
- due later: a later clause, or background talk. It always leaves a slot for urgent work.
- speculative, such as an interim result. It never waits, and is told to stop for urgent work.
"""

import asyncio
import bisect
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

from agent.runtime.clock import now
from agent.runtime.load import Load

Result = TypeVar("Result")

# Without it, one room's slow reading or long clause would keep all the others waiting.
SPARE_SLOTS = 1
# Room for an announcement in every room at once. The last of a longer queue would be no use.
MOST_WAITING_PER_SLOT = 32


class Busy(Exception):
    """The queue is full."""

    remedy = "Ask again in a moment. If it keeps happening, add a worker or lower ROOMTONE_MAX_ROOMS."


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    due_at: float
    is_urgent: bool
    stop: threading.Event | None = None  # if it is speculative
    room: int = field(default_factory=threading.get_ident)  # Each has a thread of its own.
    future: Future[Any] = field(default_factory=Future)


class Scheduler:
    """What the engines' queues have in common. Used from any thread."""

    def __init__(self, clock: Callable[[], float] = now) -> None:
        self.clock = clock
        self.lock = threading.RLock()
        self.queues: WeakSet[InferenceQueue] = WeakSet()
        self._load = Load()

    def depths(self) -> dict[str, int]:
        """How many pieces of work wait for each engine."""
        depths = Counter[str]()
        with self.lock:
            for queue in self.queues:
                depths[queue.name] += len(queue.waiting)
        return dict(depths)

    @property
    def is_idle(self) -> bool:
        """No work waits or runs, and every caller has had its result."""
        with self.lock:
            return not any(queue.callers or queue.running for queue in self.queues)

    @property
    def is_full(self) -> bool:
        """Urgent work, of all engines together, takes every core."""
        with self.lock:
            return sum(job.is_urgent / queue.slots for queue in self.queues for job in queue.running) >= 1

    @property
    def is_strained(self) -> bool:
        """Speculation is left out."""
        return self.note_load().is_strained

    @property
    def is_overloaded(self) -> bool:
        """That has not been enough, and new rooms should go elsewhere."""
        return self.note_load().is_overloaded

    def note_load(self) -> Load:
        with self.lock:
            at = self.clock()
            self._load.note(any(queue.holds_a_room_up(at) for queue in self.queues), at)
        return self._load


SCHEDULER = Scheduler()


class InferenceQueue:
    def __init__(self, name: str, slots: int, scheduler: Scheduler = SCHEDULER) -> None:
        """`slots` pieces of its work fill the cores."""
        self.name = name
        self.slots = slots
        self.waiting: list[_Job] = []  # in the order that they are due
        self.running: list[_Job] = []
        self.callers = 0
        self._scheduler = scheduler
        self._threads = ThreadPoolExecutor(slots + SPARE_SLOTS, name)
        with scheduler.lock:
            scheduler.queues.add(self)

    async def run(self, work: Callable[[], Result], *, due_in_s: float = 0.0) -> Result:
        """Raises Busy. Cancelling drops work that has not begun."""
        job = _Job(work, self._scheduler.clock() + max(due_in_s, 0), is_urgent=due_in_s <= 0)
        with self._scheduler.lock:
            # Counted by kind, so that no amount of background talk keeps a request out.
            ahead = sum(other.is_urgent == job.is_urgent for other in self.waiting)
            if ahead >= MOST_WAITING_PER_SLOT * self.slots:
                raise Busy(f"{ahead} pieces of work are already waiting for it")
            if job.is_urgent and len(self.running) >= self.slots:
                self.stop_speculating()
            self._submit(job)
        result: Result = await self._result(job)
        return result

    async def speculate(self, work: Callable[[], Result], stop: threading.Event) -> Result | None:
        """None if there is no time for it. `stop` is set if urgent work needs its place."""
        job = _Job(work, self._scheduler.clock(), is_urgent=False, stop=stop)
        with self._scheduler.lock:
            if not self.has_time:
                return None
            self._submit(job)
        result: Result = await self._result(job)
        return result

    @property
    def has_time(self) -> bool:
        """For speculative work."""
        with self._scheduler.lock:
            is_free = len(self.running) < self.slots and not self.waiting
            return is_free and not self._scheduler.is_full and not self._scheduler.is_strained

    def stop_speculating(self) -> None:
        for job in self.running:
            if job.stop:
                job.stop.set()

    def holds_a_room_up(self, at: float) -> bool:
        """A room that only waits for itself, as one with many microphones may, says nothing of the box."""
        late = {job.room for job in self.waiting if job.due_at <= at}
        return bool(late) and len(late | {job.room for job in self.running}) > 1

    def _submit(self, job: _Job) -> None:
        self.callers += 1
        bisect.insort(self.waiting, job, key=lambda each: each.due_at)
        self._dispatch()

    async def _result(self, job: _Job) -> Any:
        try:
            return await asyncio.wrap_future(job.future)
        finally:
            with self._scheduler.lock:
                self.callers -= 1
                if job in self.waiting:
                    self.waiting.remove(job)
                    self._dispatch()

    def _dispatch(self) -> None:
        for job in list(self.waiting):
            if self._may_start(job):
                self.waiting.remove(job)
                if job.future.set_running_or_notify_cancel():
                    self.running.append(job)
                    self._threads.submit(self._do, job)
        if self._scheduler.is_full:
            for queue in self._scheduler.queues:
                queue.stop_speculating()
        self._scheduler.note_load()

    def _may_start(self, job: _Job) -> bool:
        if job.due_at > self._scheduler.clock():
            return len(self.running) < self.slots
        # Work that has fallen due goes beside urgent work, or a stream of that would starve it.
        leaves_a_slot = job.is_urgent or sum(not other.is_urgent for other in self.running) < self.slots
        return leaves_a_slot and len(self.running) < self.slots + SPARE_SLOTS

    def _do(self, job: _Job) -> None:
        try:
            result = job.work()
        except Exception as error:
            self._free_slot(job)
            job.future.set_exception(error)
        else:
            self._free_slot(job)
            job.future.set_result(result)

    def _free_slot(self, job: _Job) -> None:
        """Before its room has the result, whose next speculation would otherwise find the slot taken."""
        with self._scheduler.lock:
            self.running.remove(job)
            self._dispatch()
