"""Gives freed memory back to the system. glibc would keep the most that each thread ever needed."""

import asyncio
import ctypes
import gc
import threading

TRIM_EVERY_S = 5.0

# An agent's parts refer to each other, and hold native memory that Python's own collector does not count.
agent_has_left = threading.Event()


async def keep_trimmed() -> None:
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
    while True:
        if trim:
            await asyncio.to_thread(trim, 0)
        is_due = agent_has_left.is_set()
        agent_has_left.clear()
        await asyncio.sleep(TRIM_EVERY_S)  # By then its thread has ended.
        if is_due:
            gc.collect()
