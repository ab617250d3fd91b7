"""Everything that has happened in each room, in order."""

import asyncio
import json
import sqlite3
from collections import deque
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, get_args

from roomtone.events import EVENT, Cleared, Event, Replied
from token_server import limits
from token_server.store.database import Database, StoreError

EVENT_TYPES = {shape.model_fields["type"].default: shape for shape in get_args(get_args(Event)[0])}
# More than a model's context takes; the agent trims it.
HISTORY_EVENTS = 200
# What is held in memory while the disk is full: days of talk.
BACKLOG_EVENTS = 10_000
RETRY_S = 1.0
# Events that wait share one wait for the disk. More at once would hold up the readers.
BATCH_EVENTS = 100
_PAST_THE_END = 2**63 - 1
_CONVERSATION = ("heard", "replied", "context")

# SQLite looks for a temporary table first, so every statement below then uses this one. Only the last
# offset goes to the disk: were it used again after a restart, a reader who resumes would miss events.
_IN_MEMORY = (
    """
    CREATE TEMP TABLE events (
        position INTEGER PRIMARY KEY AUTOINCREMENT, room, id UNIQUE, type, turn_id, at_s, body
    )
    """,
    "CREATE INDEX temp.events_of_room ON events (room, type, position)",
    "CREATE INDEX temp.events_by_age ON events (at_s)",
    "INSERT INTO temp.sqlite_sequence SELECT * FROM main.sqlite_sequence",
)


@dataclass(frozen=True, eq=False)
class _Unsaved:
    room: str
    event: Event
    on_stored: Callable[[], None] | None


class Journal:
    def __init__(self, database: Database, watcher: Callable[[Event], None] = lambda _: None) -> None:
        self._database = database
        self._watcher = watcher
        self._in_memory = False
        self._backlog: deque[_Unsaved] = deque()
        self._writing = asyncio.Lock()
        self._news: dict[str, asyncio.Event] = {}

    @property
    def unsaved(self) -> int:
        return len(self._backlog)

    async def keep_in_memory(self) -> None:
        """Erases the events on the disk, and puts no more there."""

        def switch(sql: sqlite3.Connection) -> int:
            sql.execute("PRAGMA temp_store=MEMORY")
            for statement in _IN_MEMORY:
                sql.execute(statement)
            return sql.execute("DELETE FROM main.events").rowcount

        self._in_memory = True
        if await self._database.run(switch):
            await self._database.erase_deleted()

    async def delete_before(self, time_s: float) -> int:
        """Returns how many there were."""
        statement = "DELETE FROM events WHERE at_s < ?"
        return await self._database.run(lambda sql: sql.execute(statement, (time_s,)).rowcount)

    async def record(self, room: str, event: Event, on_stored: Callable[[], None] | None = None) -> None:
        """Stores the event once, however often it comes. If the disk refuses, it is stored when it can be."""
        entry = _Unsaved(room, event, on_stored)
        if len(self._backlog) < BACKLOG_EVENTS:
            self._backlog.append(entry)
        await self._save_backlog(up_to=entry)

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(RETRY_S)
            await self._save_backlog()

    def news(self, room: str) -> asyncio.Event:
        """Is set at the room's next event. Take it before reading, and none can slip between."""
        return self._news.setdefault(room, asyncio.Event())

    def announce(self, room: str) -> None:
        if news := self._news.pop(room, None):
            news.set()

    async def page(
        self,
        room: str,
        *,
        after: int,
        before: int | None = None,
        limit: int,
        newest: bool = False,
        types: Collection[str] = EVENT_TYPES,
    ) -> list[dict[str, Any]]:
        """The oldest (or newest) `limit` events between the two offsets, oldest first. Fewer if large."""

        def read(sql: sqlite3.Connection) -> list[dict[str, Any]]:
            end = _PAST_THE_END if before is None else before
            events, size = [], 0
            with closing(_select(sql, room, types, after, end, limit, newest=newest)) as rows:
                for offset, body in rows:
                    events.append({"offset": offset, **json.loads(body)})
                    if (size := size + len(body)) >= limits.PAGE_BYTES:
                        break
            return events[::-1] if newest else events

        return await self._database.run(read) if types else []

    async def last_offset(self) -> int:
        return int((await self._database.execute("SELECT coalesce(max(position), 0) FROM events"))[0][0])

    async def history(self, room: str) -> list[Event]:
        """The latest of what was heard, replied and given as context, oldest first."""
        rows = await self._database.run(
            lambda sql: list(_select(sql, room, _CONVERSATION, 0, _PAST_THE_END, HISTORY_EVENTS, newest=True))
        )
        stored = [EVENT.validate_json(body) for _, body in reversed(rows)]
        unsaved = {entry.event.id: entry.event for entry in self._backlog if entry.room == room}
        return stored + [event for event in unsaved.values() if event.type in _CONVERSATION]

    async def answer_to(self, room: str, turn_id: str) -> str | None:
        """The whole reply in that turn, if one was given."""
        for event in reversed(await self.history(room)):
            if isinstance(event, Replied) and event.turn_id == turn_id and not event.interrupted:
                return event.text
        return None

    async def clear(self, room: str) -> None:
        def replace_all(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM events WHERE room = ?", (room,))
            self._insert(sql, room, Cleared())

        async with self._writing:
            await self._database.run(replace_all)
            self._drop_unsaved(room)
        self.announce(room)
        await self._database.erase_deleted()

    def _drop_unsaved(self, room: str) -> None:
        for entry in self._backlog:
            if entry.room == room and entry.on_stored:
                entry.on_stored()  # Or its job would send it again.
        self._backlog = deque(entry for entry in self._backlog if entry.room != room)

    async def _save_backlog(self, up_to: _Unsaved | None = None) -> None:
        async with self._writing:
            while self._backlog and (up_to is None or up_to in self._backlog):
                batch = list(islice(self._backlog, BATCH_EVENTS))
                try:
                    are_new = await self._database.run(partial(self._insert_all, batch=batch))
                except StoreError:
                    return  # The database has logged it, and /api/status shows it.
                for is_new in are_new:
                    entry = self._backlog.popleft()
                    self.announce(entry.room)
                    if entry.on_stored:
                        entry.on_stored()
                    if is_new:
                        self._watcher(entry.event)

    def _insert_all(self, sql: sqlite3.Connection, batch: list[_Unsaved]) -> list[bool]:
        return [self._insert(sql, entry.room, entry.event) for entry in batch]

    def _insert(self, sql: sqlite3.Connection, room: str, event: Event) -> bool:
        # Selecting from `rooms` drops the last words of an agent whose room has just been deleted.
        added = sql.execute(
            "INSERT OR IGNORE INTO events (room, id, type, turn_id, at_s, body) "
            "SELECT name, ?, ?, ?, ?, ? FROM rooms WHERE name = ?",
            (event.id, event.type, event.turn_id, event.at.timestamp(), event.model_dump_json(), room),
        )
        if added.rowcount and self._in_memory:
            sql.execute("UPDATE main.sqlite_sequence SET seq = ? WHERE name = 'events'", (added.lastrowid,))
        return added.rowcount > 0


def _select(
    sql: sqlite3.Connection,
    room: str,
    types: Collection[str],
    after: int,
    before: int,
    limit: int,
    *,
    newest: bool,
) -> sqlite3.Cursor:
    """Merges one run of the index for each type. `type IN` would read past every event that is not wanted."""
    run = "SELECT position FROM events WHERE room = ? AND type = ? AND position > ? AND position < ?"
    order = f"ORDER BY position {'DESC' if newest else 'ASC'}"
    merged = f"{' UNION ALL '.join([run] * len(types))} {order} LIMIT ?"
    values = [value for kind in types for value in (room, kind, after, before)]
    return sql.execute(
        f"SELECT position, body FROM events WHERE position IN ({merged}) {order}", (*values, limit)
    )
