"""One agent in one room, as the token server sees it."""

import asyncio

from roomtone.link import Ask, Done, Leave, Ring, Say, ToJob


class Job:
    def __init__(self, identity: str) -> None:
        self.identity = identity
        self.after_outage = False
        self.is_working = False  # on a background job, which ends if the agent leaves
        # Sending only queues, so that a hung job can hold nobody up.
        self.outbox: asyncio.Queue[ToJob] = asyncio.Queue()
        self.ended = asyncio.Event()
        self._turns: dict[str, asyncio.Future[Done | None]] = {}

    @property
    def has_turns(self) -> bool:
        return bool(self._turns)

    def send(self, message: ToJob) -> None:
        self.outbox.put_nowait(message)

    async def perform(self, turn: Ask | Say | Ring) -> Done | None:
        """None if the job ends first."""
        if self.ended.is_set():
            return None
        outcome: asyncio.Future[Done | None] = asyncio.Future()
        self._turns[turn.turn_id] = outcome
        self.send(turn)
        try:
            return await outcome
        finally:
            del self._turns[turn.turn_id]

    def finished(self, done: Done) -> None:
        if (outcome := self._turns.get(done.turn_id)) and not outcome.done():
            outcome.set_result(done)

    def end(self, reason: str | None, *, is_room_empty: bool = False) -> None:
        """With no reason the job is not told to leave: it lives on behind a newer socket."""
        if reason and not self.ended.is_set():
            self.send(Leave(reason=reason, is_room_empty=is_room_empty))
        self.ended.set()
        for outcome in self._turns.values():
            if not outcome.done():
                outcome.set_result(None)
