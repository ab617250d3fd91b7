"""The rooms that exist, with their settings."""

import asyncio
import json
import sqlite3
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from roomtone.changes import SettingsEdit
from roomtone.rooms import RoomSettings, room_name, title_of
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.changes import Author
from token_server.store.database import Database, StoreError

# What was last asked of the assistant: to come when needed, to stay, or to keep out.
Posting = Literal["on_call", "standing", "dismissed"]


@dataclass(frozen=True)
class Room:
    name: str
    settings: RoomSettings = field(default_factory=RoomSettings)
    posting: Posting = "on_call"
    is_temporary: bool = False  # It is deleted once nobody uses it.
    # For each language that it spoke before, the `voice` and `style` that it had then.
    voices: dict[str, dict[str, Any]] = field(default_factory=dict)

    def changed(self, settings: dict[str, Any]) -> "Room":
        old, voices = self.settings, self.voices
        if settings.get("language", old.language) != old.language:
            voices = voices | {old.language: {"voice": old.voice, "style": old.style}}
            if "voice" not in settings:  # Or the old language's voice would speak the new one.
                settings = voices.get(settings["language"], {"voice": None, "style": None}) | settings
        return replace(self, settings=old.model_copy(update=settings), voices=voices)


class Rooms:
    """Read from memory. A change shows only once it is on the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._rooms: dict[str, Room] = {}
        self.changing = asyncio.Lock()

    async def load(self) -> None:
        for row in await self._database.execute("SELECT * FROM rooms ORDER BY rowid"):
            self._rooms[row["name"]] = _room(row)

    def all(self) -> list[Room]:
        return list(self._rooms.values())

    def get(self, name: str) -> Room | None:
        return self._rooms.get(name)

    def existing(self, name: str) -> Room:
        if name not in self._rooms:
            raise Refusal(
                404,
                "no_such_room",
                f"There is no room called {name!r}. Check the list of rooms.",
                plain="That room no longer exists. Choose another.",
            )
        return self._rooms[name]

    def check_space_for(self, name: str, at_most: int) -> None:
        if name not in self._rooms and len(self._rooms) >= at_most:
            raise Refusal(
                409,
                "too_many_rooms",
                f"There are {len(self._rooms)} rooms already. Use one, or ask the owner to delete one.",
            )

    def is_limited(self, name: str | None) -> bool:
        return name in self._rooms and self._rooms[name].settings.limited

    async def save(
        self,
        typed: str,
        *,
        settings: dict[str, Any] | None = None,
        posting: Posting | None = None,
        in_passing: bool = False,
        author: Author | None = None,
    ) -> Room:
        """Creates the room if it is new, and changes what is given. Writes nothing if nothing changes.

        With `in_passing`, a new room is temporary and a temporary one stays so.
        """
        name = room_name(typed)
        async with self.changing:
            self.check_space_for(name, limits.ROOMS)
            old = self._rooms.get(name) or Room(name, RoomSettings(title=title_of(typed)), is_temporary=True)
            room = replace(
                old.changed(settings or {}),
                posting=posting or old.posting,
                is_temporary=old.is_temporary and in_passing,
            )

            def write(sql: sqlite3.Connection) -> None:
                _write(sql, room)
                if author and room.settings != old.settings:
                    author.log(sql, [_edit(old, room)], room.settings)

            if room != self._rooms.get(name):
                await self._database.run(write)
                self._rooms[name] = room
            return room

    async def enter(self, typed: str, *, calls_back: bool = False, in_passing: bool = False) -> None:
        """`save`, for somebody who joins or asks. A full disk keeps nobody out of a room that exists."""
        try:
            await self.save(typed, posting="on_call" if calls_back else None, in_passing=in_passing)
        except StoreError:
            if not (room := self._rooms.get(room_name(typed))):
                raise
            if calls_back:
                self._rooms[room.name] = replace(room, posting="on_call")

    async def delete(self, name: str) -> None:
        """Its events and timers go with it."""

        def delete(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM rooms WHERE name = ?", (name,))
            sql.execute("DELETE FROM events WHERE room = ?", (name,))  # No foreign key reaches into memory.

        async with self.changing:
            await self._database.run(delete)
            self._rooms.pop(name, None)
        await self._database.erase_deleted()


def revert_settings(sql: sqlite3.Connection, edit: SettingsEdit) -> SettingsEdit | None:
    """What that took, or None if one of those settings has been changed since."""
    row = sql.execute("SELECT * FROM rooms WHERE name = ?", (edit.room,)).fetchone()
    if row is None or (old := _room(row)).settings.model_dump(include=set(edit.after)) != edit.after:
        return None
    room = old.changed(edit.before)
    _write(sql, room)
    return _edit(old, room)


def _edit(old: Room, new: Room) -> SettingsEdit:
    before, after = old.settings.model_dump(), new.settings.model_dump()
    changed = [key for key in after if after[key] != before[key]]
    return SettingsEdit(
        room=new.name,
        before={key: before[key] for key in changed},
        after={key: after[key] for key in changed},
    )


def _room(row: sqlite3.Row) -> Room:
    settings = RoomSettings.model_validate_json(row["settings"])
    return Room(row["name"], settings, row["posting"], bool(row["is_temporary"]), json.loads(row["voices"]))


def _write(sql: sqlite3.Connection, room: Room) -> None:
    settings = room.settings.model_dump_json(exclude_defaults=True)
    sql.execute(
        "INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (name) "
        "DO UPDATE SET settings = ?2, posting = ?3, is_temporary = ?4, voices = ?5",
        (room.name, settings, room.posting, room.is_temporary, json.dumps(room.voices)),
    )
