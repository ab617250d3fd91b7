"""A phone in a process of its own, so that a test can freeze it.

`python -m tests.support.lone_phone URL ROOM` with ROOMTONE_API_KEY set. It speaks each line of its input.
"""

import asyncio
import contextlib
import os
import sys
import time
from collections.abc import AsyncIterator

import aiohttp
from livekit import rtc
from livekit.rtc.participant import PublishTrackError

from tests.support.phone import Phone
from tests.support.recordings import synthesise

# How long the SDK may try to resume before the phone starts afresh.
RESUME_S = 5.0
FROZEN_S = 20.0
CANNOT_JOIN_YET = (rtc.ConnectError, PublishTrackError, aiohttp.ClientError, TimeoutError)


@contextlib.asynccontextmanager
async def staying_in_room(phone: Phone) -> AsyncIterator[None]:
    """Joins again with a fresh token when the connection is lost or keeps failing, as the page does."""

    async def watch() -> None:
        connected_at = time.monotonic()
        while not done.is_set():
            state = phone.room.connection_state
            # After a freeze the SDK may still say that it is connected. The page rejoins then too.
            was_frozen = time.monotonic() - connected_at > FROZEN_S
            if state == rtc.ConnectionState.CONN_CONNECTED and not was_frozen:
                connected_at = time.monotonic()
            elif state == rtc.ConnectionState.CONN_DISCONNECTED or time.monotonic() - connected_at > RESUME_S:
                with contextlib.suppress(*CANNOT_JOIN_YET):
                    await phone.join(wait_for_agent=False)
                    connected_at = time.monotonic()
            await asyncio.sleep(0.25)

    done = asyncio.Event()
    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        done.set()  # Not cancelled: 15 s after a cancelled connection, the SDK ends the whole process.
        await watching


async def main(url: str, room: str) -> None:
    async def token() -> dict:
        headers = {"Authorization": f"Bearer {os.environ['ROOMTONE_API_KEY']}"}
        async with aiohttp.request(
            "POST", f"{url}/api/token", json={"room_name": room}, headers=headers
        ) as answer:
            answer.raise_for_status()  # A box that is busy for a moment is asked again.
            return await answer.json()

    synthesise("Hello.")  # Loading the voice would stall the microphone in mid-call.
    phone = Phone(token)
    await phone.join(wait_for_agent=False)
    async with staying_in_room(phone):
        while line := await asyncio.to_thread(sys.stdin.readline):
            with contextlib.suppress(TimeoutError):  # It was frozen before the clip's end.
                await phone.speak(line.strip())
    os._exit(0)  # LiveKit's native threads can panic while the interpreter shuts down.


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
