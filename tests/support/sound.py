"""A phone's microphone and ear, which know the wall time of every sample."""

import asyncio
import bisect
import functools
import time
from dataclasses import dataclass, field

import numpy as np
from livekit import rtc

from roomtone.sound_source import SoundSource
from tests.support.recordings import AUDIBLE, RATE, Clip, from_pcm, to_pcm, transcribe, words

FRAME_S = 0.02
# The SDK paces its queue natively. Shorter, and a late event loop tears the speech; longer, and
# a clip starts late.
QUEUE_S = 0.08
_FRAME = int(FRAME_S * RATE)


@dataclass(eq=False)
class Speech:
    """A clip on its way out. Its times are known once that part has been sent."""

    clip: Clip
    # For each frame, the latest time at which its first sample can have left.
    frame_times: list[float] = field(default_factory=list)
    dropped: bool = False

    def sent_at(self, clip_s: float) -> float:
        """The wall time of the sample that lies `clip_s` into the clip."""
        index = min(int(clip_s / FRAME_S), len(self.frame_times) - 1)
        # A late event loop only ever overstates a frame's time, so the next few frames correct it.
        following = enumerate(self.frame_times[index : index + 10], index)
        return min(at - number * FRAME_S for number, at in following) + clip_s

    @property
    def started_at(self) -> float:
        return self.sent_at(self.clip.speech_start_s)

    @property
    def ended_at(self) -> float:
        return self.sent_at(self.clip.speech_end_s)

    def has_sent(self, clip_s: float) -> bool:
        return len(self.frame_times) * FRAME_S >= clip_s and time.time() >= self.sent_at(clip_s)

    @property
    def finished(self) -> bool:
        """Whether the last word has left. The clip's trailing silence may still be playing."""
        return self.dropped or self.has_sent(min(self.clip.speech_end_s, self.clip.seconds))


class Microphone:
    """Always open: between clips it sends `background` in a loop, which is silence unless set."""

    def __init__(self) -> None:
        self.source = SoundSource(RATE, 1, queue_size_ms=int(QUEUE_S * 1000))
        self.background = np.zeros(_FRAME, np.float32)
        self._speech: Speech | None = None
        self._task = asyncio.create_task(self._send())

    def play(self, clip: Clip) -> Speech:
        """Starts the clip, in place of whatever is left of the one before."""
        self.hush()
        self._speech = Speech(clip)
        return self._speech

    def hush(self) -> None:
        if self._speech:
            self._speech.dropped = True
        self._speech = None

    async def _send(self) -> None:
        sent = 0
        while True:
            samples = self.background.take(np.arange(sent, sent + _FRAME) % len(self.background))
            sent += _FRAME
            if speech := self._speech:
                start = len(speech.frame_times) * _FRAME
                part = speech.clip.samples[start : start + _FRAME]
                samples[: len(part)] = part
                if start > len(speech.clip.samples) + RATE // 4:
                    self._speech = None
            await self.source.capture_frame(rtc.AudioFrame(to_pcm(samples).tobytes(), RATE, 1, _FRAME))
            if speech:
                # The call returns when the queue has drained to its size, with this frame last in it.
                speech.frame_times.append(time.time() + QUEUE_S - FRAME_S)

    async def aclose(self) -> None:
        self.hush()
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)
        await self.source.aclose()


@dataclass(frozen=True, eq=False)
class Sound:
    """What an ear received over some time."""

    samples: np.ndarray  # float32 at RATE
    audible_at: list[float]  # the wall time of each 10 ms that could be heard
    gaps_s: list[float]  # each silence between two audible sounds

    @property
    def silent(self) -> bool:
        return not self.audible_at

    @property
    def started_at(self) -> float:
        return self.audible_at[0]

    @property
    def ended_at(self) -> float:
        return self.audible_at[-1] + 0.01

    @property
    def seconds(self) -> float:
        return 0.0 if self.silent else self.ended_at - self.started_at

    @functools.cached_property
    def text(self) -> str:
        return transcribe(self.samples)

    @property
    def words(self) -> list[str]:
        return words(self.text)


class Ear:
    """Keeps the sound of the tracks that it is given, each 10 ms with its time of arrival."""

    def __init__(self, frame_ms: int = 10) -> None:
        """Longer frames cost less. The SDK fills them in real time, so their parts are dated back."""
        self._frame_ms = frame_ms
        self._frames: list[tuple[float, bytes]] = []
        self._audible_at: list[float] = []
        self._tasks: dict[str, asyncio.Task] = {}

    def attach(self, track: rtc.Track) -> None:
        self.detach(track.sid)
        self._tasks[track.sid] = asyncio.create_task(self._receive(track))

    def detach(self, sid: str) -> None:
        if task := self._tasks.pop(sid, None):
            task.cancel()

    @property
    def attached(self) -> bool:
        return bool(self._tasks)

    async def _receive(self, track: rtc.Track) -> None:
        stream = rtc.AudioStream(track, sample_rate=RATE, num_channels=1, frame_size_ms=self._frame_ms)
        try:
            async for event in stream:
                self._keep(event.frame.data.tobytes(), time.time())
        finally:
            await stream.aclose()

    def _keep(self, pcm: bytes, now: float) -> None:
        size = 2 * RATE // 100
        parts = from_pcm(pcm[: len(pcm) - len(pcm) % size]).reshape(-1, size // 2)
        for number, power in enumerate(np.square(parts).mean(axis=1).tolist()):
            at = max(now - (len(parts) - 1 - number) / 100, self._frames[-1][0] if self._frames else 0)
            self._frames.append((at, pcm[number * size : (number + 1) * size]))
            if power > AUDIBLE**2 / 2:
                self._audible_at.append(at)

    def audible_after(self, since: float) -> list[float]:
        return self._audible_at[bisect.bisect_left(self._audible_at, since) :]

    @property
    def quiet_s(self) -> float:
        return time.time() - self._audible_at[-1] if self._audible_at else float("inf")

    def sound(self, since: float, until: float = float("inf")) -> Sound:
        first = bisect.bisect_left(self._frames, since, key=lambda frame: frame[0])
        pcm = b"".join(data for at, data in self._frames[first:] if at <= until)
        audible = [at for at in self.audible_after(since) if at <= until]
        return Sound(from_pcm(pcm), audible, [float(gap) - 0.01 for gap in np.diff(audible) if gap > 0.05])

    async def aclose(self) -> None:
        tasks = list(self._tasks.values())
        for sid in list(self._tasks):
            self.detach(sid)
        await asyncio.gather(*tasks, return_exceptions=True)
