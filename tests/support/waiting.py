"""Waiting for a condition, with a deadline and a message that says what never happened."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any


async def until(condition: Callable[[], Any], what: str, within_s: float = 20, every_s: float = 0.02) -> Any:
    """The first true value of `condition`, which may be a coroutine function."""
    now = asyncio.get_running_loop().time
    deadline = now() + within_s
    while True:
        value = condition()
        if inspect.isawaitable(value):
            value = await value
        if value:
            return value
        if now() > deadline:
            raise TimeoutError(f"waited {within_s:g} s in vain for {what}")
        await asyncio.sleep(every_s)
