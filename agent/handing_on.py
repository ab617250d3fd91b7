"""When its worker is told to stop, a room's agent offers its room at the next lull."""

import asyncio
import threading
import time

from agent.wiring import Parts
from roomtone import link

# The room is deaf for about a second while agents change. Shorter, and that cuts into a quick follow-up;
# longer, and a lively room is still being held at the deadline.
LULL_S = 2.0
_LOOK_EVERY_S = 0.1
_IDLE_LOOK_EVERY_S = 0.5


async def offer_room(parts: Parts, leaving: threading.Event) -> None:
    """Runs until cancelled. The token server takes the offer up with a `Leave`."""
    while not leaving.is_set():
        await asyncio.sleep(_IDLE_LOOK_EVERY_S)
    busy_at = time.monotonic()
    while True:
        if not _is_between_turns(parts):
            busy_at = time.monotonic()
        elif time.monotonic() - busy_at >= LULL_S:
            parts.link.send(link.Offer())
        await asyncio.sleep(_LOOK_EVERY_S)


def _is_between_turns(parts: Parts) -> bool:
    """Nothing is under way that a successor could not read from the journal."""
    is_pending = parts.conversation.waiting or parts.toolbox.awaiting or parts.toolbox.is_working
    return parts.is_quiet() and not (is_pending or parts.ringer.is_ringing or parts.attention.is_window_open)
