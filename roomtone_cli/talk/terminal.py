"""The conversation goes to stdout, and everything about it to stderr."""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress


def show(speaker: str, words: str) -> None:
    print(_printable(f"{speaker}: {words}"), flush=True)


def tell(news: str) -> None:
    print(_printable(news), file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """Others typed this, so its control characters must not reach the terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def presses() -> asyncio.Queue[None]:
    """Gets an item for each line on standard input: the Enter key, or a program that reads a button."""
    loop, pressed = asyncio.get_running_loop(), asyncio.Queue[None]()
    # Otherwise a shell would stop us for reading the terminal from the background.
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    def read() -> None:
        with suppress(OSError):
            while typed := os.read(0, 256):
                for _ in range(typed.count(b"\n")):
                    loop.call_soon_threadsafe(pressed.put_nowait, None)

    if sys.stdin:
        threading.Thread(target=read, daemon=True).start()
    return pressed
