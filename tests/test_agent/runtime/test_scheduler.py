import asyncio
import threading
import time

import pytest

from agent.runtime import scheduler as lanes_module
from agent.runtime.scheduler import Busy, InferenceQueue, Scheduler
from tests.support.waiting import until

# So far off that no test's clock gets there.
FAR_S = 1000.0
SOON_S = 0.5


class Work:
    """Blocks until it is let go."""

    def __init__(self):
        self.begun, self.let_go = threading.Event(), threading.Event()

    def __call__(self):
        self.begun.set()
        return self.let_go.wait(30)


class Box:
    def __init__(self):
        self.now = 0.0
        self.scheduler = Scheduler(lambda: self.now)
        self.stt, self.voice = (
            InferenceQueue("stt", 1, self.scheduler),
            InferenceQueue("voice", 1, self.scheduler),
        )
        self.tasks = {}

    async def ask(self, queue, due_in_s=0.0):
        work = Work()
        self.tasks[work] = asyncio.create_task(queue.run(work, due_in_s=due_in_s))
        await asyncio.sleep(0)
        await asyncio.sleep(0.001)
        return work

    async def ask_from_another_room(self, queue, due_in_s=0.0):
        work, depth = Work(), len(queue.waiting)
        asking = queue.run(work, due_in_s=due_in_s)
        self.tasks[work] = asyncio.create_task(asyncio.to_thread(asyncio.run, asking))
        await until(lambda: len(queue.waiting) > depth or work.begun.is_set(), "the other room to ask")
        return work

    async def finish(self, *works):
        for work in works:
            work.let_go.set()
        await asyncio.wait([self.tasks[work] for work in works])


async def begins(work):
    await until(work.begun.is_set, "the work to begin", every_s=0.002)


@pytest.fixture
async def box():
    box = Box()
    yield box
    if box.tasks:
        await box.finish(*box.tasks)


@pytest.mark.parametrize("due_in_s", [0, FAR_S])
async def test_urgent_work_does_not_wait_for_long_work_that_has_begun(box, due_in_s):
    long_one = await box.ask(box.stt, due_in_s)
    await begins(long_one)

    assert await box.stt.run(lambda: "request") == "request"
    assert not box.tasks[long_one].done()


async def test_work_that_is_due_later_never_takes_the_last_slot(box):
    await box.ask(box.stt, SOON_S)
    await box.ask(box.stt, SOON_S)
    box.now += 2 * SOON_S

    assert await box.stt.run(lambda: "request") == "request"
    assert box.scheduler.depths() == {"stt": 1, "voice": 0}


async def test_waiting_work_begins_in_the_order_that_it_is_due(box):
    busy = [await box.ask(box.voice), await box.ask(box.voice)]
    last, later, first = [await box.ask(box.voice, due_in_s) for due_in_s in (2 * FAR_S, FAR_S, 0)]

    await box.finish(*busy)
    await begins(first)
    assert len(box.voice.waiting) == 2
    await box.finish(first)
    await begins(later)
    assert not last.begun.is_set()


async def test_a_later_clause_does_not_wait_for_another_engine(box):
    await box.ask(box.stt)
    await begins(await box.ask(box.voice, FAR_S))


async def test_speculation_is_told_to_stop_for_a_first_clause(box):
    stop, work = threading.Event(), Work()
    box.tasks[work] = asyncio.create_task(box.stt.speculate(work, stop))
    await begins(work)
    assert not stop.is_set()

    await box.ask(box.voice)
    assert stop.is_set()


async def test_urgent_work_goes_beside_another_rooms_and_that_is_no_strain(box):
    long_one = await box.ask(box.stt)
    await begins(await box.ask_from_another_room(box.stt))
    box.now += 60
    assert not box.tasks[long_one].done() and not box.scheduler.is_strained


async def test_it_is_idle_only_when_the_caller_has_its_result(box):
    assert box.scheduler.is_idle
    work = await box.ask(box.stt)
    work.let_go.set()
    while box.stt.running:  # The loop is held, so the result cannot arrive.
        time.sleep(0.001)
    assert not box.scheduler.is_idle

    await box.finish(work)
    assert box.scheduler.is_idle


async def test_it_is_not_idle_while_cancelled_work_still_runs(box):
    work = await box.ask(box.stt)
    box.tasks[work].cancel()
    await asyncio.wait([box.tasks[work]])
    assert not box.scheduler.is_idle

    work.let_go.set()
    await until(lambda: box.scheduler.is_idle, "the work to end")


async def test_a_clause_that_is_nearly_due_goes_before_newer_first_clauses(box):
    busy, _ = await box.ask(box.voice), await box.ask(box.voice)
    clause = await box.ask(box.voice, SOON_S)
    box.now += 1
    newer = await box.ask(box.voice)

    await box.finish(busy)
    await begins(clause)
    assert not newer.begun.is_set()


async def test_speculation_is_not_made_while_its_engine_is_busy_or_any_is_urgent(box):
    for queue, due_in_s in (box.stt, FAR_S), (box.voice, 0):
        work = await box.ask(queue, due_in_s)
        assert await box.stt.speculate(lambda: "words", threading.Event()) is None
        await box.finish(work)

    await box.ask(box.voice, FAR_S)
    assert await box.stt.speculate(lambda: "words", threading.Event()) == "words"


@pytest.mark.parametrize(
    ("width", "due_in_s", "is_stopped"), [(1, 0, True), (1, FAR_S, False), (2, 0, False)]
)
async def test_speculation_is_stopped_only_when_a_request_needs_its_slot(box, width, due_in_s, is_stopped):
    queue, guess, stop = InferenceQueue("stt", width, box.scheduler), Work(), threading.Event()
    box.tasks[guess] = asyncio.create_task(queue.speculate(guess, stop))
    await begins(guess)

    await box.ask(queue, due_in_s)

    assert stop.is_set() == is_stopped


async def test_a_wide_engine_uses_all_its_slots(box):
    queue = InferenceQueue("wide", 4, box.scheduler)
    works = [await box.ask(queue, due_in_s) for due_in_s in (0, FAR_S, FAR_S, FAR_S, 0, 0)]

    for work in works[:5]:
        await begins(work)
    assert len(queue.waiting) == 1


async def test_cancelled_work_that_has_not_begun_leaves_the_queue_and_never_runs(box):
    busy = await box.ask(box.voice)
    stale = await box.ask(box.voice, FAR_S)

    box.tasks[stale].cancel()
    await asyncio.wait([box.tasks[stale]])
    assert len(box.voice.waiting) == 0
    await box.finish(busy)
    await box.voice.run(lambda: None, due_in_s=FAR_S)

    assert not stale.begun.is_set()


async def test_work_that_fails_frees_its_slot(box):
    with pytest.raises(ZeroDivisionError):
        await box.stt.run(lambda: 1 / 0)
    assert box.stt.has_time


async def test_a_full_queue_refuses_more_but_background_talk_keeps_no_request_out(box, monkeypatch):
    monkeypatch.setattr(lanes_module, "MOST_WAITING_PER_SLOT", 2)
    for due_in_s in 0, 0, FAR_S, FAR_S:
        await box.ask(box.stt, due_in_s)
    with pytest.raises(Busy):
        await box.stt.run(lambda: None, due_in_s=FAR_S)

    await box.ask(box.stt)
    await box.ask(box.stt)
    with pytest.raises(Busy, match="2 pieces of work"):
        await box.stt.run(lambda: None)
    assert len(box.stt.waiting) == 4


async def test_one_room_that_waits_for_itself_is_no_overload(box):
    for _ in range(5):
        await box.ask(box.stt)
    box.now += 60

    assert len(box.stt.waiting) == 3
    assert not box.scheduler.is_strained and not box.scheduler.is_overloaded


async def test_rooms_that_hold_each_other_up_lose_speculation_first_and_get_it_back_last(box):
    def after(seconds):
        box.now += seconds
        return box.scheduler.is_strained, box.scheduler.is_overloaded

    works = [
        await box.ask(box.stt),
        await box.ask(box.stt),
        await box.ask_from_another_room(box.stt),
    ]
    assert after(2) == (False, False)
    assert after(2) == (True, False)
    assert after(4) == (True, True)

    await box.finish(*works)
    assert after(5) == (True, True)
    assert after(8) == (True, False)
    assert await box.stt.speculate(lambda: "words", threading.Event()) is None
    assert after(8) == (False, False)
    assert await box.stt.speculate(lambda: "words", threading.Event()) == "words"
