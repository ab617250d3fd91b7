"""Takes in the sound of all the worker's microphones on one thread, so that a silent room's own sleeps."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import aclosing

import numpy as np
from livekit import rtc

from agent.hearing.foreground import WINDOW_S, WINDOW_SAMPLES
from agent.hearing.gate import BLOCK_WINDOWS, Gate
from agent.hearing.mel import SAMPLE_RATE, Samples
from agent.sdk_traffic import keep_to_itself
from roomtone.cores import on_sound_cores

_WINDOW_BYTES = 2 * WINDOW_SAMPLES
# Two streams of one track have the same samples. One block of both is enough, unless this thread is late.
_MOST_OVERLAP_BLOCKS = 16
_SEAM_BYTES = 2 * SAMPLE_RATE // 100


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
                with on_sound_cores():
                    threading.Thread(target=self._loop.run_forever, name="intake", daemon=True).start()
        return asyncio.run_coroutine_threadsafe(_follow(track, is_lively, deliver), self._loop)


async def _follow(
    track: rtc.Track, is_lively: Callable[[], bool], deliver: Callable[[list[Samples]], object]
) -> None:
    gate, rest = Gate(), b""
    async with aclosing(sound_of(track, lambda: gate.is_open)) as sound:
        async for pcm in sound:
            pcm = rest + pcm
            whole = len(pcm) - len(pcm) % _WINDOW_BYTES
            rest, held_open = pcm[whole:], is_lively()
            samples = np.frombuffer(pcm[:whole], np.int16) * np.float32(1 / 32768)
            windows = samples.reshape(-1, WINDOW_SAMPLES)
            if passed := [each for window in windows for each in gate.passed(window, held_open=held_open)]:
                deliver(passed)


async def sound_of(track: rtc.Track, is_urgent: Callable[[], bool]) -> AsyncGenerator[bytes, None]:
    """A window at a time while it is urgent, and otherwise a block: a frame costs the same at any length."""
    fine, coarse = _stream(track, 1), None
    try:
        while True:
            while is_urgent():
                if not (pcm := await _next(fine)):
                    return
                yield pcm
            coarse = _stream(track, BLOCK_WINDOWS)
            await fine.aclose()
            while not is_urgent():
                if not (pcm := await _next(coarse)):
                    return
                yield pcm
            # A word may be under way, so the two streams overlap and are joined to the sample.
            fine, overlap = _stream(track, 1), b""
            for _ in range(_MOST_OVERLAP_BLOCKS):
                if not (pcm := await _next(coarse)):
                    return
                yield pcm
                seam = pcm[-_SEAM_BYTES:]
                overlap = await _read_on_to(seam, overlap, fine)
                if seam in overlap:
                    break
            await coarse.aclose()
            beyond = overlap.partition(seam)[2]
            yield beyond[len(beyond) % 2 :]  # In digital silence the seam also fits half a sample off.
    finally:
        await asyncio.gather(*(stream.aclose() for stream in (fine, coarse) if stream))


def _stream(track: rtc.Track, windows: int) -> rtc.AudioStream:
    stream = rtc.AudioStream(track, sample_rate=SAMPLE_RATE, frame_size_ms=round(windows * WINDOW_S * 1000))
    keep_to_itself(stream)
    return stream


async def _next(stream: rtc.AudioStream) -> bytes:
    event = await anext(stream, None)
    return event.frame.data.tobytes() if event else b""


async def _read_on_to(seam: bytes, pcm: bytes, stream: rtc.AudioStream) -> bytes:
    """For one block at most."""
    for _ in range(BLOCK_WINDOWS):
        if seam not in pcm:
            pcm += await _next(stream)
    return pcm
