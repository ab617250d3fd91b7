"""Passes each microphone through its noise gate on arrival, so that a silent room's thread sleeps."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from livekit import rtc

from agent.audio.noise_gate import Gate
from agent.audio.samples import SAMPLE_RATE, WINDOW_S, Samples
from agent.transport.native_sdk import SoundStream


def follow(
    track: rtc.Track, is_lively: Callable[[], bool], deliver: Callable[[list[Samples]], object]
) -> Future[None]:
    """Until the track ends or this is cancelled. Both functions are called on a thread of the SDK's.

    While `is_lively`, every window is delivered at once. Otherwise the gate decides.
    """
    following, gate = Future[None](), Gate()

    def take(pcm: bytes) -> None:
        try:
            if passed := gate.passed(pcm, held_open=is_lively()):
                deliver(passed)
        except Exception as error:  # One microphone's failure is no other's.
            end(error)

    def end(error: Exception | None = None) -> None:
        with suppress(InvalidStateError):  # It has ended already.
            following.set_exception(error) if error else following.set_result(None)

    try:
        stream = SoundStream(track, SAMPLE_RATE, round(WINDOW_S * 1000), take, end)
    except Exception as error:
        end(error)
    else:
        following.add_done_callback(lambda _: stream.close())
    return following
