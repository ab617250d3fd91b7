"""Shares the trials out over the cores. Nothing here is timed, so other work may run beside it."""

import asyncio
import functools
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from bench.hearing.trials import PARTS
from bench.results import Results


@dataclass(frozen=True)
class Plan:
    parts: list[str]


@functools.cache
def _trials(part: str) -> dict[str, Callable[[], dict]]:
    return dict(PARTS[part]())


def _play(part: str, trial: str) -> dict:
    return _trials(part)[trial]()


def _take_a_core(cores: multiprocessing.Queue) -> None:
    os.sched_setaffinity(0, {cores.get()})


async def measure(plan: Plan, results: Results) -> None:
    context, count = multiprocessing.get_context("spawn"), len(os.sched_getaffinity(0))
    cores = context.Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)
    done = {(record["kind"], record.get("id")) for record in results.records}
    left = ((part, trial) for part in plan.parts for trial in _trials(part) if (part, trial) not in done)

    async def play(pool: ProcessPoolExecutor) -> None:
        for part, trial in left:
            results.add(part, id=trial, **await asyncio.wrap_future(pool.submit(_play, part, trial)))

    with ProcessPoolExecutor(count, context, _take_a_core, (cores,)) as pool:
        await asyncio.gather(*(play(pool) for _ in range(count)))
