"""The timers, alarms and reminders that have not been announced yet."""

import sqlite3

from roomtone.changes import TimerEdit
from roomtone.household import Timer
from token_server.store.changes import Author
from token_server.store.database import Database


class Timers:
    """Read from memory. A change shows only once it is on the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._timers: dict[str, Timer] = {}

    async def load(self) -> None:
        for (body,) in await self._database.execute("SELECT body FROM timers ORDER BY rowid"):
            timer = Timer.model_validate_json(body)
            self._timers[timer.id] = timer

    def all(self, room: str | None = None) -> list[Timer]:
        """The soonest first, and paused ones last."""
        found = (timer for timer in self._timers.values() if room in (None, timer.room))
        return sorted(found, key=lambda timer: (timer.paused, timer.due))

    def get(self, timer_id: str) -> Timer | None:
        return self._timers.get(timer_id)

    async def edit(self, edit: TimerEdit, author: Author | None = None) -> None:
        def write(sql: sqlite3.Connection) -> None:
            _write(sql, edit)
            if author:
                author.log(sql, [edit], edit.after)

        await self._database.run(write)
        self.follow(edit)

    def follow(self, edit: TimerEdit) -> None:
        """For an edit that is on the disk."""
        if edit.after:
            self._timers[edit.after.id] = edit.after
        elif edit.before:
            self._timers.pop(edit.before.id, None)

    def room_deleted(self, room: str) -> None:
        """On the disk they went with it."""
        self._timers = {timer.id: timer for timer in self._timers.values() if timer.room != room}


def revert_timer(sql: sqlite3.Connection, edit: TimerEdit) -> TimerEdit | None:
    """What that took, or None if the timer has rung or been changed since, or its room is gone."""
    timer = edit.after or edit.before
    assert timer
    row = sql.execute("SELECT body FROM timers WHERE id = ?", (timer.id,)).fetchone()
    if (row and Timer.model_validate_json(row["body"])) != edit.after:
        return None
    reverse = TimerEdit(before=edit.after, after=edit.before)
    return reverse if _write(sql, reverse) else None


def _write(sql: sqlite3.Connection, edit: TimerEdit) -> bool:
    if timer := edit.after:
        statement = "INSERT OR REPLACE INTO timers SELECT ?, name, ? FROM rooms WHERE name = ?"
        return sql.execute(statement, (timer.id, timer.model_dump_json(), timer.room)).rowcount > 0
    assert edit.before
    return sql.execute("DELETE FROM timers WHERE id = ?", (edit.before.id,)).rowcount > 0
