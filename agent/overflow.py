"""Stops counting on the sound cores for other work, once a crowd has filled them.

The threads that bring sound into Python leave them: there they would wait for a core while they hold the
GIL, and every room would wait with them. The models lose those cores' lanes, which would only slow the rest.
"""

import asyncio
import logging
import math
import os
import threading
import time
from collections.abc import Callable

import psutil

from agent.crowding import CROWD
from agent.lanes import CORES, Cores
from roomtone.cores import divided_cores, keep_to

log = logging.getLogger(__name__)

# With more time to spare there, the threads gain nothing by moving, and the models can use that time.
FULL_PERCENT = 90
LOOK_EVERY_S = 3.0
WARN_EVERY_S = 3600.0


class Overflow:
    def __init__(self, cores: Cores = CORES) -> None:
        self._cores = cores
        self._threads: list[int] = []
        self._has_overflowed = False
        self._warned_at = -math.inf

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
        if self._has_overflowed and not was and time.monotonic() > self._warned_at + WARN_EVERY_S:
            self._warned_at = time.monotonic()
            log.warning("With %d rooms the cores are full, and answers may be slow. Add a machine.", rooms)
        if self._has_overflowed != was:
            self._cores.leave_to_the_models(1 if was else len(others) / len(sound + others))
        if self._has_overflowed or was:
            for thread in self._threads:
                keep_to(others if self._has_overflowed else sound, thread)


OVERFLOW = Overflow()
