"""Takes in the sound of all the worker's microphones on one thread, so that a silent room's own sleeps.

The SDK hands every frame to every stream's loop. On their own loops, all rooms would wake for each other's.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import aclosing

from livekit import rtc

from agent.hearing.foreground import WINDOW_S
from agent.hearing.gate import Gate
from agent.hearing.mel import SAMPLE_RATE, Samples

_WINDOW_MS = round(WINDOW_S * 1000)


class Intake:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()

    def follow(
        self, track: rtc.Track, is_lively: Callable[[], bool], deliver: Callable[[list[Samples]], object]
    ) -> Future[None]:
        """Until the track ends or this is cancelled. Both functions are called on the intake's thread.

        While `is_lively`, every window is delivered at once. Otherwise the gate decides.
        """
        with self._starting:
            if not self._loop:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, name="intake", daemon=True).start()
        return asyncio.run_coroutine_threadsafe(_follow(track, is_lively, deliver), self._loop)


async def _follow(
    track: rtc.Track, is_lively: Callable[[], bool], deliver: Callable[[list[Samples]], object]
) -> None:
    gate = Gate()
    async with aclosing(rtc.AudioStream(track, sample_rate=SAMPLE_RATE, frame_size_ms=_WINDOW_MS)) as stream:
        async for event in stream:
            if passed := gate.passed(event.frame.data.tobytes(), held_open=is_lively()):
                deliver(passed)
