import subprocess
import sys

import pytest

from roomtone.sound_source import SoundSource

# Long queues widen the moment in which a closing can meet the thread that drains them.
CLOSES_FULL_SOURCES = """
import asyncio
from livekit import rtc
from roomtone.sound_source import SoundSource

async def main():
    sound = rtc.AudioFrame(bytes(2 * 480_000), 24_000, 1, 480_000)
    for _ in range(15):
        sources = [SoundSource(24_000, 1, queue_size_ms=40_000) for _ in range(40)]
        for source in sources:
            await source.capture_frame(sound)
        for source in sources:
            await source.aclose()

asyncio.run(main())
"""


@pytest.mark.slow
def test_closing_with_sound_in_it_neither_hangs_nor_crashes():
    run = subprocess.run([sys.executable, "-c", CLOSES_FULL_SOURCES], capture_output=True, timeout=60)

    assert run.returncode == 0, run.stderr


async def test_it_can_be_closed_twice():
    source = SoundSource(24_000, 1)

    await source.aclose()
    await source.aclose()

    assert source.queued_duration == 0
