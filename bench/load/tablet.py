"""A tablet with an open microphone, made to cost little: it shares the cores with what is measured.

Its sound is handed to the SDK seconds at a time, and the agent's reaches Python only while it listens.
"""

import asyncio
import contextlib
import random
import time
from collections.abc import AsyncIterator, Coroutine

import numpy as np
from livekit import rtc

from bench.latency.material import room_noise
from roomtone.sound_source import SoundSource
from roomtone_cli.joining import connect
from tests.support.phone import AGENT
from tests.support.recordings import RATE, Clip, to_pcm
from tests.support.sound import Ear
from tests.support.waiting import until

TOP_UP_S = 2.0
# Longer than any request. A call that has to wait for room in the queue is woken by every event.
QUEUE_S = 20
JOIN_S = 30
HEARD_FRAME_MS = 100
# Opus takes half the CPU at this rate that it does at the page's.
BITS_PER_S = 96_000


class Tablet:
    def __init__(self, room_name: str, *, microphone: bool) -> None:
        self._has_microphone = microphone
        self.room_name = room_name
        self.ear = Ear(HEARD_FRAME_MS)
        self.replies: list[str] = []
        self._room = rtc.Room()
        self._source = SoundSource(RATE, 1, queue_size_ms=QUEUE_S * 1000)
        self._queued_until = 0.0
        self._unread = 0
        self._tasks: set[asyncio.Task] = set()
        self._room.register_text_stream_handler(
            "lk.transcription", lambda *args: self._spawn(self._read(*args))
        )

    @property
    def agent_state(self) -> str | None:
        agents = [who for who in self._room.remote_participants.values() if who.kind == AGENT]
        return agents[-1].attributes.get("lk.agent.state") if agents else None

    @property
    def has_heard_all(self) -> bool:
        is_read = bool(self.replies) and not self._unread
        return is_read and self.ear.quiet_s > 0.2 and self.agent_state == "listening"

    async def join(self, grant: dict) -> None:
        once = rtc.RtcConfiguration(continual_gathering_policy=rtc.ContinualGatheringPolicy.GATHER_ONCE)
        await connect(
            self._room, grant["server_url"], grant["participant_token"], rtc.RoomOptions(rtc_config=once)
        )
        if self._has_microphone:
            await self._open_microphone()
        await until(lambda: self.agent_state == "listening", f"an agent in {self.room_name}", JOIN_S, 0.05)

    async def _open_microphone(self) -> None:
        self._spawn(self._send_noise())
        track = rtc.LocalAudioTrack.create_audio_track("microphone", self._source)
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE, dtx=False)
        options.audio_encoding.max_bitrate = BITS_PER_S
        publication = await self._room.local_participant.publish_track(track, options)
        await asyncio.wait_for(publication.wait_for_subscription(), JOIN_S)

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        self.ear.attach(await until(self._voice, "the agent's track", JOIN_S))
        async with contextlib.aclosing(self.ear):
            yield

    async def say(self, clip: Clip) -> float:
        """Starts the clip in place of the noise, and gives the wall time of its first sample."""
        self.replies.clear()
        self._source.clear_queue()
        self._queued_until = began = time.time()
        await self._send(clip.samples)
        await self._send(room_noise()[: int(TOP_UP_S * RATE)])
        return began

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._room.isconnected():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._room.disconnect(), 5)
        await self._source.aclose()

    def _voice(self) -> rtc.Track | None:
        everyone = self._room.remote_participants.values()
        return next((each.track for who in everyone for each in who.track_publications.values()), None)

    def _spawn(self, work: Coroutine) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _send_noise(self) -> None:
        noise, size = room_noise(), int(TOP_UP_S * RATE)
        at = random.randrange(len(noise))
        while True:
            if self._queued_until - time.time() < TOP_UP_S:
                await self._send(noise.take(np.arange(at, at + size), mode="wrap"))
                at += size
            await asyncio.sleep(TOP_UP_S / 2)

    async def _send(self, samples: np.ndarray) -> None:
        self._queued_until = max(self._queued_until, time.time()) + len(samples) / RATE
        await self._source.capture_frame(rtc.AudioFrame(to_pcm(samples).tobytes(), RATE, 1, len(samples)))

    async def _read(self, reader: rtc.TextStreamReader, identity: str) -> None:
        self._unread += 1
        with contextlib.suppress(rtc.StreamError):  # Its sender left in mid-sentence.
            text = await reader.read_all()
            if identity != self._room.local_participant.identity:
                self.replies.append(text.strip())
        self._unread -= 1
