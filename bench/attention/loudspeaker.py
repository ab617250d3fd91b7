"""A loudspeaker beside the microphone, with no echo cancelling."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import numpy as np
from livekit import rtc

from tests.support.phone import Phone
from tests.support.recordings import AUDIBLE, RATE, from_pcm, to_pcm
from tests.support.sound import FRAME_S, QUEUE_S

GAIN = 0.5
LATE_S = 0.15
# The microphone's own queue makes up the rest of the delay.
_HELD = round((LATE_S - QUEUE_S) * RATE)


class DelayLine:
    def __init__(self) -> None:
        self._waiting = np.zeros(_HELD, np.float32)
        self.delays_s: list[float] = []  # of each audible frame that has come out

    def push(self, samples: np.ndarray) -> None:
        # The two ends drift apart whenever one is late, so each silence sets the delay right again.
        if np.abs(self._waiting).max(initial=0) < AUDIBLE / 10:
            self._waiting = np.zeros(_HELD, np.float32)
        self._waiting = np.concatenate([self._waiting, samples * GAIN])

    def pull(self, count: int) -> np.ndarray:
        delay_s = QUEUE_S + len(self._waiting) / RATE - FRAME_S / 2
        samples, self._waiting = self._waiting[:count], self._waiting[count:]
        if np.abs(samples).max(initial=0) > AUDIBLE:
            self.delays_s.append(delay_s)
        return np.pad(samples, (0, count - len(samples)))


class _MixingSource:
    def __init__(self, source: rtc.AudioSource, line: DelayLine) -> None:
        self._source = source
        self._line = line

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        samples = from_pcm(frame.data.tobytes()) + self._line.pull(frame.samples_per_channel)
        await self._source.capture_frame(rtc.AudioFrame(to_pcm(samples).tobytes(), RATE, 1, len(samples)))


@contextlib.asynccontextmanager
async def loudspeaker(phone: Phone, track: str = "voice") -> AsyncIterator[DelayLine]:
    """Adds all that the agent plays on that track, chimes too, to what the phone's microphone sends."""
    line, source = DelayLine(), phone.microphone.source
    (voice,) = [one for one in phone.agents[-1].track_publications.values() if one.name == track]

    async def receive() -> None:
        async with contextlib.aclosing(rtc.AudioStream(voice.track, sample_rate=RATE)) as frames:
            async for event in frames:
                line.push(from_pcm(event.frame.data.tobytes()))

    receiving = asyncio.create_task(receive())
    phone.microphone.source = _MixingSource(source, line)
    try:
        yield line
    finally:
        phone.microphone.source = source
        receiving.cancel()
        await asyncio.gather(receiving, return_exceptions=True)
