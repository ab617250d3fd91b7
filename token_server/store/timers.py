"""The timers, alarms and reminders that have not been announced yet."""

from roomtone.household import Timer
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
        """The soonest first."""
        found = (timer for timer in self._timers.values() if room in (None, timer.room))
        return sorted(found, key=lambda timer: timer.due)

    def get(self, timer_id: str) -> Timer | None:
        return self._timers.get(timer_id)

    async def save(self, timer: Timer) -> None:
        await self._database.execute(
            "INSERT OR REPLACE INTO timers SELECT ?, name, ? FROM rooms WHERE name = ?",
            timer.id,
            timer.model_dump_json(),
            timer.room,
        )
        self._timers[timer.id] = timer

    async def delete(self, timer_id: str) -> None:
        await self._database.execute("DELETE FROM timers WHERE id = ?", timer_id)
        self._timers.pop(timer_id, None)

    def room_deleted(self, room: str) -> None:
        """On the disk they went with it."""
        self._timers = {timer.id: timer for timer in self._timers.values() if timer.room != room}
