"""What the household has asked the assistant to remember."""

import sqlite3
from datetime import UTC, datetime

from roomtone.events import new_id
from roomtone.household import Memory
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.database import Database


class Memories:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Memory]:
        """Oldest first."""
        return await self._database.run(_read)

    async def add(self, text: str, speaker: str) -> Memory:
        """What the same person has said before is not doubled. "My birthday" from another is news."""

        def add(sql: sqlite3.Connection) -> Memory:
            known = _read(sql)
            for memory in known:
                if (memory.text.casefold(), memory.speaker) == (text.casefold(), speaker):
                    return memory
            if len(known) >= limits.MEMORIES:
                raise Refusal(
                    409, "too_many_memories", f"{len(known)} things are remembered already. Delete some."
                )
            memory = Memory(id=new_id(), text=text, speaker=speaker, at=datetime.now(UTC))
            sql.execute(
                "INSERT INTO memories VALUES (?, ?, ?, ?)", (memory.id, text, speaker, memory.at.isoformat())
            )
            return memory

        return await self._database.run(add)

    async def forget(self, memory_id: str) -> None:
        def delete(sql: sqlite3.Connection) -> int:
            return sql.execute("DELETE FROM memories WHERE id = ?", (memory_id,)).rowcount

        if not await self._database.run(delete):
            raise Refusal(404, "no_such_memory", "No memory has that id. Check the list of memories.")
        self._database.erase_soon()


def _read(sql: sqlite3.Connection) -> list[Memory]:
    return [Memory(**row) for row in sql.execute("SELECT * FROM memories ORDER BY rowid")]
