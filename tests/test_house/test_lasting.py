"""What the household has set outlasts the box's processes."""

import contextlib
import signal

import psutil
import pytest

from tests.support.waiting import until


@pytest.mark.real_time_sound
async def test_a_timer_that_fell_due_after_kill_9_of_everything_is_announced_once(house, room):
    processes = house.processes()
    timer = await house.api("POST", f"/api/rooms/{room}/timers", {"seconds": 3, "label": "pasta"})
    await house.stop(signal.SIGKILL)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    await until(lambda: not house.processes(), "every process to be gone", every_s=0.2)
    await house.start()
    assert (await house.api("GET", f"/api/rooms/{room}/timers"))["timers"] == [timer]

    phone = await house.join(room)

    rang = await house.wait_for_event(room, "timer", action="rang", within_s=60)
    [announced] = [one for one in await house.events(room, "replied") if "pasta" in one["text"]]
    assert announced["turn_id"] == rang["turn_id"]
    assert {"pasta", "timer", "done"} & set((await phone.listen_for(0.5)).words)
    assert (await house.api("GET", f"/api/rooms/{room}/timers"))["timers"] == []
