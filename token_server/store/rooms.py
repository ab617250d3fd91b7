"""The rooms that exist, with their settings."""

import asyncio
import sqlite3
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from roomtone.rooms import RoomSettings
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.database import Database

# What was last asked of the assistant: to come when needed, to stay, or to keep out.
Posting = Literal["on_call", "standing", "dismissed"]


@dataclass(frozen=True)
class Room:
    name: str
    settings: RoomSettings = field(default_factory=RoomSettings)
    posting: Posting = "on_call"


class Rooms:
    """Read from memory. A change shows only once it is on the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._rooms: dict[str, Room] = {}
        self._changing = asyncio.Lock()

    async def load(self) -> None:
        for name, settings, posting in await self._database.execute("SELECT * FROM rooms ORDER BY rowid"):
            self._rooms[name] = Room(name, RoomSettings.model_validate_json(settings), posting)

    def all(self) -> list[Room]:
        return list(self._rooms.values())

    def get(self, name: str) -> Room | None:
        return self._rooms.get(name)

    def existing(self, name: str) -> Room:
        if name not in self._rooms:
            raise Refusal(404, "no_such_room", f"There is no room called {name!r}. Check the list of rooms.")
        return self._rooms[name]

    def check_space_for(self, name: str, at_most: int) -> None:
        if name not in self._rooms and len(self._rooms) >= at_most:
            raise Refusal(
                409,
                "too_many_rooms",
                f"There are {len(self._rooms)} rooms already. Use one, or ask the owner to delete one.",
            )

    async def save(
        self, name: str, *, settings: dict[str, Any] | None = None, posting: Posting | None = None
    ) -> Room:
        """Creates the room if it is new, and changes what is given. Writes nothing if nothing changes."""
        async with self._changing:
            self.check_space_for(name, limits.ROOMS)
            room = self._rooms.get(name) or Room(name)
            room = replace(
                room, settings=room.settings.model_copy(update=settings), posting=posting or room.posting
            )
            if room != self._rooms.get(name):
                await self._database.execute(
                    "INSERT INTO rooms VALUES (?, ?, ?) ON CONFLICT (name) "
                    "DO UPDATE SET settings = excluded.settings, posting = excluded.posting",
                    name,
                    room.settings.model_dump_json(exclude_defaults=True),
                    room.posting,
                )
                self._rooms[name] = room
            return room

    async def delete(self, name: str) -> None:
        """Its events and timers go with it."""

        def delete(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM rooms WHERE name = ?", (name,))
            sql.execute("DELETE FROM events WHERE room = ?", (name,))  # No foreign key reaches into memory.

        async with self._changing:
            await self._database.run(delete)
            self._rooms.pop(name, None)
        await self._database.erase_deleted()
