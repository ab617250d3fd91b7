"""Shares the speech models between rooms: what somebody is waiting for goes first.

Each engine has as many lanes as fill the cores, and a spare one. Work is of three kinds:

- awaited: a finished request, or sound that is needed now. It takes any lane, once it has let another
  room's awaited work finish, or a moment has passed.
- due later: a later clause, or background talk. For half of the time that it has it gives way, and may
  be told to stop for another room. It always leaves a lane for awaited work.
- a guess, such as a partial reading. It never waits, and is told to stop when its lane, or every
  core, is needed.
"""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

from agent.strain import Strain
from roomtone.cores import usable_cores

Result = TypeVar("Result")

# Without it, one room's slow reading or long clause would keep all the others waiting.
SPARE_LANES = 1
# Room for an announcement in every room at once. The last of a longer queue would be no use.
MOST_WAITING_PER_LANE = 32
# A request's first clause follows its words this soon. Another room's guess would be in the way by then.
KEPT_S = 0.25
# Side by side, two pieces of work take as long as in turn, and then both are late. Most end within this.
TURN_S = 0.15
_LOOK_AGAIN_S = 0.05


class Busy(Exception):
    """The queue is full."""

    remedy = "Ask again in a moment. If it keeps happening, add a worker or lower ROOMTONE_MAX_ROOMS."


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    due_at: float
    is_awaited: bool
    gives_way: bool
    is_guess: bool = False
    stop: Callable[[], None] | None = None  # until it has been called
    room: int = field(default_factory=threading.get_ident)  # Each has a thread of its own.
    future: Future[Any] = field(default_factory=Future)

    def tell_to_stop(self) -> None:
        stop, self.stop = self.stop, None
        if stop:
            stop()


class Cores:
    """What the engines have in common. Used from any thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.lock = threading.RLock()
        self.engines: WeakSet[Lanes] = WeakSet()
        self.usable_share = 1.0
        self._strain = Strain()
        self._kept_until: dict[int, float] = {}  # by room

    def depths(self) -> dict[str, int]:
        """How many pieces of work wait for each engine."""
        depths = Counter[str]()
        with self.lock:
            for lanes in self.engines:
                depths[lanes.name] += lanes.depth
        return dict(depths)

    @property
    def is_strained(self) -> bool:
        """Speculation is left out."""
        return self._strain_now().is_strained

    @property
    def is_overloaded(self) -> bool:
        """That has not been enough, and new rooms should go elsewhere."""
        return self._strain_now().is_overloaded

    @property
    def are_taken(self) -> bool:
        """By awaited work, of all engines together."""
        return self.are_taken_from(None)

    def are_taken_from(self, room: int | None) -> bool:
        """By the awaited work of the other rooms."""
        with self.lock:
            return sum(lanes.awaited_share(apart_from=room) for lanes in self.engines) >= 1

    def leave_to_the_models(self, share: float) -> None:
        """Of the cores, and so of each engine's lanes. Work that is under way goes on."""
        with self.lock:
            self.usable_share = share
            self.share_out()

    def keep_for(self, room: int, seconds: float) -> None:
        now = self.clock()
        others = {other: until for other, until in self._kept_until.items() if until > now}
        self._kept_until = others | {room: now + seconds}

    def are_kept_from(self, room: int) -> bool:
        return any(other != room and self.clock() < until for other, until in self._kept_until.items())

    def share_out(self) -> None:
        with self.lock:
            waiting = [(job, lanes) for lanes in self.engines for job in lanes.waiting]
            # What gives way must not start just before the work that it would then be stopped for.
            waiting.sort(key=lambda each: (each[0].gives_way and not each[0].is_awaited, each[0].due_at))
            for job, lanes in waiting:
                lanes.start_if_it_may(job)
            if self.are_taken:
                for lanes in self.engines:
                    lanes.stop_what_gives_way()
            self._strain_now()

    def _strain_now(self) -> Strain:
        with self.lock:
            now = self.clock()
            self._strain.note(any(lanes.holds_a_room_up(now) for lanes in self.engines), now)
        return self._strain


CORES = Cores()


class Lanes:
    def __init__(self, name: str, width: int, cores: Cores = CORES, *, kept_s: float = KEPT_S) -> None:
        """`width` pieces of its work fill the cores. A room's next awaited work follows within `kept_s`."""
        self.name = name
        self._full_width = width
        self._kept_s = kept_s
        self._cores = cores
        self._threads = ThreadPoolExecutor(max(width, usable_cores()) + SPARE_LANES, name)
        self.waiting: list[_Job] = []
        self._running: list[_Job] = []
        with cores.lock:
            cores.engines.add(self)

    def resize(self, width: int) -> None:
        """To at most one for each core."""
        with self._cores.lock:
            self._full_width = width
            self._cores.share_out()

    async def run(
        self, work: Callable[[], Result], *, due_in_s: float = 0.0, stop: Callable[[], None] | None = None
    ) -> Result:
        """Raises Busy. Cancelling drops work that has not begun. `stop` is called from any thread."""
        is_awaited = due_in_s <= 0
        due_at = self._cores.clock() + max(due_in_s, 0)
        job = _Job(work, due_at, is_awaited, gives_way=True, stop=None if is_awaited else stop)
        self._add(job)
        timer = asyncio.get_running_loop().call_later(
            TURN_S if is_awaited else due_in_s / 2, self._insist, job
        )
        outcome = asyncio.wrap_future(job.future)
        try:
            # Nothing else marks the end of the time for which the cores were kept.
            while not is_awaited and job in self.waiting:
                await asyncio.wait([outcome], timeout=_LOOK_AGAIN_S)
                with self._cores.lock:
                    if self._may_start(job):
                        self._cores.share_out()
            result: Result = await outcome
            return result
        finally:
            timer.cancel()
            outcome.cancel()
            self._withdraw(job)

    async def guess(self, work: Callable[[], Result], stop: threading.Event) -> Result | None:
        """None if there is no time for it. `stop` is set if awaited work needs its lane."""
        with self._cores.lock:
            if not self.has_time:
                return None
            job = _Job(
                work, self._cores.clock(), is_awaited=False, gives_way=True, is_guess=True, stop=stop.set
            )
            self._start(job)
        result: Result = await asyncio.wrap_future(job.future)
        return result

    @property
    def has_time(self) -> bool:
        """For a guess."""
        with self._cores.lock:
            is_wanted = self.waiting or self._cores.are_kept_from(threading.get_ident())
            return self._is_free and not is_wanted and not self._cores.is_strained

    @property
    def depth(self) -> int:
        return len(self.waiting)

    def awaited_share(self, apart_from: int | None) -> float:
        return sum(job.is_awaited and job.room != apart_from for job in self._running) / self._width

    def holds_a_room_up(self, now: float) -> bool:
        """A room that only waits for itself, as one with many microphones may, says nothing of the box."""
        late = {job.room for job in self.waiting if job.due_at <= now and not self._waits_its_turn(job)}
        return bool(late) and len(late | {job.room for job in self._running}) > 1

    def start_if_it_may(self, job: _Job) -> None:
        if self._may_start(job):
            self.waiting.remove(job)
            self._start(job)

    def stop_what_gives_way(self) -> None:
        for job in self._running:
            if job.is_guess or (job.gives_way and self._cores.are_taken_from(job.room)):
                job.tell_to_stop()

    @property
    def _width(self) -> int:
        return max(1, round(self._full_width * self._cores.usable_share))

    @property
    def _is_free(self) -> bool:
        return len(self._running) < self._width and not self._cores.are_taken

    @property
    def _has_a_lane(self) -> bool:
        return len(self._running) < self._width + SPARE_LANES

    def _may_start(self, job: _Job) -> bool:
        if job.is_awaited:
            return self._has_a_lane and not self._waits_its_turn(job)
        if job.gives_way:
            return self._is_free and not self._cores.are_kept_from(job.room)
        return self._has_a_lane and sum(not other.is_awaited for other in self._running) < self._width

    def _waits_its_turn(self, job: _Job) -> bool:
        """A lane is free for it."""
        return job.is_awaited and job.gives_way and self._has_a_lane and self._cores.are_taken_from(job.room)

    def _add(self, job: _Job) -> None:
        with self._cores.lock:
            # Counted by kind, so that no amount of background talk keeps a request out.
            ahead = sum(other.is_awaited == job.is_awaited for other in self.waiting)
            if ahead >= MOST_WAITING_PER_LANE * self._full_width:
                raise Busy(f"{ahead} pieces of work are already waiting for it")
            guess = next((other for other in self._running if other.is_guess and other.stop), None)
            if guess and job.is_awaited and len(self._running) >= self._width:
                guess.tell_to_stop()
            self.waiting.append(job)
            self._cores.share_out()

    def _insist(self, job: _Job) -> None:
        job.gives_way = False
        self._cores.share_out()

    def _withdraw(self, job: _Job) -> None:
        with self._cores.lock:
            if job in self.waiting:
                self.waiting.remove(job)
                self._cores.share_out()

    def _start(self, job: _Job) -> None:
        if job.future.set_running_or_notify_cancel():
            self._running.append(job)
            self._threads.submit(self._do, job)

    def _do(self, job: _Job) -> None:
        try:
            result = job.work()
        except Exception as error:
            self._leave(job)
            job.future.set_exception(error)
        else:
            self._leave(job)
            job.future.set_result(result)

    def _leave(self, job: _Job) -> None:
        """Before its room hears of it, whose next guess would otherwise find the lane taken."""
        with self._cores.lock:
            if job.is_awaited and self._cores.are_taken:
                self._cores.keep_for(job.room, self._kept_s)
            self._running.remove(job)
            self._cores.share_out()
