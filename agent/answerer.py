"""Finds the answer to a turn: from a template, a plug-in or the room's back end."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from agent.attention.name import Name
from agent.attention.overheard import INSTRUCTION, read_verdict
from agent.backend import Backend, Part
from agent.minutes import Minutes
from agent.narration import Words
from agent.plugins import Hooks
from agent.realtime.voiced import Voiced
from agent.seeing import Eyes
from agent.thinking import Failure, Holding, Message, Prompt, note_for, system_prompt
from agent.tools.everyday import Everyday
from agent.tools.tool import TurnContext
from agent.tools.toolbox import Toolbox
from agent.turn import Reply, Turn
from roomtone.events import Fault
from roomtone.plugins import Answer
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings


class Answerer:
    def __init__(
        self,
        room: str,
        box: Settings,
        backend: Backend,
        toolbox: Toolbox,
        everyday: Everyday,
        hooks: Hooks,
        eyes: Eyes,
        minutes: Minutes,
    ) -> None:
        self.settings = RoomSettings()
        self.time_zone: str | None = None
        self._room = room
        self._box = box
        self._name = Name(box.wake_word)
        self._backend = backend
        self._toolbox = toolbox
        self._everyday = everyday
        self._hooks = hooks
        self._eyes = eyes
        self._minutes = minutes
        self._warming: asyncio.Task[None] | None = None
        self._withdrawing: asyncio.Task[str | None] | None = None

    @property
    def awaiting(self) -> str | None:
        """The tool call that waits for a yes."""
        return self._toolbox.awaiting

    def may_decline(self, turn: Turn) -> bool:
        """Whether the model or a plug-in has yet to say that it is a turn at all."""
        return turn.is_overheard or (turn.utterance is not None and self._hooks.screens_speech)

    def context_of(self, turn: Turn) -> TurnContext:
        async def go_ahead() -> None:
            await turn.accepted.wait()

        request = self._name.find(turn.text).request or turn.text
        record = partial(self._minutes.record_in, turn)
        return TurnContext(
            self._room, turn.id, turn.speaker, request, self.settings, self._now(), record, go_ahead
        )

    async def answer(self, turn: Turn | None) -> AsyncGenerator[Words, None]:
        """It may be speculation: until the turn is accepted, it changes nothing but its own reply."""
        if not turn:
            return
        reply = turn.reply = Reply(context=self.context_of(turn))
        async with aclosing(self._parts(turn)) as parts:
            async for part in parts:
                if isinstance(part, Holding):
                    yield Words(f"{part.text} ", reply, "holding")
                elif isinstance(part, Failure):
                    reply.faults.append(Fault(code=part.code, message=part.message, remedy=part.remedy))
                    yield Words(f" {part.spoken}" if reply.written else part.spoken, reply, "notice")
                elif isinstance(part, Voiced):
                    reply.reach("first_token")
                    reply.written += part.text
                    yield Words(part.text or " ", reply, "answer", part)
                elif part:
                    reply.reach("first_token")
                    reply.written += part
                    yield Words(part, reply, "answer")
        reply.is_silent = not reply.written and not reply.faults

    def warm(self) -> None:
        """Has the model read the conversation so far while nobody is waiting for it."""
        self.rest()
        prompt = self._prompt(self._minutes.history.messages())
        self._warming = asyncio.create_task(self._backend.warm(prompt, self.settings))

    def read_ahead(self, turn: Turn) -> None:
        """Likewise for the words of a request so far."""

        async def read() -> None:
            await self._backend.read_ahead(await self._request(turn, turn.text), self.settings)

        if not self._warming or self._warming.done():
            self._warming = asyncio.create_task(read())

    def withdraw_question(self) -> None:
        """After "stop", a later yes is not for the tool that was waiting."""
        if self.awaiting:
            nothing_said = Turn("")
            nothing_said.accepted.set()
            self._withdrawing = asyncio.create_task(self._toolbox.settle(self.context_of(nothing_said)))

    def rest(self) -> None:
        if self._warming:
            self._warming.cancel()

    async def _parts(self, turn: Turn) -> AsyncGenerator[Part, None]:
        if turn.is_overheard:
            async with aclosing(self._if_for_us(turn)) as parts:
                async for part in parts:
                    yield part
            if turn.declined_as or turn.reply.written or turn.reply.faults:
                return
        if self.may_decline(turn) and not await self._passes_plug_ins(turn):
            return
        context = turn.reply.context = self.context_of(turn)
        text = turn.text
        if not self._toolbox.settles(context.request):
            answer = await self._without_model(turn, context)
            if isinstance(answer, Answer):
                await self._toolbox.settle(context)
                yield answer.text
                return
            text = answer
        prompt = await self._full_request(turn, text)
        sound = turn.sound if text == turn.text else None
        async with aclosing(self._backend.reply(prompt, sound, context)) as parts:
            async for part in parts:
                yield part

    async def _without_model(self, turn: Turn, context: TurnContext) -> Answer | str:
        """The answer, or else what to ask the model."""
        is_plain_text = self._box.templates and not (turn.image or turn.photo)
        if is_plain_text and (
            match := await self._everyday.understand(context.request, self.settings.language)
        ):
            return Answer(await self._everyday.perform(match, context))
        return await self._hooks.before_model(context, turn.text)

    async def _passes_plug_ins(self, turn: Turn) -> bool:
        await turn.begun.wait()
        if self._hooks.screens_speech:
            context = replace(self.context_of(turn), go_ahead=partial(asyncio.sleep, 0))
            text = await self._hooks.around_recognition(context, turn.text, turn.recording)
            if text is None:
                turn.declined_as = "plugin"
                return False
            turn.text = text
        self._minutes.accept(turn)
        return True

    async def _if_for_us(self, turn: Turn) -> AsyncGenerator[Part, None]:
        """The model's verdict comes first. The rest is the answer, unless something else must give that."""

        async def accept() -> None:
            await turn.begun.wait()
            self._minutes.accept(turn)

        # To call a tool is a verdict too.
        context = replace(self.context_of(turn), go_ahead=accept)
        has_hooks = self._hooks.screens_speech or self._hooks.precedes_model or self._hooks.follows_model
        # Before the verdict, the model is shown no picture, and no tool takes the words for a yes.
        has_picture = bool(turn.identity and self._eyes.has_picture(turn.identity, turn.photo))
        needs_more = has_hooks or has_picture or self._toolbox.settles(context.request)
        is_the_answer = self._backend.is_text_model(self.settings) and not needs_more
        prompt = await self._full_request(turn, turn.text)
        prompt = replace(prompt, note=f"{prompt.note} {INSTRUCTION}".strip(), may_decline=True)
        asked = self._toolbox.reply(prompt, context) if is_the_answer else self._backend.opinion(prompt)
        async with aclosing(asked) as parts:
            written, verdict, rest = "", None, ""
            while not verdict:
                part = await anext(parts, None)
                written += part if isinstance(part, str) else ""
                verdict, rest = read_verdict(written, is_whole=not isinstance(part, str))
            if verdict != "reply" and not turn.accepted.is_set():
                turn.declined_as = verdict
            elif is_the_answer:
                await accept()
                await self._toolbox.settle(context)
                yield written if verdict == "no_verdict" else rest
                if part is not None and not isinstance(part, str):
                    yield part
                async for part in parts:
                    yield part

    async def _full_request(self, turn: Turn, text: str) -> Prompt:
        prompt = await self._request(turn, text)
        seen_by = None if turn.is_overheard else turn.identity
        image = turn.image or (await self._eyes.look(seen_by, turn.photo) if seen_by else None)
        return replace(prompt, image=image)

    async def _request(self, turn: Turn, text: str) -> Prompt:
        """Its note comes before its words, so reading ahead without the note would be of no use."""
        messages = (*self._minutes.history.messages(apart_from=turn.id), Message("user", text, turn.speaker))
        memories = await self._everyday.recall(self.context_of(turn).request, turn.id)
        note = f"{note_for(text, self._now(), self.settings.language)} {memories}".strip()
        return self._prompt(messages, note)

    def _prompt(self, messages: tuple[Message, ...], note: str = "") -> Prompt:
        system = system_prompt(self._box.assistant_name, self.settings)
        return Prompt(system, messages, note, language=self.settings.language)

    def _now(self) -> datetime:
        return datetime.now(ZoneInfo(self.time_zone) if self.time_zone else get_localzone())
