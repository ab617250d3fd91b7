"""When its worker is told to stop, a room's agent offers its room at the next lull."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from agent.runtime import clock
from agent.wiring import Parts
from roomtone import link

# The room is deaf for about a second while agents change. Shorter, and that cuts into a quick follow-up;
# longer, and a lively room is still being held at the deadline.
LULL_S = 2.0
_LOOK_EVERY_S = 0.1


class Leaving:
    """That the worker has been told to stop. Rooms wait for it on their own threads, without waking."""

    def __init__(self) -> None:
        self.is_set = False
        self._wakers: set[Callable[[], object]] = set()

    def set(self) -> None:
        self.is_set = True
        for wake in self._wakers.copy():
            with suppress(RuntimeError):  # The room's loop has closed.
                wake()

    async def wait(self) -> None:
        woken = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        self._wakers.add(wake)
        try:
            if not self.is_set:
                await woken.wait()
        finally:
            self._wakers.discard(wake)


async def offer_room(parts: Parts, leaving: Leaving) -> None:
    """Runs until cancelled. The token server takes the offer up with a `Leave`."""
    await leaving.wait()
    busy_at = clock.now()
    while True:
        if not _is_between_turns(parts):
            busy_at = clock.now()
        elif clock.now() - busy_at >= LULL_S:
            parts.link.send(link.Offer())
        await asyncio.sleep(_LOOK_EVERY_S)


def _is_between_turns(parts: Parts) -> bool:
    """Nothing is under way that a successor would not be told."""
    is_pending = parts.conversation.waiting or parts.toolbox.is_working
    return parts.conversation.is_quiet() and not (is_pending or parts.attention.is_window_open)
