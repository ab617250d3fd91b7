import asyncio
import threading

from agent.speaking.lanes import Lanes


async def test_a_first_clause_does_not_wait_for_another_rooms_long_one():
    lanes, finish = Lanes(1), threading.Event()
    long_one = asyncio.create_task(lanes.run(lambda: finish.wait(5), urgent=False))
    await asyncio.sleep(0)

    assert await lanes.run(lambda: "first", urgent=True) == "first"

    assert not long_one.done()
    finish.set()
    await long_one


async def test_cancelled_work_that_has_not_begun_never_runs():
    lanes, finish, ran = Lanes(1), threading.Event(), []
    busy = asyncio.create_task(lanes.run(lambda: finish.wait(5), urgent=True))
    stale = asyncio.create_task(lanes.run(lambda: ran.append("stale"), urgent=True))
    await asyncio.sleep(0)

    stale.cancel()
    await asyncio.wait([stale])
    finish.set()
    await busy
    await lanes.run(lambda: ran.append("later"), urgent=False)

    assert ran == ["later"]
