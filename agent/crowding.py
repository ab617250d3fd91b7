"""Loads the speech models again with fewer threads while the sound of many rooms crowds the cores.

A model's threads work in step, so one on a crowded core only holds the others up. What is left of that core
does more for another room's work. Neither runtime can change the threads of a model that is loaded.
"""

import asyncio
import logging
import math
import threading
from collections.abc import Callable
from typing import Protocol
from weakref import WeakKeyDictionary

from roomtone.cores import sound_cores, usable_cores

log = logging.getLogger(__name__)

# The rooms for each core that carries sound at which a crowd begins, and below which it ends.
# Ten take about a third of it.
CROWD = (10, 7)
LOOK_EVERY_S = 3.0


class Refittable(Protocol):
    label: str

    def refit(self, cores: int) -> None:
        """Blocking. From now on a piece of its work has at most so many. It goes on working meanwhile."""


class Crowding:
    def __init__(self) -> None:
        self._fitted_to = WeakKeyDictionary[Refittable, int]()
        self._lock = threading.Lock()
        self._is_crowded = False

    def follow(self, engine: Refittable) -> None:
        """It has been loaded for all the cores. From any thread."""
        with self._lock:
            self._fitted_to[engine] = usable_cores()

    async def run(self, rooms: Callable[[], int]) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            await self.fit_to(rooms())

    async def fit_to(self, rooms: int) -> None:
        cores = usable_cores()
        begins, ends = CROWD
        self._is_crowded = rooms >= (ends if self._is_crowded else begins) * sound_cores(cores)
        clear = max(1, cores - sound_cores(cores)) if self._is_crowded else cores
        with self._lock:
            unfit = [engine for engine, fitted in self._fitted_to.items() if fitted != clear]
        for engine in unfit:
            self._fitted_to[engine] = clear
            try:
                await asyncio.to_thread(engine.refit, clear)
            except Exception as error:  # It works as it is.
                log.warning("%s could not be loaded again for %d rooms: %s", engine.label, rooms, error)


CROWDING = Crowding()


def lanes_for(threads: int) -> int:
    """How many pieces of work with so many threads fill the cores."""
    return math.ceil(usable_cores() / threads)
