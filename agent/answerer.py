"""Asks the model about a turn, with the room's history, settings and camera."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from agent.history import History
from agent.narration import Words
from agent.seeing import Eyes
from agent.thinking import Failure, Holding, Message, Prompt, Thinker, note_for, system_prompt
from agent.turn import Reply, Turn
from roomtone.events import Fault
from roomtone.rooms import RoomSettings


class Answerer:
    def __init__(self, assistant_name: str, thinker: Thinker, eyes: Eyes) -> None:
        self.settings = RoomSettings()
        self.time_zone: str | None = None
        self.history = History()
        self._name = assistant_name
        self._thinker = thinker
        self._eyes = eyes
        self._warming: asyncio.Task[None] | None = None

    async def answer(self, turn: Turn | None) -> AsyncGenerator[Words, None]:
        """It may be speculation, so it changes nothing but the turn's own reply."""
        if not turn:
            return
        reply = turn.reply = Reply()
        image = turn.image or (await self._eyes.look(turn.identity, turn.photo) if turn.identity else None)
        prompt = replace(self._request(turn), image=image)
        async with aclosing(self._thinker.reply(prompt)) as parts:
            async for part in parts:
                if isinstance(part, Holding):
                    yield Words(f"{part.text} ", reply, "holding")
                elif isinstance(part, Failure):
                    reply.faults.append(Fault(code=part.code, message=part.message, remedy=part.remedy))
                    yield Words(f" {part.spoken}" if reply.written else part.spoken, reply, "notice")
                else:
                    reply.reach("first_token")
                    reply.written += part
                    yield Words(part, reply, "answer")

    def warm(self) -> None:
        """Has the model read the conversation so far while nobody is waiting for it."""
        self.rest()
        self._warming = asyncio.create_task(self._thinker.warm(self._prompt(self.history.messages())))

    def read_ahead(self, turn: Turn) -> None:
        """Likewise for the words of a request so far. Words that may be no request stay on the LAN."""
        if self._thinker.is_local and (not self._warming or self._warming.done()):
            self._warming = asyncio.create_task(self._thinker.read_ahead(self._request(turn)))

    def rest(self) -> None:
        if self._warming:
            self._warming.cancel()

    def _request(self, turn: Turn) -> Prompt:
        now = datetime.now(ZoneInfo(self.time_zone) if self.time_zone else None)
        messages = (*self.history.messages(apart_from=turn.id), Message("user", turn.text, turn.speaker))
        return self._prompt(messages, note_for(turn.text, now, self.settings.language))

    def _prompt(self, messages: tuple[Message, ...], note: str = "") -> Prompt:
        return Prompt(
            system_prompt(self._name, self.settings), messages, note, language=self.settings.language
        )
