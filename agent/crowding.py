"""Loads the speech models again with fewer threads while the sound of many rooms crowds the cores.

A model's threads work in step, so one on a crowded core only holds the others up. What is left of that core
does more for another room's work. Neither runtime can change the threads of a model that is loaded.
"""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from typing import Protocol
from weakref import WeakKeyDictionary

from roomtone.cores import sound_cores, usable_cores

log = logging.getLogger(__name__)

# The rooms for each core that carries sound at which a crowd begins, and below which it ends.
# Ten take about a third of it.
CROWD = (10, 7)
# How long either must last. Loading is costly, so a crowd that comes and goes counts as staying.
LASTS_S = (4.0, 300.0)
LOOK_EVERY_S = 2.0


class Refittable(Protocol):
    label: str

    def refit(self, cores: int) -> None:
        """Blocking. From now on a piece of its work has at most so many. It goes on working meanwhile."""


class Crowding:
    def __init__(self) -> None:
        self._fitted_to = WeakKeyDictionary[Refittable, int]()
        self._lock = threading.Lock()
        self._is_crowded = False
        self._changed_at: float | None = None

    def follow(self, engine: Refittable) -> None:
        """It has been loaded for all the cores. From any thread."""
        with self._lock:
            self._fitted_to[engine] = usable_cores()

    async def run(self, rooms: Callable[[], int]) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            await self.fit_to(rooms(), time.monotonic())

    async def fit_to(self, rooms: int, now: float) -> None:
        cores = usable_cores()
        self._note(rooms / sound_cores(cores), now)
        clear = max(1, cores - sound_cores(cores)) if self._is_crowded else cores
        with self._lock:
            unfit = [engine for engine, fitted in self._fitted_to.items() if fitted != clear]
        for engine in unfit:
            self._fitted_to[engine] = clear
            try:
                await asyncio.to_thread(engine.refit, clear)
            except Exception as error:  # It works as it is.
                log.warning("%s could not be loaded again for %d rooms: %s", engine.label, rooms, error)

    def _note(self, rooms_per_core: float, now: float) -> None:
        was = self._is_crowded
        if (rooms_per_core >= CROWD[was]) == was:
            self._changed_at = None
        elif self._changed_at is None:
            self._changed_at = now
        elif now - self._changed_at >= LASTS_S[was]:
            self._is_crowded, self._changed_at = not was, None
            log.info("Fitting the speech models to %s rooms", "fewer" if was else "a crowd of")


CROWDING = Crowding()


def lanes_for(threads: int) -> int:
    """How many pieces of work with so many threads fill the cores."""
    return math.ceil(usable_cores() / threads)
