"""What each use of the store costs, with a short journal and with a long one."""

import asyncio
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

import psutil

from bench.results import Results
from bench.server.stores import BUSY, QUIET, TV, make_store
from roomtone.events import Heard
from tests.support.front_door import FrontDoorProcess
from token_server.store.database import STORE_FILE, Database
from token_server.store.journal import Journal

SHORT = 10_000
PAGE = 200  # as the page asks
ROUNDS = 200

# Each is given a journal and an offset, which moves through that journal from round to round.
Use = Callable[[Journal, int], Awaitable[list | None]]
READS: dict[str, Use] = {
    "Newest page, busy room": lambda one, _: one.page(BUSY, after=0, limit=PAGE, newest=True),
    "Any older page, busy room": lambda one, at: one.page(BUSY, after=0, before=at, limit=PAGE, newest=True),
    "Newest page, a room silent for weeks": lambda one, _: one.page(QUIET, after=0, limit=PAGE, newest=True),
    "Page of one type, under weeks of television": lambda one, _: one.page(
        TV, after=0, limit=PAGE, newest=True, types={"heard"}
    ),
    "An agent's history, under the same": lambda one, _: one.history(TV),
}
OTHERS: dict[str, Use] = {
    "Writing an event": lambda one, _: one.record(BUSY, Heard(text="And a duck's egg?", speaker="Ada")),
    "Retention sweep with nothing due": lambda one, _: one.delete_before(0, math.inf),
}


async def measure(folder: Path, long: int, results: Results) -> None:
    doors = {events: FrontDoorProcess(folder / str(events)) for events in (SHORT, long)}
    paths = {events: door.settings.data_dir / STORE_FILE for events, door in doors.items()}
    for events, path in paths.items():
        await make_store(path, events)
    await _time_uses(paths, results)
    for events, door in doors.items():
        await _time_process(door, events, results)


async def _time_uses(paths: dict[int, Path], results: Results) -> None:
    """By turns, so that whatever else the machine does falls on both alike."""
    taken_ms = defaultdict(list)
    async with AsyncExitStack() as stack:
        journals = {
            events: Journal(await stack.enter_async_context(Database(path))) for events, path in paths.items()
        }
        for number in range(ROUNDS):
            for name, use in (READS | OTHERS).items():
                for events, journal in sorted(journals.items(), reverse=number % 2 == 1):
                    started_s = time.perf_counter()
                    found = await use(journal, 4 * PAGE + events * number // ROUNDS)
                    taken_ms[name, events].append((time.perf_counter() - started_s) * 1000)
                    assert name not in READS or len(found) >= PAGE, f"{name} gave {len(found)} events"
    for (name, events), times in taken_ms.items():
        results.add("use", name=name, events=events, ms=_middle(times))


async def _time_process(door: FrontDoorProcess, events: int, results: Results) -> None:
    file_mb = (door.settings.data_dir / STORE_FILE).stat().st_size / 1e6
    started_s = time.perf_counter()
    async with door:
        start_s = time.perf_counter() - started_s
        listing_s = [await _seconds(door.api("GET", "/api/rooms")) for _ in range(50)]
        clearing = asyncio.create_task(_seconds(door.api("DELETE", f"/api/rooms/{BUSY}/events")))
        server, peak_bytes = psutil.Process(door.process.pid), 0
        while not clearing.done():
            peak_bytes = max(peak_bytes, server.memory_info().rss)
            await asyncio.sleep(0.02)
    results.add(
        "process",
        events=events,
        file_mb=file_mb,
        start_s=start_s,
        listing_ms=_middle(listing_s) * 1000,
        clear_s=clearing.result(),
        peak_mb=peak_bytes / 1e6,
    )


def _middle(times: list[float]) -> float:
    """The mean of the middle half. The journal that is written first waits longer, so a median jumps."""
    quarter = len(times) // 4
    return statistics.fmean(sorted(times)[quarter:-quarter])


async def _seconds(work: Awaitable) -> float:
    started_s = time.perf_counter()
    await work
    return time.perf_counter() - started_s
