"""Ends each change's minute. Until then a forgotten memory is only hidden; then its turns are erased."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from roomtone.changes import Change, MemoryEdit
from roomtone.forgetting import Forgotten
from roomtone.link import Hide
from token_server.dispatch.dispatcher import Dispatcher
from token_server.store.changes import Changes
from token_server.store.database import Database, StoreError
from token_server.store.journal import Journal
from token_server.store.memories import Memories

LOOK_EVERY_S = 1.0


class Forgetting:
    def __init__(
        self,
        database: Database,
        changes: Changes,
        memories: Memories,
        journal: Journal,
        dispatcher: Dispatcher,
    ) -> None:
        self._database = database
        self._changes = changes
        self._memories = memories
        self._journal = journal
        self._dispatcher = dispatcher

    async def hidden(self) -> list[Forgotten]:
        return await self._forgotten_in(await self._changes.all())

    async def tell_agents(self, erased_turns: Sequence[str] = ()) -> None:
        self._dispatcher.tell_all(Hide(forgotten=await self.hidden(), erased_turns=list(erased_turns)))

    async def run(self) -> None:
        while True:
            with suppress(StoreError):  # The change stays, so it is tried again, also after a restart.
                await self._expire()
            await asyncio.sleep(LOOK_EVERY_S)

    async def _expire(self) -> None:
        if not (expired := await self._changes.expired()):
            return
        ids = {change.id for change in expired}
        # Forgotten, had back and forgotten again: the last of these has a minute of its own.
        later = await self._forgotten_in([one for one in await self._changes.all() if one.id not in ids])
        waiting = {forgotten.memory.id for forgotten in later}
        due = [one for one in await self._forgotten_in(expired) if one.memory.id not in waiting]
        turns = [turn for forgotten in due for turn in await self._journal.erase(forgotten)]
        await self._changes.delete(expired)
        if due:
            await self.tell_agents(turns)
            self._database.erase_soon()

    async def _forgotten_in(self, changes: list[Change]) -> list[Forgotten]:
        forgotten = [
            Forgotten(memory=edit.before, at=change.at, turn_id=change.turn_id)
            for change in changes
            for edit in change.edits
            if isinstance(edit, MemoryEdit) and edit.before and not edit.after
        ]
        had_back = {memory.id for memory in await self._memories.all()} if forgotten else set()
        return [one for one in forgotten if one.memory.id not in had_back]
