"""When its worker is told to stop, a room's agent offers its room at the next lull."""

import asyncio
import threading

from agent.runtime import clock
from agent.wiring import Parts
from roomtone import link

# The room is deaf for about a second while agents change. Shorter, and that cuts into a quick follow-up;
# longer, and a lively room is still being held at the deadline.
LULL_S = 2.0
_LOOK_EVERY_S = 0.1


async def offer_room(parts: Parts, leaving: threading.Event) -> None:
    """Runs until cancelled. The token server takes the offer up with a `Leave`."""
    while not leaving.is_set():
        await asyncio.sleep(link.HEARTBEAT_S)
    busy_at = clock.now()
    while True:
        if not _is_between_turns(parts):
            busy_at = clock.now()
        elif clock.now() - busy_at >= LULL_S:
            parts.link.send(link.Offer())
        await asyncio.sleep(_LOOK_EVERY_S)


def _is_between_turns(parts: Parts) -> bool:
    """Nothing is under way that a successor would not be told."""
    is_pending = parts.conversation.queue or parts.toolbox.is_working
    return parts.conversation.is_quiet() and not (is_pending or parts.attention.is_window_open)
