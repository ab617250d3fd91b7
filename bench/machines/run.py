"""One cluster, and one worker lost after another."""

import asyncio
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass

from bench.results import Results
from tests.support.cluster import Cluster
from tests.support.scripted_model import ScriptedModel

NAMES = ("amber", "basil", "cedar", "delta", "ember", "fable", "garnet", "hazel")


@dataclass(frozen=True)
class Plan:
    rooms: int


async def measure(plan: Plan, results: Results) -> None:
    async with ScriptedModel() as model:
        model.first_token_s, model.tokens_per_s = 0.12, 50
        cluster = Cluster(model)
        try:
            await cluster.start()
            for room in NAMES[: plan.rooms]:
                await cluster.open_room(room)
            await _lose_workers(cluster, results)
        finally:
            (results.folder / "cluster.log").write_text(cluster.output)
            await cluster.aclose()


async def _lose_workers(cluster: Cluster, results: Results) -> None:
    async def lose(fault: str, worker: str, strike: Callable[[], None]) -> None:
        await cluster.wait_for_workers(2)
        await cluster.wait_for_quiet()
        agents, struck_at = cluster.agents_of(worker), time.time()
        strike()
        for room, (answer, heard_at) in (await cluster.recall_after(agents)).items():
            results.add(
                "room",
                fault=fault,
                room=room,
                answered_s=heard_at - struck_at,
                remembered=answer == f"It is {room}.",
            )

    await lose("sigterm", "one", lambda: cluster.signal_worker("one", signal.SIGTERM))
    await asyncio.to_thread(cluster.workers["one"].wait)
    cluster.start_worker("one")
    await lose("unplugged", "two", lambda: cluster.set_cable("two", plugged=False))
    cluster.set_cable("two", plugged=True)
    await lose("killed", "one", lambda: cluster.signal_worker("one", signal.SIGKILL))
