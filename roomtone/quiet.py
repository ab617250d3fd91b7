"""Tells whether other programs left the cores free, for timings that are to be kept."""

import os
import time

import psutil

# A timing is spoilt once others take this much of a core that it needs.
_TOLERATED_CORES = 0.35
_INTERIM_S = 0.5


def _cores() -> list[int]:
    return (
        sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else [*range(os.cpu_count() or 1)]
    )


def _others_cpu_s() -> float:
    every, own = psutil.cpu_times(percpu=True), os.times()
    busy = sum(every[n].user + every[n].nice + every[n].system for n in _cores() if n < len(every))
    return busy - own.user - own.system


class Watch:
    """Watches from when it is made."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._began_s, self._used_s = time.monotonic(), _others_cpu_s()

    def was_quiet(self) -> bool:
        """Whether a core was free for each of the threads."""
        taken = (_others_cpu_s() - self._used_s) / max(time.monotonic() - self._began_s, 1e-3)
        return taken <= max(len(_cores()) - self._threads, 0) + _TOLERATED_CORES


def wait_for_quiet(threads: int, within_s: float) -> bool:
    """Blocks. False if the box stayed busy."""
    deadline_s = time.monotonic() + within_s
    while True:
        watch = Watch(threads)
        time.sleep(_INTERIM_S)
        if (is_quiet := watch.was_quiet()) or time.monotonic() >= deadline_s:
            return is_quiet
