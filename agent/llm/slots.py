"""Keeps each room's conversation in a cache slot of its own, on a server that offers no way to name one.

Ollama before 0.30 gives a request the idle slot whose prompt begins most like it. So the prompts for each
slot begin with its marker, and no request is sent while its slot is busy: it would overwrite another.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, field

from agent.llm.chunks import Delta
from agent.llm.deadlines import LONGEST_SILENCE_S
from agent.llm.faults import ModelError

_LOOK_EVERY_S = 0.003


@dataclass(eq=False)
class Slot:
    marker: str
    holder: object = None
    used_at: float = 0.0
    busy: threading.Lock = field(default_factory=threading.Lock)  # Rooms have event loops of their own.

    async def stream(
        self, deltas: AsyncGenerator[Delta, None], token_s: float, endings: set[asyncio.Task[None]]
    ) -> AsyncGenerator[Delta, None]:
        """If it is closed early, a task in `endings` keeps the slot until the server has let go of it."""
        while not self.busy.acquire(blocking=False):
            await asyncio.sleep(_LOOK_EVERY_S)
        first, is_running = asyncio.ensure_future(anext(deltas)), True

        async def end() -> None:
            with suppress(ModelError, TimeoutError):  # The server reads a prompt to its end in any case.
                await asyncio.wait_for(first, LONGEST_SILENCE_S)
            await deltas.aclose()
            await asyncio.sleep(2 * token_s * is_running)

        try:
            delta: Delta | None = await asyncio.shield(first)
            while delta:
                is_running = not delta.finished
                yield delta
                delta = await anext(deltas, None)
        finally:
            endings.add(ending := asyncio.create_task(end()))
            ending.add_done_callback(endings.discard)
            ending.add_done_callback(lambda _: self.busy.release())


_by_server: dict[tuple[str, int], list[Slot]] = {}


def slots_of(url: str, count: int) -> list[Slot]:
    """The first has no marker, so that is where any other program's requests go."""
    return _by_server.setdefault((url, count), [Slot(f"({n + 1}) " if n else "") for n in range(count)])


def slot_for(holder: object, url: str, count: int) -> Slot:
    """Its own, or else the one that has lain unused the longest."""
    slot = min(slots_of(url, count), key=lambda one: (one.holder is not holder, one.used_at))
    slot.holder, slot.used_at = holder, time.monotonic()
    return slot
