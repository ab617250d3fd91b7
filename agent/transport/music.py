"""The agent's second track: what the token server says that the room is playing, in stereo."""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, suppress
from typing import Literal

import av
import numpy as np
from livekit import rtc

from agent.audio.decoding import CHUNK_S, MUSIC_RATE, Chunk, decoded
from agent.audio.echo import OwnSound
from agent.audio.samples import SAMPLE_RATE
from agent.audio.sleep_sounds import sleep_sound
from agent.runtime import clock
from roomtone import link
from roomtone.media import MEDIA_PATH, MOST_VOLUME, MUSIC_TRACK, Playing
from roomtone.sound_source import SoundSource

log = logging.getLogger(__name__)

# Further ahead, and it dips late; less, and a busy moment in Python is a gap.
AHEAD_S = 0.25
DECODED_AHEAD_S = 5.0
BITS_PER_S = 160_000
DB_A_STEP, DIP_DB = 3.5, 20
# It dips at once, and comes back over about a second.
RISE_DB_A_CHUNK = 2.0
REPORT_EVERY_S = 1.0
# Before each new try at a stream that has dropped. Together they outlast a router's restart.
RETRY_PAUSES_S = (0.2, 1, 2, 5, 10, 15, 30, 30, 30, 30)
_SONG_TRIES = 4  # enough for a restart of the token server

Ending = Literal["ended", "failed"]


class _Decoder:
    """Reads ahead on a thread of its own, since the network may stall."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self._ready = queue.Queue[Chunk | Ending](round(DECODED_AHEAD_S / CHUNK_S))
        self._closed = threading.Event()
        threading.Thread(target=self._read, args=(chunks,), name="music", daemon=True).start()

    def take(self) -> Chunk | Ending | None:
        with suppress(queue.Empty):
            return self._ready.get_nowait()
        return None

    def close(self) -> None:
        self._closed.set()
        while self.take() is not None:
            pass

    def _read(self, chunks: Iterator[Chunk]) -> None:
        ending: Ending = "failed"
        try:
            for chunk in chunks:
                if self._closed.is_set():
                    return
                self._ready.put(chunk)
            ending = "ended"
        except (av.FFmpegError, EOFError) as error:
            log.debug("The music broke off: %s", type(error).__name__)
        finally:
            self._ready.put(ending)


class Music:
    def __init__(self, room: rtc.Room, server_url: str, send: Callable[[link.Progress], object]) -> None:
        self.own_sound = OwnSound(SAMPLE_RATE)
        self._room, self._server_url, self._send = room, server_url, send
        self._playing: Playing | None = None
        self._changed = asyncio.Event()
        self._position: tuple[str, float] = "", 0.0  # by key
        self._gain_db = -60.0

    @property
    def is_sounding(self) -> bool:
        return clock.now() < self.own_sound.ends_at

    def follow(self, playing: Playing | None) -> None:
        before, self._playing = self._wanted, playing
        if before != self._wanted:
            self._changed.set()

    @property
    def _wanted(self) -> str | None:
        playing = self._playing
        return playing.key if playing and not (playing.paused or playing.player) else None

    async def run(self, is_dipped: Callable[[], bool]) -> None:
        """The track is there only while something plays, since even its silence costs work."""
        while True:
            await self._changed.wait()
            async with AsyncExitStack() as closing:
                source = await self._publish(closing) if self._wanted else None
                self._changed.clear()
                while source and self._wanted and self._playing:
                    async with asyncio.TaskGroup() as tasks:
                        playing = tasks.create_task(self._play(self._playing, source, is_dipped))
                        await self._changed.wait()
                        self._changed.clear()
                        playing.cancel()

    async def _publish(self, closing: AsyncExitStack) -> SoundSource:
        source, me = SoundSource(MUSIC_RATE, 2, queue_size_ms=1000), self._room.local_participant
        closing.push_async_callback(source.aclose)
        options = rtc.TrackPublishOptions(
            source=rtc.TrackSource.SOURCE_SCREENSHARE_AUDIO, dtx=False, red=False
        )
        options.audio_encoding.max_bitrate = BITS_PER_S
        publication = await me.publish_track(
            rtc.LocalAudioTrack.create_audio_track(MUSIC_TRACK, source), options
        )

        async def unpublish() -> None:
            if not (task := asyncio.current_task()) or not task.cancelling():  # Leaving the room does it too.
                await asyncio.sleep(self.own_sound.ends_at - clock.now())
                await me.unpublish_track(publication.sid)

        closing.push_async_callback(unpublish)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(publication.wait_for_subscription()), 2)
        return source

    async def _play(self, playing: Playing, source: SoundSource, is_dipped: Callable[[], bool]) -> None:
        item, failures = playing.item, 0
        if self._position[0] != playing.key:
            self._position = playing.key, playing.position_s
        while True:
            began_s, url = self._position[1], f"{self._server_url}{MEDIA_PATH}/{playing.key}"
            chunks = (
                sleep_sound(item.title)
                if item.kind == "sound"
                else decoded(url, began_s * (item.kind != "radio"))
            )
            ending = await self._pump(_Decoder(chunks), source, is_dipped)
            failures = 1 if self._position[1] > began_s + 1 else failures + 1
            if item.kind == "radio" or not self._position[1]:
                ending = "failed"
            if ending == "ended" or failures > (_SONG_TRIES if item.kind == "song" else len(RETRY_PAUSES_S)):
                self._send(link.Progress(key=playing.key, position_s=self._position[1], state=ending))
                return
            await asyncio.sleep(RETRY_PAUSES_S[failures - 1])

    async def _pump(self, decoder: _Decoder, source: SoundSource, is_dipped: Callable[[], bool]) -> Ending:
        reported_at = clock.now()
        try:
            while not isinstance(chunk := decoder.take(), str):
                if chunk is None:
                    await asyncio.sleep(CHUNK_S / 4)
                    continue
                await self._hand_over(self._levelled(chunk, is_dipped()), source)
                key, position_s = self._position = self._position[0], self._position[1] + CHUNK_S
                if clock.now() - reported_at >= REPORT_EVERY_S:
                    reported_at = clock.now()
                    self._send(link.Progress(key=key, position_s=position_s, state="playing"))
                await asyncio.sleep(self.own_sound.ends_at - AHEAD_S - clock.now())
            return chunk
        finally:
            decoder.close()

    def _levelled(self, chunk: Chunk, is_dipped: bool) -> Chunk:
        volume = self._playing.volume if self._playing else 1
        wanted_db = DB_A_STEP * (volume - MOST_VOLUME) - DIP_DB * is_dipped
        before_db = self._gain_db if self.is_sounding else wanted_db
        self._gain_db = min(wanted_db, before_db + RISE_DB_A_CHUNK)
        gains = np.linspace(10 ** (before_db / 20), 10 ** (self._gain_db / 20), len(chunk), dtype=np.float32)
        return np.asarray(chunk * gains[:, None], np.int16)

    async def _hand_over(self, chunk: Chunk, source: SoundSource) -> None:
        mono = chunk.reshape(-1, 2 * MUSIC_RATE // SAMPLE_RATE).mean(axis=1).astype(np.int16)
        self.own_sound.add(mono.tobytes(), max(clock.now(), self.own_sound.ends_at))
        await source.capture_frame(rtc.AudioFrame(chunk.tobytes(), MUSIC_RATE, 2, len(chunk)))
