"""Takes in the sound of all the worker's microphones on one thread, so that a silent room's own sleeps."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from livekit import rtc

from agent.hearing.foreground import WINDOW_S
from agent.hearing.gate import Gate
from agent.hearing.mel import SAMPLE_RATE, Samples
from agent.overflow import OVERFLOW
from agent.sdk_traffic import Post, SoundStream
from roomtone.cores import keep_to_sound_cores

_WINDOW_MS = round(WINDOW_S * 1000)
# The SDK brings out the sound of all tracks at once, this often.
_TICK_MS = 10
# Whole ticks, so that microphones whose blocks begin together stay together.
BLOCK_MS = 12 * _TICK_MS
# Two streams of one track have the same samples. One block of both is enough, unless this thread is late.
_MOST_OVERLAP_BLOCKS = 16
_SEAM_BYTES = 2 * SAMPLE_RATE // 100


class Intake:
    def __init__(self) -> None:
        self._steps: SimpleQueue[tuple[Future[None], Callable[[], None]]] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="intake", daemon=True)
        self._starting = threading.Lock()

    def follow(
        self, track: rtc.Track, is_lively: Callable[[], bool], deliver: Callable[[list[Samples]], object]
    ) -> Future[None]:
        """Until the track ends or this is cancelled. Both functions are called on the intake's thread.

        While `is_lively`, every window is delivered at once. Otherwise the gate decides.
        """
        with self._starting:
            if not self._thread.is_alive():
                self._thread.start()
        following, gate = Future[None](), Gate()

        def post(step: Callable[[], None]) -> None:
            self._steps.put((following, step))

        def take(pcm: bytes) -> bool:
            if passed := gate.passed(pcm, held_open=is_lively()):
                deliver(passed)
            return gate.is_open

        sound = TrackSound(track, post, take, partial(following.set_result, None))
        post(sound.open)
        following.add_done_callback(lambda _: post(sound.close))
        return following

    def _run(self) -> None:
        keep_to_sound_cores()
        OVERFLOW.enrol()
        while True:
            _take_step(*self._steps.get())


def _take_step(following: Future[None], step: Callable[[], None]) -> None:
    """One microphone's failure is no other's."""
    try:
        step()
    except Exception as error:
        with suppress(InvalidStateError):  # It has been cancelled.
            following.set_exception(error)


class TrackSound:
    """A window at a time while it is urgent, and otherwise a block: a frame costs the same at any length.

    Used only on the thread that `post` leads to. `take` says whether what follows its sound is urgent.
    """

    def __init__(
        self, track: rtc.Track, post: Post, take: Callable[[bytes], bool], on_end: Callable[[], None]
    ) -> None:
        self._track = track
        self._post = post
        self._take = take
        self._on_end = on_end
        self._fine: SoundStream | None = None
        self._coarse: SoundStream | None = None
        self._seam = self._overlap = b""
        self._overlap_blocks = 0

    def open(self) -> None:
        self._fine = self._stream(_WINDOW_MS, self._on_window)

    def close(self) -> None:
        for stream in (self._fine, self._coarse):
            if stream:
                stream.close()
        self._fine = self._coarse = None

    def _stream(self, frame_ms: int, on_sound: Callable[[bytes], None]) -> SoundStream:
        return SoundStream(self._track, SAMPLE_RATE, frame_ms, self._post, on_sound, self._on_end)

    def _on_window(self, pcm: bytes) -> None:
        if self._coarse:
            self._overlap += pcm
            self._join()
        # Begun together, all microphones' blocks come together, which costs less.
        elif not self._take(pcm) and time.monotonic() * 1000 % BLOCK_MS < _TICK_MS:
            coarse = self._stream(BLOCK_MS, self._on_block)
            self.close()
            self._coarse = coarse

    def _on_block(self, pcm: bytes) -> None:
        is_urgent = self._take(pcm)
        if self._fine:
            self._seam = pcm[-_SEAM_BYTES:]
            self._overlap_blocks += 1
            self._join()
        elif is_urgent:
            self.open()

    def _join(self) -> None:
        """A word may be under way, so the two streams overlap and are joined to the sample."""
        has_met = self._seam and self._seam in self._overlap
        if self._coarse and (has_met or self._overlap_blocks >= _MOST_OVERLAP_BLOCKS):
            beyond = self._overlap.partition(self._seam)[2]
            self._coarse.close()
            self._coarse, self._seam, self._overlap, self._overlap_blocks = None, b"", b"", 0
            self._take(beyond[len(beyond) % 2 :])  # In digital silence the seam also fits half a sample off.
