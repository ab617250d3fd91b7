"""The last minute's changes. Each is logged in the transaction that makes it, so neither exists alone."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel

from roomtone.changes import Change, Edit
from token_server.store.database import Database
from token_server.timing.clock import Clock

# A minute, and the time to hear the confirmation.
UNDO_S = 70.0
# The steady clock outlasts this process but not a boot, after which an end may lie too far ahead.
_IS_RECENT = "ends_s > ? AND ends_s <= ?"


@dataclass(frozen=True)
class Author:
    """Who makes a change, and under which id."""

    change_id: str
    asker: str
    turn_id: str | None = None
    room: str | None = None

    def change(self, edits: Sequence[Edit], undoes: Sequence[str] = ()) -> Change:
        return Change(
            id=self.change_id,
            at=datetime.now(UTC),
            asker=self.asker,
            turn_id=self.turn_id,
            room=self.room,
            edits=list(edits),
            undoes=list(undoes),
        )

    def log(self, sql: sqlite3.Connection, edits: Sequence[Edit], result: BaseModel | None = None) -> None:
        log_change(sql, self.change(edits), result)


def log_change(sql: sqlite3.Connection, change: Change, result: BaseModel | None) -> None:
    """`result` is the answer for a caller who sends the same request again."""
    sql.execute(
        "INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?)",
        (change.id, _window()[1], change.model_dump_json(), result and result.model_dump_json()),
    )


def recent_changes(sql: sqlite3.Connection) -> list[Change]:
    """Oldest first."""
    return _read(sql, _IS_RECENT, _window())


def all_changes(sql: sqlite3.Connection) -> list[Change]:
    return _read(sql, "1", ())


def _read(sql: sqlite3.Connection, where: str, values: tuple[float, ...]) -> list[Change]:
    rows = sql.execute(f"SELECT body FROM changes WHERE {where} ORDER BY rowid", values)
    return [Change.model_validate_json(body) for (body,) in rows]


def _window() -> tuple[float, float]:
    now_s = Clock().steady_s()
    return now_s, now_s + UNDO_S


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self) -> list[Change]:
        return await self._database.run(all_changes)

    async def expired(self) -> list[Change]:
        return await self._database.run(lambda sql: _read(sql, f"NOT ({_IS_RECENT})", _window()))

    async def result_of(self, change_id: str) -> str | None:
        """None if there is no such change, and empty if it had no answer to give."""
        rows = await self._database.execute("SELECT result FROM changes WHERE id = ?", change_id)
        return (rows[0]["result"] or "") if rows else None

    async def add(self, author: Author, edits: Sequence[Edit], result: BaseModel) -> None:
        await self._database.run(lambda sql: author.log(sql, edits, result))

    async def delete(self, changes: Sequence[Change]) -> None:
        ids = [(change.id,) for change in changes]
        await self._database.run(
            lambda sql: sql.executemany("DELETE FROM changes WHERE id = ?", ids).rowcount
        )
