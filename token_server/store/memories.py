"""What the household has asked the assistant to remember."""

import sqlite3
from datetime import UTC, datetime

from roomtone.changes import MemoryEdit
from roomtone.events import new_id
from roomtone.household import Memory
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.changes import Author
from token_server.store.database import Database


class Memories:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Memory]:
        """Oldest first."""
        return await self._database.run(lambda sql: list(_read(sql).values()))

    async def add(self, text: str, speaker: str, author: Author) -> Memory:
        """What the same person has said before is not doubled. "My birthday" from another is news."""

        def add(sql: sqlite3.Connection) -> Memory:
            edit = _add(sql, Memory(id=new_id(), text=text, speaker=speaker, at=datetime.now(UTC)), None)
            assert edit.after
            author.log(sql, [edit], edit.after)
            return edit.after

        return await self._database.run(add)

    async def forget(self, memory_id: str, author: Author) -> None:
        def forget(sql: sqlite3.Connection) -> None:
            if not (edit := _delete(sql, memory_id)):
                raise Refusal(
                    404,
                    "no_such_memory",
                    "No memory has that id. Check the list of memories.",
                    plain="That has been forgotten already.",
                )
            author.log(sql, [edit])

        await self._database.run(forget)


def revert_memory(sql: sqlite3.Connection, edit: MemoryEdit) -> MemoryEdit | None:
    """What that took, or None if it has been done in another way since."""
    if edit.before == edit.after:
        return edit
    if edit.after:
        return _delete(sql, edit.after.id)
    assert edit.before
    restored = _add(sql, edit.before, edit.position)
    return None if restored.before else restored


def _add(sql: sqlite3.Connection, memory: Memory, position: int | None) -> MemoryEdit:
    known = _read(sql)
    for at, other in known.items():
        if (other.text.casefold(), other.speaker) == (memory.text.casefold(), memory.speaker):
            return MemoryEdit(position=at, before=other, after=other)
    if len(known) >= limits.MEMORIES:
        raise Refusal(409, "too_many_memories", f"{len(known)} things are remembered already. Delete some.")
    added = sql.execute(
        "INSERT INTO memories (rowid, id, text, speaker, at) VALUES (?, ?, ?, ?, ?)",
        (
            None if position in known else position,
            memory.id,
            memory.text,
            memory.speaker,
            memory.at.isoformat(),
        ),
    )
    return MemoryEdit(position=added.lastrowid or 0, after=memory)


def _delete(sql: sqlite3.Connection, memory_id: str) -> MemoryEdit | None:
    row = sql.execute("SELECT rowid, * FROM memories WHERE id = ?", (memory_id,)).fetchone()
    if row is None:
        return None
    sql.execute("DELETE FROM memories WHERE id = ?", (memory_id,))
    return MemoryEdit(position=row["rowid"], before=Memory(**row))


def _read(sql: sqlite3.Connection) -> dict[int, Memory]:
    return {
        row["rowid"]: Memory(**row) for row in sql.execute("SELECT rowid, * FROM memories ORDER BY rowid")
    }
