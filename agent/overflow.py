"""Moves the threads that bring sound into Python off the sound cores, once a crowd has filled those.

There they would wait for a core while they hold the GIL, and every room would wait with them.
"""

import asyncio
import logging
import os
import threading
from collections.abc import Callable

import psutil

from agent.crowding import CROWD
from roomtone.cores import divided_cores, keep_to

log = logging.getLogger(__name__)

# With more time to spare there, moving them gains nothing, and they interrupt the models.
FULL_PERCENT = 90
LOOK_EVERY_S = 3.0


class Overflow:
    def __init__(self) -> None:
        self._threads: list[int] = []
        self._has_overflowed = False

    def enrol(self) -> None:
        """This thread, which keeps to the sound cores and never ends."""
        self._threads.append(threading.get_native_id())

    async def run(self, rooms: Callable[[], int]) -> None:
        while hasattr(os, "sched_setaffinity"):
            self.fit_to(rooms(), psutil.cpu_percent(percpu=True))
            await asyncio.sleep(LOOK_EVERY_S)

    def fit_to(self, rooms: int, busy_percent: list[float]) -> None:
        """`busy_percent` is by core, since the last look."""
        sound, others = divided_cores()
        was = self._has_overflowed
        is_full = all(core < len(busy_percent) and busy_percent[core] >= FULL_PERCENT for core in sound)
        # They stay away for as long as the crowd does, since their going is what made the room.
        self._has_overflowed = bool(others) and rooms >= CROWD[was] * len(sound) and (was or is_full)
        if self._has_overflowed and not was:
            log.warning("With %d rooms the cores are full, and answers may be slow. Add a machine.", rooms)
        if self._has_overflowed or was:
            for thread in self._threads:
                keep_to(others if self._has_overflowed else sound, thread)


OVERFLOW = Overflow()
