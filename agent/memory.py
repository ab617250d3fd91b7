"""Gives freed memory back to the system. glibc would keep the most that each thread ever needed."""

import asyncio
import ctypes

TRIM_EVERY_S = 5.0


async def keep_trimmed() -> None:
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
    while trim:
        await asyncio.to_thread(trim, 0)
        await asyncio.sleep(TRIM_EVERY_S)
