"""What `agent/sdk_traffic.py` takes for granted of the SDK's insides."""

import asyncio
import subprocess
import sys
from contextlib import aclosing

import pytest
from livekit import rtc

from agent.sdk_traffic import wake_only_for
from tests.support.sound import is_its_frame


class CountingLoop:
    """The running loop, as a stream is given it."""

    def __init__(self):
        self.wakings = 0
        self._loop = asyncio.get_running_loop()
        self.create_task = self._loop.create_task

    def call_soon_threadsafe(self, *call):
        self.wakings += 1
        self._loop.call_soon_threadsafe(*call)


async def test_a_stream_is_not_woken_for_the_frames_of_another():
    async with aclosing(rtc.AudioSource(16000, 1)) as source:
        track = rtc.LocalAudioTrack.create_audio_track("microphone", source)
        kept, stock = CountingLoop(), CountingLoop()
        seldom = [rtc.AudioStream(track, loop=loop, frame_size_ms=60_000) for loop in (kept, stock)]
        wake_only_for(seldom[0], is_its_frame)
        often = rtc.AudioStream(track, frame_size_ms=10)
        wake_only_for(often, is_its_frame)
        for _ in range(5):
            await anext(often)
        wakings = kept.wakings, stock.wakings
        for stream in (*seldom, often):
            await stream.aclose()
    assert wakings[0] == 0 and wakings[1] >= 5


FAILS_TO_CONNECT = """
import asyncio, contextlib, logging, os, sys
from livekit import rtc
from agent.sdk_traffic import start_sdk

async def main():
    start_sdk(with_its_log=sys.argv[1] == "True")
    await asyncio.sleep(0.3)
    logging.basicConfig(level=logging.DEBUG)
    with contextlib.suppress(rtc.ConnectError):
        await rtc.Room().connect("nonsense", "no token")
    await asyncio.sleep(0.3)
    os._exit(0)

asyncio.run(main())
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_wanted", [True, False])
def test_the_native_log_comes_only_when_it_is_wanted(is_wanted):
    command = [sys.executable, "-c", FAILS_TO_CONNECT, str(is_wanted)]
    assert bool(subprocess.run(command, capture_output=True, check=True, timeout=60).stderr) == is_wanted
