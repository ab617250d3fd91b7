import asyncio
import threading

from agent.handoff import Leaving
from tests.support.waiting import until


async def test_rooms_on_their_own_threads_learn_of_the_stop_whenever_they_began_to_wait():
    leaving, is_waiting = Leaving(), threading.Event()

    async def room():
        asyncio.get_running_loop().call_later(0.05, is_waiting.set)
        await asyncio.wait_for(leaving.wait(), 10)

    early = asyncio.create_task(asyncio.to_thread(asyncio.run, room()))
    await until(is_waiting.is_set, "the room to wait")
    assert not early.done()

    leaving.set()
    await asyncio.gather(early, room())
