import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.lanes import Cores
from agent.overflow import Overflow
from roomtone.cores import keep_to_sound_cores, sound_cores

ALLOWED = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
SOUND, OTHERS = ALLOWED[: sound_cores(len(ALLOWED))], ALLOWED[sound_cores(len(ALLOWED)) :]

pytestmark = pytest.mark.skipif(not OTHERS, reason="needs Linux, and two cores")


def look(overflow, looks):
    for rooms_per_core, busy in looks:
        overflow.fit_to(rooms_per_core * len(SOUND), [busy] * (max(SOUND) + 1) + [0] * len(OTHERS))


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
def test_threads_and_models_leave_cores_that_a_crowd_fills_until_the_crowd_has_gone(looks, cores):
    overflow = Overflow(models := Cores())
    with ThreadPoolExecutor(1, initializer=keep_to_sound_cores) as thread:
        thread.submit(overflow.enrol).result()

        look(overflow, looks)

        assert sorted(thread.submit(os.sched_getaffinity, 0).result()) == cores
    assert sorted(os.sched_getaffinity(0)) == ALLOWED
    assert models.usable_share == (len(OTHERS) / len(ALLOWED) if cores == OTHERS else 1)


def test_a_crowd_that_comes_and_goes_is_warned_of_once(caplog):
    look(Overflow(Cores()), [(16, 95), (2, 20)] * 3)
    assert caplog.text.count("the cores are full") == 1
