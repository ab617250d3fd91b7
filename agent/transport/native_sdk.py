"""Cuts what LiveKit's native SDK sends to Python. It has no public way to, so this alone uses its insides.

The SDK's version is pinned. This file's tests, or the intake's, fail if another one moves them.
"""

# ruff: noqa: SLF001

import ctypes
import os
import threading
from collections.abc import Callable
from typing import Any

from livekit import rtc
from livekit.rtc._ffi_client import FfiClient, FfiHandle, ffi_cb_fnc, ffi_event_callback
from livekit.rtc._proto.audio_frame_pb2 import AudioStreamEvent, AudioStreamType
from livekit.rtc._proto.ffi_pb2 import FfiEvent, FfiRequest

from agent.runtime.denormals import flushed_to_zero

_streams: dict[int, "SoundStream"] = {}
_opening = threading.RLock()
_started = threading.Event()
_sdk_thread = threading.local()


def start_sdk(*, with_its_log: bool) -> None:
    """Call before any job: the SDK makes its client on first use, with no lock.

    Its log is all of WebRTC's verbose lines, each of which waits for the GIL in a queue with no bound.
    While agents come and go they are written faster than that, and the worker grows by what is waiting.
    """
    os.environ.setdefault("RUST_LOG", "off")  # Or they would go to stderr, past the masking of secrets.
    with flushed_to_zero():
        library = FfiClient.instance._ffi_lib
        library.livekit_ffi_initialize(_on_event, with_its_log, b"python", rtc.__version__.encode())
    _started.set()


class SoundStream:
    """A track's sound as mono PCM, handed over on the SDK's own thread.

    Each frame of an rtc.AudioStream wakes every other stream and two tasks, which a silent room pays all day.
    """

    def __init__(
        self,
        track: rtc.Track,
        sample_rate: int,
        frame_ms: int,
        on_sound: Callable[[bytes], None],
        on_end: Callable[[], None],
    ) -> None:
        """Both functions hold the SDK up, so they must be brief."""
        self._on_sound, self._on_end = on_sound, on_end
        request = FfiRequest()
        wanted = request.new_audio_stream
        wanted.track_handle, wanted.type = track._ffi_handle.handle, AudioStreamType.AUDIO_STREAM_NATIVE
        wanted.sample_rate, wanted.num_channels, wanted.frame_size_ms = sample_rate, 1, frame_ms
        wanted.queue_size_frames = 0  # No frame is dropped.
        with _opening:
            if not _started.is_set():
                start_sdk(with_its_log=False)
            self._handle = FfiHandle(FfiClient.instance.request(request).new_audio_stream.stream.handle.id)
            _streams[self._handle.handle] = self

    def close(self) -> None:
        self._handle.dispose()

    def _receive(self, event: AudioStreamEvent) -> None:
        if event.HasField("eos"):
            del _streams[self._handle.handle]
            self._on_end()
            return
        frame = event.frame_received.frame
        pcm = ctypes.string_at(frame.info.data_ptr, 2 * frame.info.samples_per_channel)
        FfiClient.instance._ffi_lib.livekit_ffi_drop_handle(frame.handle.id)
        if not self._handle.disposed:
            self._on_sound(pcm)


@ffi_cb_fnc  # type: ignore[untyped-decorator]
def _on_event(data: Any, size: int) -> None:
    """Takes the frames of our own streams, and leaves all else to the SDK."""
    event = FfiEvent.FromString(ctypes.string_at(data, size)).audio_stream_event
    if stream := _stream_of(event.stream_handle):
        _keep_thread_state()
        stream._receive(event)
    else:
        ffi_event_callback(data, size)


def _stream_of(handle: int) -> SoundStream | None:
    if handle and handle not in _streams:
        with _opening:  # Its first frame may come before its opener has run again.
            return _streams.get(handle)
    return _streams.get(handle)


def _keep_thread_state() -> None:
    """Python otherwise makes one for each call from a native thread, and maps and unmaps memory for it."""
    if not hasattr(_sdk_thread, "is_kept"):
        _sdk_thread.is_kept = True
        ctypes.pythonapi.PyGILState_Ensure()
