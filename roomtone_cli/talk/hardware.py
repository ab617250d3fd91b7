"""A real microphone and loudspeaker.

The SDK's `MediaDevices` works in blocks of 100 ms, at one rate only, and does not notice a device that goes.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from livekit import rtc

from roomtone.errors import SetupError
from roomtone_cli.talk.buffer import PlayBuffer, mixed
from roomtone_cli.talk.cleaning import Cleaner, ZeroWatch, frame_of
from roomtone_cli.talk.devices import Device, Role, portaudio
from roomtone_cli.talk.terminal import tell

# Each is a whole number of samples in 10 ms. A bare ALSA device takes only its own rate and channels.
_RATES = (48000, 44100, 32000, 16000, 8000)
_CHANNELS = {"microphone": (1, 2, 4, 6, 8), "speaker": (2, 1, 4, 6, 8)}
# Less, and a busy Raspberry Pi crackles.
LATENCY_S = 0.04
GONE_AFTER_S = 2.0
# PortAudio prints several lines for each attempt that fails, so they become rare.
LONGEST_RETRY_S = 10.0
_MOST_WAITING_FRAMES = 100
# PortAudio may not open or close two streams at once.
_REOPENING = threading.Lock()


class _Stream:
    """Keeps one device open, 10 ms a block. `on_block` is called on PortAudio's thread."""

    def __init__(self, device: Device, role: Role, on_block: Callable[[Any], None]) -> None:
        self._library = library = portaudio()
        self._label = f"{role} {device.name}"
        self._on_block = on_block
        self._called_at = 0.0
        self._kind = library.InputStream if role == "microphone" else library.OutputStream
        check = library.check_input_settings if role == "microphone" else library.check_output_settings
        cause: Exception | None = None
        for self.rate in _RATES:
            for channels in _CHANNELS[role]:
                self._form = {"device": device.number, "samplerate": self.rate, "channels": channels}
                try:
                    check(dtype="int16", **self._form)
                    return
                except library.PortAudioError as error:
                    cause = cause or error
        raise self._unusable(cause)

    def open(self) -> None:
        try:
            self._stream = self._kind(
                dtype="int16",
                blocksize=self.rate // 100,
                latency=LATENCY_S,
                callback=self._call,
                **self._form,
            )
            self._stream.start()
        except self._library.PortAudioError as error:
            raise self._unusable(error) from None

    async def keep_open(self) -> None:
        attempts = 0
        while True:
            since = time.monotonic()
            await asyncio.sleep(min(max(GONE_AFTER_S, attempts), LONGEST_RETRY_S))
            if self._called_at > since:
                if attempts:
                    tell(f"The {self._label} is back.")
                attempts = 0
                continue
            if not attempts:
                tell(
                    f"The {self._label} has stopped. Check its cable and the sound system; it is tried again."
                )
            attempts += 1
            await asyncio.to_thread(self._reopen)

    def _reopen(self) -> None:
        with _REOPENING, suppress(SetupError):
            self._stream.close()
            self.open()

    def _call(self, block: Any, *_: object) -> None:
        self._called_at = time.monotonic()
        self._on_block(block)

    def _unusable(self, cause: Exception | None) -> SetupError:
        return SetupError(
            f"The {self._label} cannot be opened: {cause.args[0] if cause else ''}. Close the program that "
            "holds it, or choose another from `roomtone talk --list-devices`."
        )


class DeviceMicrophone:
    def __init__(self, device: Device, cleaner: Cleaner | None) -> None:
        self.name = device.name
        self._cleaner = cleaner
        self._loop = asyncio.get_running_loop()
        self._zeros = ZeroWatch(device.name)
        self._frames: asyncio.Queue[rtc.AudioFrame] = asyncio.Queue(_MOST_WAITING_FRAMES)
        self._stream = _Stream(device, "microphone", self._on_block)
        # With no queue: the device sets the pace, and sound would pile up behind a slower clock.
        self.source = rtc.AudioSource(self._stream.rate, 1, queue_size_ms=0)
        self._stream.open()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._stream.keep_open())
            while True:
                await self.source.capture_frame(await self._frames.get())

    def _on_block(self, block: Any) -> None:
        self._loop.call_soon_threadsafe(self._take, block[:, 0].tobytes())

    def _take(self, pcm: bytes) -> None:
        frame = frame_of(pcm, self._stream.rate)
        if news := self._zeros.news(frame):
            tell(news)
        if self._cleaner:  # Here, so that it gets what was played and what was heard in their true order.
            self._cleaner.clean(frame)
        if self._frames.full():
            self._frames.get_nowait()
        self._frames.put_nowait(frame)


class DeviceSpeaker:
    def __init__(self, device: Device, cleaner: Cleaner | None) -> None:
        self.name = device.name
        self._cleaner = cleaner
        self._loop = asyncio.get_running_loop()
        self._stream = _Stream(device, "speaker", self._on_block)
        self.rate = self._stream.rate
        self._buffer, self._music = PlayBuffer(self.rate), PlayBuffer(self.rate, 2)
        self._stream.open()

    def play(self, pcm: bytes) -> None:
        self._buffer.add(pcm)

    def play_music(self, stereo_pcm: bytes) -> None:
        self._music.add(stereo_pcm)

    async def run(self) -> None:
        await self._stream.keep_open()

    def _on_block(self, block: Any) -> None:
        block[:] = mixed(self._buffer.take(2 * len(block)), self._music, block.shape[1])
        if self._cleaner:
            pcm = block.mean(axis=1).astype(np.int16).tobytes()
            self._loop.call_soon_threadsafe(self._cleaner.played, frame_of(pcm, self.rate))
