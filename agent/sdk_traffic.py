"""Cuts what LiveKit's native SDK sends to Python. It has no public way to, so this alone uses its insides.

The SDK's version is pinned. tests/test_agent/test_sdk_traffic.py fails if another one moves them.
"""

# ruff: noqa: SLF001

import os
from collections.abc import Callable
from typing import Any

from livekit import rtc
from livekit.rtc._ffi_client import FfiClient, ffi_event_callback
from livekit.rtc._proto.ffi_pb2 import FfiEvent

from roomtone.cores import on_sound_cores, usable_cores

# What a room acts on besides its own events. Every other answer has a subscription of its own.
_FOR_ANY_ROOM = ("rpc_method_invocation", "publish_track", "unpublish_track")


def start_sdk(*, with_its_log: bool) -> None:
    """Call before any job: the SDK makes its client on first use, with no lock.

    Its log is all of WebRTC's verbose lines, each of which waits for the GIL in a queue with no bound.
    While agents come and go they are written faster than that, and the worker grows by what is waiting.
    """
    os.environ.setdefault("RUST_LOG", "off")  # Or they would go to stderr, past the masking of secrets.
    # It would start one for each core that it may use. A lone one holds up all rooms as it waits for the GIL.
    os.environ.setdefault("TOKIO_WORKER_THREADS", str(max(2, usable_cores() // 2)))
    with on_sound_cores():
        library = FfiClient.instance._ffi_lib
        library.livekit_ffi_initialize(ffi_event_callback, with_its_log, b"python", rtc.__version__.encode())


def keep_to_itself(listener: rtc.AudioStream | rtc.Room) -> None:
    """Each is otherwise woken for the events of all its kind. A room must be connected."""
    assert listener._ffi_handle
    handle = listener._ffi_handle.handle

    def is_its_frame(event: FfiEvent) -> bool:
        return event.audio_stream_event.stream_handle == handle

    def is_its_news(event: FfiEvent) -> bool:
        return event.room_event.room_handle == handle or event.WhichOneof("message") in _FOR_ANY_ROOM

    _filter(listener._ffi_queue, is_its_news if isinstance(listener, rtc.Room) else is_its_frame)


def _filter(inbox: Any, is_wanted: Callable[[FfiEvent], bool]) -> None:
    events = FfiClient.instance.queue
    with events._lock:
        for place, (queue, loop, _) in enumerate(events._subscribers):
            if queue is inbox:
                events._subscribers[place] = (queue, loop, is_wanted)
