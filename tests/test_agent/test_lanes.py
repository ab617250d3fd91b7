import asyncio
import threading

import pytest

from agent import lanes as lanes_module
from agent.lanes import Busy, Cores, Lanes
from tests.support.waiting import until

# So far off that work due then gives way for the whole of a test.
FAR_S = 1000.0
# So near that it has stopped giving way after the first sleep.
SOON_S = 1e-6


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
        self.cores = Cores(lambda: self.now)
        self.ears, self.voice = Lanes("ears", 1, self.cores), Lanes("voice", 1, self.cores)
        self.tasks = {}

    async def ask(self, lanes, due_in_s=0.0, stop=None):
        work = Work()
        self.tasks[work] = asyncio.create_task(lanes.run(work, due_in_s=due_in_s, stop=stop))
        await asyncio.sleep(0)
        await asyncio.sleep(0.001)
        return work

    async def ask_from_another_room(self, lanes, due_in_s=0.0):
        work, depth = Work(), lanes.depth
        asking = lanes.run(work, due_in_s=due_in_s)
        self.tasks[work] = asyncio.create_task(asyncio.to_thread(asyncio.run, asking))
        await until(lambda: lanes.depth > depth or work.begun.is_set(), "the other room to ask")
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
    box.cores.clock = lambda: box.now + FAR_S  # The cores are no longer kept for anyone.
    if box.tasks:
        await box.finish(*box.tasks)


@pytest.mark.parametrize("due_in_s", [0, FAR_S])
async def test_awaited_work_does_not_wait_for_long_work_that_has_begun(box, due_in_s):
    long_one = await box.ask(box.ears, due_in_s)
    await begins(long_one)

    assert await box.ears.run(lambda: "request") == "request"
    assert not box.tasks[long_one].done()


async def test_work_that_is_due_later_never_takes_the_last_lane(box):
    await box.ask(box.ears, SOON_S)
    await box.ask(box.ears, SOON_S)

    assert await box.ears.run(lambda: "request") == "request"
    assert box.cores.depths() == {"ears": 1, "voice": 0}


async def test_waiting_work_begins_in_the_order_that_it_is_due(box):
    busy = [await box.ask(box.voice), await box.ask(box.voice)]
    last, later, first = [await box.ask(box.voice, due_in_s) for due_in_s in (2 * FAR_S, FAR_S, 0)]

    await box.finish(*busy)
    await begins(first)
    assert box.voice.depth == 2
    await box.finish(first)
    await begins(later)
    assert not last.begun.is_set()


async def test_a_later_clause_gives_way_to_a_request_for_another_engine(box):
    request = await box.ask(box.ears)
    clause = await box.ask(box.voice, FAR_S)
    assert box.cores.depths() == {"ears": 0, "voice": 1}

    await box.finish(request)
    await begins(clause)


async def test_a_guess_is_told_to_stop_for_a_first_clause(box):
    stop, work = threading.Event(), Work()
    box.tasks[work] = asyncio.create_task(box.ears.guess(work, stop))
    await begins(work)
    assert not stop.is_set()

    await box.ask(box.voice)
    assert stop.is_set()


async def test_no_other_room_guesses_between_a_request_and_its_first_clause(box):
    def another_room_may():
        return asyncio.to_thread(lambda: box.ears.has_time)

    await box.ears.run(lambda: "request")
    assert box.ears.has_time
    assert not await another_room_may()

    box.now += lanes_module.KEPT_S
    assert await another_room_may()


async def test_a_first_clause_ends_the_keeping_for_its_own_room_alone(box):
    def a_third_room_may():
        return not box.cores.are_kept_from(0)

    voice = Lanes("voice", 1, box.cores, kept_s=0)
    await box.ears.run(lambda: "request")
    await asyncio.to_thread(asyncio.run, voice.run(lambda: "another room's clause"))
    assert not a_third_room_may()

    await voice.run(lambda: "its clause")
    assert a_third_room_may()


async def test_no_other_room_begins_a_later_clause_between_a_request_and_its_first(box):
    await box.ears.run(lambda: "request")
    clause = await box.ask_from_another_room(box.voice, FAR_S)
    assert box.voice.depth == 1

    box.now += lanes_module.KEPT_S
    await begins(clause)


async def test_awaited_work_lets_another_rooms_finish_and_that_is_no_strain(box, monkeypatch):
    monkeypatch.setattr(lanes_module, "TURN_S", FAR_S)
    request = await box.ask(box.ears)
    clause = await box.ask_from_another_room(box.voice)
    box.now += 60
    assert box.voice.depth == 1 and not box.cores.is_strained

    await box.finish(request)
    await begins(clause)


async def test_awaited_work_waits_only_a_moment_for_another_rooms(box):
    long_one = await box.ask(box.ears)
    await begins(await box.ask_from_another_room(box.ears))
    assert not box.tasks[long_one].done()


async def test_awaited_work_does_not_wait_for_its_own_rooms(box, monkeypatch):
    monkeypatch.setattr(lanes_module, "TURN_S", FAR_S)
    await box.ask(box.ears)
    await begins(await box.ask(box.voice))


@pytest.mark.parametrize(
    ("due_in_s", "is_another_room", "stops"), [(FAR_S, True, 1), (FAR_S, False, 0), (SOON_S, True, 0)]
)
async def test_a_later_clause_with_time_is_stopped_for_another_room(box, due_in_s, is_another_room, stops):
    told = []
    await begins(await box.ask(box.voice, due_in_s, lambda: told.append("stop")))

    await begins(await (box.ask_from_another_room if is_another_room else box.ask)(box.ears))
    box.cores.share_out()

    assert len(told) == stops


async def test_waiting_work_begins_when_the_lanes_are_widened(box, monkeypatch):
    monkeypatch.setattr(lanes_module, "usable_cores", lambda: 2)
    voice = Lanes("voice", 1, box.cores)
    _, second = [await box.ask(voice, FAR_S) for _ in range(2)]
    assert voice.depth == 1

    voice.resize(2)
    await begins(second)
    assert await voice.run(lambda: "first clause") == "first clause"


@pytest.mark.parametrize(("share", "stops"), [(1, 0), (0.5, 1), (0.1, 1)])
async def test_a_later_clause_runs_beside_a_request_only_if_a_core_is_left_for_it(box, share, stops):
    ears, voice, told = Lanes("ears", 2, box.cores), Lanes("voice", 2, box.cores), []
    box.cores.leave_to_the_models(share)
    await begins(await box.ask(voice, FAR_S, lambda: told.append("stop")))

    await begins(await box.ask_from_another_room(ears))
    box.cores.share_out()

    assert len(told) == stops


async def test_waiting_work_begins_when_the_models_get_their_cores_back(box):
    voice = Lanes("voice", 2, box.cores)
    box.cores.leave_to_the_models(0.5)
    _, second = [await box.ask(voice, FAR_S) for _ in range(2)]
    assert voice.depth == 1

    box.cores.leave_to_the_models(1)
    await begins(second)


async def test_a_clause_that_is_nearly_due_goes_before_newer_first_clauses(box):
    busy, _ = await box.ask(box.voice), await box.ask(box.voice)
    clause = await box.ask(box.voice, SOON_S)
    box.now += 1
    newer = await box.ask(box.voice)

    await box.finish(busy)
    await begins(clause)
    assert not newer.begun.is_set()


async def test_a_guess_is_not_made_while_its_engine_is_busy_or_any_is_awaited(box):
    for lanes, due_in_s in (box.ears, FAR_S), (box.voice, 0):
        work = await box.ask(lanes, due_in_s)
        assert await box.ears.guess(lambda: "words", threading.Event()) is None
        await box.finish(work)

    await box.ask(box.voice, FAR_S)
    assert await box.ears.guess(lambda: "words", threading.Event()) == "words"


@pytest.mark.parametrize(
    ("width", "due_in_s", "is_stopped"), [(1, 0, True), (1, FAR_S, False), (2, 0, False)]
)
async def test_a_guess_is_stopped_only_when_a_request_needs_its_lane(box, width, due_in_s, is_stopped):
    lanes, guess, stop = Lanes("ears", width, box.cores), Work(), threading.Event()
    box.tasks[guess] = asyncio.create_task(lanes.guess(guess, stop))
    await begins(guess)

    await box.ask(lanes, due_in_s)

    assert stop.is_set() == is_stopped


async def test_a_wide_engine_uses_all_its_lanes(box):
    lanes = Lanes("wide", 4, box.cores)
    works = [await box.ask(lanes, due_in_s) for due_in_s in (0, FAR_S, FAR_S, FAR_S, 0, 0)]

    for work in works[:5]:
        await begins(work)
    assert lanes.depth == 1


async def test_cancelled_work_that_has_not_begun_leaves_the_queue_and_never_runs(box):
    busy = await box.ask(box.voice)
    stale = await box.ask(box.voice, FAR_S)

    box.tasks[stale].cancel()
    await asyncio.wait([box.tasks[stale]])
    assert box.voice.depth == 0
    await box.finish(busy)
    await box.voice.run(lambda: None, due_in_s=FAR_S)

    assert not stale.begun.is_set()


async def test_work_that_fails_frees_its_lane(box):
    with pytest.raises(ZeroDivisionError):
        await box.ears.run(lambda: 1 / 0)
    assert box.ears.has_time


async def test_a_full_queue_refuses_more_but_background_talk_keeps_no_request_out(box, monkeypatch):
    monkeypatch.setattr(lanes_module, "MOST_WAITING_PER_LANE", 2)
    for due_in_s in 0, 0, FAR_S, FAR_S:
        await box.ask(box.ears, due_in_s)
    with pytest.raises(Busy):
        await box.ears.run(lambda: None, due_in_s=FAR_S)

    await box.ask(box.ears)
    await box.ask(box.ears)
    with pytest.raises(Busy, match="2 pieces of work"):
        await box.ears.run(lambda: None)
    assert box.ears.depth == 4


async def test_one_room_that_waits_for_itself_is_no_overload(box):
    for _ in range(5):
        await box.ask(box.ears)
    box.now += 60

    assert box.ears.depth == 3
    assert not box.cores.is_strained and not box.cores.is_overloaded


async def test_rooms_that_hold_each_other_up_lose_speculation_first_and_get_it_back_last(box):
    def after(seconds):
        box.now += seconds
        return box.cores.is_strained, box.cores.is_overloaded

    works = [await box.ask(box.ears), await box.ask(box.ears), await box.ask_from_another_room(box.ears)]
    assert after(2) == (False, False)
    assert after(2) == (True, False)
    assert after(4) == (True, True)

    await box.finish(*works)
    assert after(5) == (True, True)
    assert after(8) == (True, False)
    assert await box.ears.guess(lambda: "words", threading.Event()) is None
    assert after(8) == (False, False)
    assert await box.ears.guess(lambda: "words", threading.Event()) == "words"
