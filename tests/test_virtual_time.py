import asyncio
import time

import pytest

from agent.runtime.clock import now
from tests.support.virtual_time import WORK_S, run_in_virtual_time


@pytest.mark.parametrize(
    ("wait", "seconds"),
    [(lambda: asyncio.sleep(86400), 86400), (lambda: asyncio.to_thread(time.sleep, 2 * WORK_S), WORK_S)],
)
def test_the_clock_moves_by_what_is_planned_however_long_it_really_takes(wait, seconds):
    async def timed():
        began = now()
        await wait()
        return now() - began

    assert run_in_virtual_time(timed()) == pytest.approx(seconds)
