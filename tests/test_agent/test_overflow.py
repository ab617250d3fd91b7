import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.overflow import Overflow
from roomtone.cores import keep_to_sound_cores, sound_cores

ALLOWED = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
SOUND, OTHERS = ALLOWED[: sound_cores(len(ALLOWED))], ALLOWED[sound_cores(len(ALLOWED)) :]


@pytest.mark.skipif(not OTHERS, reason="needs Linux, and two cores")
@pytest.mark.parametrize(
    ("looks", "cores"),
    [
        ([(16, 80)], SOUND),
        ([(9, 100)], SOUND),
        ([(16, 95)], OTHERS),
        ([(16, 95), (7, 40)], OTHERS),
        ([(16, 95), (6, 100)], SOUND),
    ],
)
def test_a_thread_leaves_cores_that_a_crowd_fills_until_the_crowd_has_gone(looks, cores):
    overflow = Overflow()
    with ThreadPoolExecutor(1, initializer=keep_to_sound_cores) as thread:
        thread.submit(overflow.enrol).result()

        for rooms_per_core, busy in looks:
            overflow.fit_to(rooms_per_core * len(SOUND), [busy] * (max(SOUND) + 1) + [0] * len(OTHERS))

        assert sorted(thread.submit(os.sched_getaffinity, 0).result()) == cores
    assert sorted(os.sched_getaffinity(0)) == ALLOWED
