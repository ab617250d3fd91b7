"""The household's routines, and the starting of those that have a time."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, time, timedelta

from pydantic import BaseModel, TypeAdapter

from roomtone.household import Routine
from token_server import limits
from token_server.refusal import Refusal
from token_server.setup.connections import Connections
from token_server.store.database import Database, StoreError
from token_server.store.document import Document

LOOK_EVERY_S = 1.0
# Enough for a restart. Much later, "lights on at seven" would be a surprise.
LATEST = timedelta(minutes=5)

log = logging.getLogger(__name__)


class _Saved(BaseModel):
    routine: Routine
    by: str  # a caller's id; a timed run has their rights
    since: datetime  # when it was saved or last started


_ALL = TypeAdapter(dict[str, _Saved])


class Routines:
    def __init__(self, database: Database, connections: Connections) -> None:
        self._document, self._connections = Document(database, "routines", _ALL, {}), connections
        self._saved: dict[str, _Saved] = {}
        self._changing = self._document.changing

    async def load(self) -> None:
        await self._document.load()
        self._take(self._document.value)

    def all(self) -> list[Routine]:
        return [one.routine for one in self._saved.values()]

    async def save(self, routine: Routine, by: str, now: datetime) -> None:
        async with self._changing:
            others = [one for one in self.all() if one.id != routine.id]
            if len(others) >= limits.ROUTINES:
                raise Refusal(
                    409, "too_many_routines", f"There are {len(others)} routines already. Delete one."
                )
            if any(one.phrase.casefold() == routine.phrase.casefold() for one in others):
                raise Refusal(409, "phrase_taken", "Another routine has that phrase. Choose other words.")
            await self._store(self._saved | {routine.id: _Saved(routine=routine, by=by, since=now)})

    async def delete(self, routine_id: str) -> None:
        async with self._changing:
            if routine_id not in self._saved:
                raise Refusal(404, "no_such_routine", "There is no such routine. Read the list again.")
            await self._store({key: one for key, one in self._saved.items() if key != routine_id})

    async def run(
        self, now: Callable[[], datetime], start: Callable[[Routine, str], Awaitable[object]]
    ) -> None:
        """`now` gives the household's time."""

        async def started(one: _Saved) -> None:
            try:
                await start(one.routine, one.by)
            except (Refusal, StoreError) as error:
                log.warning("A routine did not run: %s", error)

        async with asyncio.TaskGroup() as tasks:
            while True:
                await asyncio.sleep(LOOK_EVERY_S)
                async with self._changing:
                    moment = now()
                    due = {
                        key: one.model_copy(update={"since": moment})
                        for key, one in self._saved.items()
                        if _is_due(one, moment)
                    }
                    try:
                        if due:  # First, so that a restart does not run it again.
                            await self._store(self._saved | due)
                    except StoreError:
                        self._take(self._saved | due)
                for one in due.values():
                    tasks.create_task(started(one))

    async def _store(self, saved: dict[str, _Saved]) -> None:
        await self._document.save(saved)
        self._take(saved)

    def _take(self, saved: dict[str, _Saved]) -> None:
        self._saved = saved
        self._connections.routines = tuple(self.all())
        self._connections.publish()


def _is_due(one: _Saved, now: datetime) -> bool:
    if not one.routine.at:
        return False
    day = (now - LATEST).date() if one.routine.at > f"{now:%H:%M}" else now.date()
    due_s = datetime.combine(day, time.fromisoformat(one.routine.at), now.tzinfo).timestamp()
    is_recent = one.since.timestamp() < due_s <= now.timestamp() < due_s + LATEST.total_seconds()
    return is_recent and day.weekday() in one.routine.days
