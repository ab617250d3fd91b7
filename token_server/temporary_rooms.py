"""Deletes the rooms that guests or `roomtone doctor` made, once nobody uses them."""

import asyncio
from contextlib import suppress

from token_server.box import Box
from token_server.store.database import StoreError

# A room must be unused at two looks in a row, so a reload or a restart does not end it.
LOOK_EVERY_S = 30.0


async def sweep(box: Box) -> None:
    def is_unused(name: str) -> bool:
        room = box.rooms.get(name)
        return bool(room and room.is_temporary) and box.dispatcher.is_idle(name) and not box.timers.all(name)

    unused: list[str] = []
    while True:
        await asyncio.sleep(LOOK_EVERY_S)
        for name in filter(is_unused, unused):
            with suppress(StoreError):
                await box.delete_room(name)
        unused = [room.name for room in box.rooms.all() if is_unused(room.name)]
