"""Cuts what LiveKit's native SDK sends to Python. It has no public way to, so this alone uses its insides.

The SDK's version is pinned. This file's tests, or the intake's, fail if another one moves them.
"""

# ruff: noqa: SLF001

import ctypes
import os
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from livekit import rtc
from livekit.rtc._ffi_client import FfiClient, FfiHandle, ffi_event_callback
from livekit.rtc._proto.audio_frame_pb2 import AudioStreamEvent, AudioStreamType
from livekit.rtc._proto.ffi_pb2 import FfiEvent, FfiRequest

from agent.denormals import flushed_to_zero
from agent.overflow import OVERFLOW
from roomtone.cores import on_sound_cores, usable_cores

# What a room acts on besides its own events. Every other answer has a subscription of its own.
_FOR_ANY_ROOM = ("rpc_method_invocation", "publish_track", "unpublish_track")

# Has a step taken on another thread, after those posted before it.
Post = Callable[[Callable[[], None]], None]

_streams: dict[int, "SoundStream"] = {}
_opening = threading.Lock()
_sdk_thread = threading.local()


def start_sdk(*, with_its_log: bool) -> None:
    """Call before any job: the SDK makes its client on first use, with no lock.

    Its log is all of WebRTC's verbose lines, each of which waits for the GIL in a queue with no bound.
    While agents come and go they are written faster than that, and the worker grows by what is waiting.
    """
    os.environ.setdefault("RUST_LOG", "off")  # Or they would go to stderr, past the masking of secrets.
    # It would start one for each core that it may use. A lone one holds up all rooms as it waits for the GIL.
    os.environ.setdefault("TOKIO_WORKER_THREADS", str(max(2, usable_cores() // 2)))
    with on_sound_cores(), flushed_to_zero():
        library = FfiClient.instance._ffi_lib
        library.livekit_ffi_initialize(ffi_event_callback, with_its_log, b"python", rtc.__version__.encode())


def keep_to_itself(room: rtc.Room) -> None:
    """It is otherwise woken for the events of every room. It must be connected."""

    def is_its_news(event: FfiEvent, handle: int) -> bool:
        return event.room_event.room_handle == handle or event.WhichOneof("message") in _FOR_ANY_ROOM

    wake_only_for(room, is_its_news)


def wake_only_for(listener: rtc.AudioStream | rtc.Room, is_wanted: Callable[[FfiEvent, int], bool]) -> None:
    """`is_wanted` is given each event, and the handle by which events name the listener."""
    assert listener._ffi_handle
    handle, events = listener._ffi_handle.handle, FfiClient.instance.queue
    with events._lock:
        for place, (queue, loop, _) in enumerate(events._subscribers):
            if queue is listener._ffi_queue:
                events._subscribers[place] = (queue, loop, lambda event: is_wanted(event, handle))


class SoundStream:
    """A track's sound as mono PCM. Each frame of an rtc.AudioStream passes all subscribers and two tasks."""

    def __init__(
        self,
        track: rtc.Track,
        sample_rate: int,
        frame_ms: int,
        post: Post,
        on_sound: Callable[[bytes], None],
        on_end: Callable[[], None],
    ) -> None:
        """The calls come through `post`, and none after `close`."""
        self._post, self._on_sound, self._on_end = post, on_sound, on_end
        request = FfiRequest()
        wanted = request.new_audio_stream
        wanted.track_handle, wanted.type = track._ffi_handle.handle, AudioStreamType.AUDIO_STREAM_NATIVE
        wanted.sample_rate, wanted.num_channels, wanted.frame_size_ms = sample_rate, 1, frame_ms
        wanted.queue_size_frames = 0  # No frame is dropped.
        with _opening:
            _divert_frames()
            self._handle = FfiHandle(FfiClient.instance.request(request).new_audio_stream.stream.handle.id)
            _streams[self._handle.handle] = self

    def close(self) -> None:
        self._handle.dispose()

    def _receive(self, event: AudioStreamEvent) -> None:
        if event.HasField("eos"):
            del _streams[self._handle.handle]
            if not self._handle.disposed:
                self._on_end()
            return
        frame = event.frame_received.frame
        pcm = ctypes.string_at(frame.info.data_ptr, 2 * frame.info.samples_per_channel)
        FfiClient.instance._ffi_lib.livekit_ffi_drop_handle(frame.handle.id)
        if not self._handle.disposed:
            self._on_sound(pcm)


@cache
def _divert_frames() -> None:
    events: Any = FfiClient.instance.queue
    to_subscribers = events.put

    def put(event: FfiEvent) -> None:
        sound = event.audio_stream_event
        if stream := _stream_of(sound.stream_handle):
            _adopt_thread()
            stream._post(partial(stream._receive, sound))
        else:
            to_subscribers(event)

    events.put = put


def _stream_of(handle: int) -> SoundStream | None:
    if handle and handle not in _streams:
        with _opening:  # Its first frame may come before its opener has run again.
            return _streams.get(handle)
    return _streams.get(handle)


def _adopt_thread() -> None:
    if not hasattr(_sdk_thread, "is_adopted"):
        _sdk_thread.is_adopted = True
        # Python otherwise makes a thread state for each call, and maps and unmaps memory for it.
        ctypes.pythonapi.PyGILState_Ensure()
        OVERFLOW.enrol()
