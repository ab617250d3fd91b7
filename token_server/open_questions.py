"""What a room's agent leaves for the next: its open questions, and what they are about."""

import asyncio
import time
from dataclasses import dataclass

from roomtone.link import Keep
from token_server.refusal import Refusal
from token_server.store.journal import Journal

LOOK_EVERY_S = 0.5
# Without this, a yes at the last moment could be journaled as no answer.
_ON_ITS_WAY_S = 1.0


@dataclass
class _Kept:
    message: Keep
    since_s: float
    is_pressed: bool = False

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.since_s


class OpenQuestions:
    """Held in memory, as it may hold a photo or a secret. After a restart, live agents send theirs again."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._kept: dict[tuple[str, str], _Kept] = {}

    async def keep(self, room: str, message: Keep) -> None:
        old = self._kept.pop((room, message.name), None)
        if message.value is not None:
            self._kept[room, message.name] = _Kept(message, time.monotonic())
        if old and old.message.unanswered and old.age_s > old.message.answer_within_s:
            await self._journal.record(room, old.message.unanswered)

    def kept_in(self, room: str) -> list[Keep]:
        """Each with the time that it has left."""
        return [kept.message.after(kept.age_s) for (where, _), kept in self._kept.items() if where == room]

    def press(self, room: str, call_id: str) -> None:
        """Takes the one press of Yes or No that a question gets."""
        kept = self._question(room, call_id)
        if not kept or kept.is_pressed or kept.age_s > kept.message.answer_within_s:
            raise Refusal(409, "question_closed", "That question is no longer open. Ask again.")
        kept.is_pressed = True

    def release(self, room: str, call_id: str) -> None:
        """For a press that never reached an agent."""
        if kept := self._question(room, call_id):
            kept.is_pressed = False

    def approved(self, room: str, call_id: str) -> None:
        if kept := self._question(room, call_id):
            del self._kept[room, kept.message.name]

    def clear(self, room: str) -> None:
        self._kept = {key: kept for key, kept in self._kept.items() if key[0] != room}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            for key, kept in list(self._kept.items()):
                message = kept.message
                if message.unanswered and kept.age_s > message.answer_within_s + _ON_ITS_WAY_S:
                    event, message.unanswered = message.unanswered, None
                    await self._journal.record(key[0], event)
                elif kept.age_s > message.for_s and not message.unanswered and self._kept.get(key) is kept:
                    del self._kept[key]

    def _question(self, room: str, call_id: str) -> _Kept | None:
        for (where, _), kept in self._kept.items():
            if where == room and kept.message.unanswered and kept.message.unanswered.call_id == call_id:
                return kept
        return None
