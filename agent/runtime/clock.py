"""The one clock of turn-taking and the conversation: the event loop's, which their timers run on too."""

import asyncio
import time


def now() -> float:
    """In seconds. A test's loop may keep virtual time; any other agrees with threads that have no loop."""
    try:
        return asyncio.get_running_loop().time()
    except RuntimeError:
        return time.monotonic()
