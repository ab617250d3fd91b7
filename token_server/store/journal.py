"""Everything that has happened in each room, in order."""

import asyncio
import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Any, get_args

from roomtone.events import EVENT, Cleared, Erased, Event, Heard, Replied, Tool
from roomtone.forgetting import Forgotten, turn_of, turns_holding, words_in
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
# Of erased turns, so many are known for erased. Only those under way can have events still to come.
_ERASED_TURNS = 1000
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
        self._erased_at: dict[str, datetime] = {}  # by turn id

    @property
    def unsaved(self) -> int:
        return len(self._backlog)

    async def keep_in_memory(self) -> None:
        """Puts no more events on the disk. Those that are there go at the next `delete_before`."""

        def switch(sql: sqlite3.Connection) -> None:
            sql.execute("PRAGMA temp_store=MEMORY")
            for statement in _IN_MEMORY:
                sql.execute(statement)

        self._in_memory = True
        await self._database.prepare(switch)

    async def newest_s(self) -> float | None:
        rows = await self._database.execute("SELECT at_s FROM events ORDER BY position DESC LIMIT 1")
        return rows[0][0] if rows else None

    async def delete_before(self, time_s: float, latest_s: float) -> int:
        """Returns how many there were. Dates can be wrong but the order cannot, so only a first stretch goes.

        An event that is dated after `latest_s` counts as neither old nor young.
        """
        if self._in_memory and await self._database.execute("SELECT 1 FROM main.events LIMIT 1"):
            await self._database.execute("DELETE FROM main.events")
            await self._database.erase_deleted()
        young = "SELECT position FROM events WHERE +at_s BETWEEN ?1 AND ?2 ORDER BY position LIMIT 1"
        last_old = (
            f"SELECT max(+position) FROM events WHERE at_s < ?1 AND +position < coalesce(({young}), ?3)"
        )
        statement = f"DELETE FROM events WHERE position <= ({last_old})"
        values = (time_s, latest_s, _PAST_THE_END)
        return await self._database.run(lambda sql: sql.execute(statement, values).rowcount)

    async def record(self, room: str, event: Event, on_stored: Callable[[], None] | None = None) -> None:
        """Stores the event once, however often it comes. If the disk refuses, it is stored when it can be."""
        if self._is_of_erased_turn(event):
            if on_stored:
                on_stored()
            return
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

    async def history(self, room: str, types: Collection[str] = _CONVERSATION) -> list[Event]:
        """The latest of what was heard, replied and given as context, or of other types, oldest first."""
        rows = await self._database.run(
            lambda sql: list(_select(sql, room, types, 0, _PAST_THE_END, HISTORY_EVENTS, newest=True))
        )
        stored = [EVENT.validate_json(body) for _, body in reversed(rows)]
        unsaved = {entry.event.id: entry.event for entry in self._backlog if entry.room == room}
        return stored + [event for event in unsaved.values() if event.type in types]

    async def calls(self, room: str) -> list[Tool]:
        return [event for event in await self.history(room, ("tool",)) if isinstance(event, Tool)]

    async def answer_to(self, room: str, turn_id: str) -> Replied | None:
        """The whole reply in that turn, if one was given."""
        for event in reversed(await self.history(room)):
            if isinstance(event, Replied) and event.turn_id == turn_id and not event.interrupted:
                return event
        return None

    async def clear(self, room: str, on_cleared: Callable[[], None] = lambda: None) -> None:
        """`on_cleared` does not wait for the file to be rewritten."""

        def replace_all(sql: sqlite3.Connection) -> None:
            sql.execute("DELETE FROM events WHERE room = ?", (room,))
            self._insert(sql, room, Cleared())

        async with self._writing:
            latest = await self.history(room)
            await self._database.run(replace_all)
            self._note_erased({turn_of(event) for event in latest})
            self._drop_unsaved(lambda entry: entry.room == room or self._is_of_erased_turn(entry.event))
        self.announce(room)
        on_cleared()
        await self._database.erase_deleted()

    async def erase(self, forgotten: Forgotten) -> set[str]:
        """Deletes the turns that hold it, in every room, and returns their ids."""

        def erase(sql: sqlite3.Connection) -> dict[str, set[str]]:
            events = [*_near(sql, forgotten), *unsaved]
            turns = turns_holding(forgotten, (event for _, event in events))
            by_room = defaultdict(set)
            for room, event in events:
                if turn_of(event) in turns:
                    sql.execute("DELETE FROM events WHERE id = ?", (event.id,))
                    by_room[room].add(turn_of(event))
            for room, erased in by_room.items():
                self._insert(sql, room, Erased(turn_ids=sorted(erased)))
            return by_room

        async with self._writing:
            unsaved = [(entry.room, entry.event) for entry in self._backlog]
            by_room = await self._database.run(erase)
            turns = set[str]().union(*by_room.values())
            self._note_erased(turns)
            self._drop_unsaved(lambda entry: turn_of(entry.event) in turns)
        for room in by_room:
            self.announce(room)
        return turns

    def _note_erased(self, turns: set[str]) -> None:
        known = self._erased_at | dict.fromkeys(turns, datetime.now(UTC))
        self._erased_at = dict(list(known.items())[-_ERASED_TURNS:])

    def _is_of_erased_turn(self, event: Event) -> bool:
        """The rest of a reply that was under way goes too. A person who speaks on begins the turn anew."""
        erased_at = self._erased_at.get(turn_of(event))
        if erased_at and isinstance(event, Heard) and event.at > erased_at:
            del self._erased_at[turn_of(event)]
            return False
        return erased_at is not None

    def _drop_unsaved(self, is_dropped: Callable[[_Unsaved], bool]) -> None:
        entries, self._backlog = self._backlog, deque()
        for entry in entries:
            if not is_dropped(entry):
                self._backlog.append(entry)
            elif entry.on_stored:
                entry.on_stored()  # Or its job would send it again.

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


def _near(sql: sqlite3.Connection, forgotten: Forgotten) -> list[tuple[str, Event]]:
    """Every event of the turns that may hold it."""
    # LIKE folds no capital beyond ASCII, so the word is sought without its first letter.
    longest = max(words_in(forgotten.memory.text), key=len, default="")
    rows = sql.execute(
        "SELECT room, body FROM events WHERE coalesce(turn_id, id) IN ("
        "SELECT coalesce(turn_id, id) FROM events WHERE turn_id = ?1 OR instr(body, ?2) OR (body LIKE ?3 AND "
        "json_extract(body, '$.text', '$.arguments', '$.result', '$.title', '$.data') LIKE ?3))",
        (forgotten.turn_id, forgotten.memory.id, f"%{longest[1:] or longest}%" if longest else None),
    )
    return [(room, EVENT.validate_json(body)) for room, body in rows]
