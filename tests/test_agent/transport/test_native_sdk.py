"""What `agent/transport/native_sdk.py` takes for granted of the SDK's insides."""

import subprocess
import sys

import pytest

FAILS_TO_CONNECT = """
import asyncio, contextlib, logging, os, sys
from livekit import rtc
from agent.transport.native_sdk import start_sdk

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
