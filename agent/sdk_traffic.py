"""Starts LiveKit's native SDK without its log. It has no public way to, so this alone uses its insides.

The SDK's version is pinned. This file's test fails if another one moves them.
"""

import os

from livekit import rtc
from livekit.rtc._ffi_client import FfiClient, ffi_event_callback

from agent.denormals import flushed_to_zero


def start_sdk(*, with_its_log: bool) -> None:
    """Call before any job: the SDK makes its client on first use, with no lock.

    Its log is all of WebRTC's verbose lines, each of which waits for the GIL in a queue with no bound.
    While agents come and go they are written faster than that, and the worker grows by what is waiting.
    """
    os.environ.setdefault("RUST_LOG", "off")  # Or they would go to stderr, past the masking of secrets.
    with flushed_to_zero():
        library = FfiClient.instance._ffi_lib  # noqa: SLF001
        library.livekit_ffi_initialize(ffi_event_callback, with_its_log, b"python", rtc.__version__.encode())
