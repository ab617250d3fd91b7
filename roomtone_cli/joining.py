"""Connects a client on LiveKit's Python SDK to a room."""

import asyncio

from livekit import rtc


async def connect(room: rtc.Room, url: str, token: str, options: rtc.RoomOptions | None = None) -> None:
    """Safe to cancel. If `Room.connect` itself is cancelled, the SDK ends the whole process 15 s later."""
    connecting = asyncio.create_task(room.connect(url, token, options or rtc.RoomOptions()))
    try:
        await asyncio.shield(connecting)
    except asyncio.CancelledError:
        await asyncio.wait([connecting])
        if not connecting.cancelled() and not connecting.exception():
            await asyncio.wait([asyncio.create_task(room.disconnect())], timeout=2)
        raise
