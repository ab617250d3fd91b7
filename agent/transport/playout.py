"""The agent's audio track, with an exact playhead.

The framework's own output waits for a listener for ever, loses 200 ms of speech at each pause, and
guesses which words have been heard.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from livekit import rtc
from livekit.agents.voice import io

from agent.audio.echo import OwnSound
from agent.audio.upsampling import Upsampler
from agent.dialog.turn import BYTES_PER_S, LINE, Line
from agent.runtime import clock
from agent.tts.engine import SAMPLE_RATE
from roomtone.sound_source import SoundSource

# Sound is handed over at least this far ahead, so that a busy moment in Python leaves no gap.
AHEAD_S = 0.5
# And this much more at a time, since each piece is a round trip through the SDK.
PIECE_S = 0.6
TICK_S = 0.06
# A track that takes no sound for this long is dead, and the job ends so that another takes the room.
STUCK_S = 3.0
# The track is encoded in silence too. At this rate Opus skips its speech coder, most of the work.
BITS_PER_S = 96_000
# Opus's own. At any other, the SDK would resample the silence as well.
TRACK_RATE = 2 * SAMPLE_RATE
_TEN_MS = BYTES_PER_S // 100
_KNEE = 0.7


class Playout(io.AudioOutput):
    def __init__(self, on_played: Callable[[Line, bytes], None], volume: Callable[[], float]) -> None:
        super().__init__(
            label="roomtone", capabilities=io.AudioOutputCapabilities(pause=False), sample_rate=SAMPLE_RATE
        )
        self.source = _new_source()
        self.own_sound = OwnSound(SAMPLE_RATE)
        self._upsampler = Upsampler()
        self._on_played = on_played
        self._volume = volume
        self._chime = b""
        self._chime_ends_at = 0.0
        self._pending = bytearray()  # from the playhead on
        self._lines: deque[Line] = deque()
        self._handed_over = 0  # of the pending bytes
        self._advanced_at = 0.0
        self._played = 0
        self._is_open = self._is_complete = self._has_started = self._is_paused = False
        self._wake = asyncio.Event()

    async def publish(self, room: rtc.Room) -> rtc.LocalTrackPublication:
        track = rtc.LocalAudioTrack.create_audio_track("voice", self.source)
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
        options.audio_encoding.max_bitrate = BITS_PER_S
        return await room.local_participant.publish_track(track, options)

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        self._is_open = True
        line: Line = frame.userdata[LINE]
        if line.reply.is_over:  # The session learns of an interruption a moment after us.
            return
        if line not in self._lines:
            self._lines.append(line)
        sound = _as_played(frame.data.tobytes(), self._volume())
        line.size += len(sound)
        self._pending += sound
        self._wake.set()

    def flush(self) -> None:
        super().flush()
        self._is_complete = self._is_open
        self._wake.set()

    def clear_buffer(self) -> None:
        self.silence()
        if self._is_open:
            super().flush()
            self._finish(interrupted=True)

    def silence(self) -> None:
        """Drops all that has not been played."""
        self._take_back()
        self._pending.clear()
        self._lines.clear()

    def chime(self, sound: bytes) -> None:
        """Dropped if a reply is playing, and cut short by one that begins."""
        self._chime = _as_played(sound, self._volume())
        self._wake.set()

    def set_paused(self, is_paused: bool) -> None:
        """Pauses at the playhead, and goes on from there."""
        if is_paused and not self._is_paused:
            self._take_back()
        self._is_paused = is_paused
        self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            self._advance()
            if self._chime:
                await self._play_chime()
            if not self._is_paused:
                await self._hand_over()
            if self._is_complete and not self._pending:
                self._finish(interrupted=False)
            with suppress(TimeoutError):
                async with asyncio.timeout(min(TICK_S, self._handed_over / BYTES_PER_S) or None):
                    await self._wake.wait()

    async def _play_chime(self) -> None:
        sound, self._chime, now = self._chime, b"", clock.now()
        if not (self._pending or self._has_started) and now > self._chime_ends_at:
            self._chime_ends_at = now + len(sound) / BYTES_PER_S
            await self._send(Upsampler().doubled(sound))
            self.own_sound.add(sound, now)

    async def _send(self, sound: bytes) -> None:
        async with asyncio.timeout(STUCK_S):
            await self.source.capture_frame(rtc.AudioFrame(sound, TRACK_RATE, 1, len(sound) // 2))

    async def _hand_over(self) -> None:
        if self._handed_over > AHEAD_S * BYTES_PER_S:
            return
        sound = bytes(self._pending[self._handed_over : round((AHEAD_S + PIECE_S) * 100) * _TEN_MS])
        if not sound:
            return
        if not self._handed_over:
            self._advanced_at, self._upsampler = clock.now(), Upsampler()
            if self._chime_ends_at > self._advanced_at:
                self.source.clear_queue()
                self._chime_ends_at = 0.0
            self._lines[0].started_at = self._lines[0].started_at or self._advanced_at
        starts_at = self._advanced_at + self._handed_over / BYTES_PER_S
        self._handed_over += len(sound)
        if not self._has_started:
            self._has_started = True
            self.on_playback_started(created_at=time.time())
        await self._send(self._upsampler.doubled(sound))
        if self._handed_over:
            self.own_sound.add(sound, starts_at)

    def _advance(self) -> None:
        now = clock.now()
        left = min(self._handed_over, int((now - self._advanced_at) * 100) * _TEN_MS)
        self._advanced_at += left / BYTES_PER_S
        self._handed_over -= left
        self._played += left
        while left:
            line = self._lines[0]
            step = min(left, line.size - line.played)
            line.played += step
            left -= step
            line.started_at = line.started_at or now
            line.sounded_at = line.reply.active_at = now
            if line.played == line.size:
                self._lines.popleft()
            self._on_played(line, bytes(self._pending[:step]))
            del self._pending[:step]

    def _take_back(self) -> None:
        self._advance()
        if self._handed_over:
            self.source.clear_queue()
            self.own_sound.cut_at(clock.now() + 0.02)
            self._handed_over = 0

    def _finish(self, *, interrupted: bool) -> None:
        position_s, self._played = self._played / BYTES_PER_S, 0
        self._is_open = self._is_complete = self._has_started = False
        self.on_playback_finished(playback_position=position_s, interrupted=interrupted)


def _new_source() -> SoundSource:
    """Its thread wakes every 10 ms from now on. In step with the other rooms', they share one waking."""
    time.sleep(-time.monotonic() % 0.01)
    return SoundSource(TRACK_RATE, 1, queue_size_ms=2000)


def _as_played(sound: bytes, volume: float) -> bytes:
    if volume != 1:
        samples = np.frombuffer(sound, np.int16) / 32768 * volume
        # Peaks are rounded off, where they would crackle.
        beyond = (np.abs(samples) - _KNEE).clip(min=0)
        samples -= np.sign(samples) * (beyond - (1 - _KNEE) * np.tanh(beyond / (1 - _KNEE)))
        sound = np.asarray(samples * 32767, dtype=np.int16).tobytes()
    # The source holds back anything short of 10 ms.
    return sound + bytes(-len(sound) % _TEN_MS)
