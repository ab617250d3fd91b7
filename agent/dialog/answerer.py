"""Finds the answer to a turn: from a skill, a plug-in or the room's back end."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from pydantic import TypeAdapter

from agent.dialog.backend import Backend, Part
from agent.dialog.ports import Camera
from agent.dialog.recovery import Recovery, recovery_of
from agent.dialog.room_state import RoomState
from agent.dialog.transcript import Transcript
from agent.dialog.turn import Reply, Turn
from agent.link.kept import Kept, Slot
from agent.llm.client import WaitPhrase
from agent.llm.faults import SpokenFault
from agent.llm.overheard import INSTRUCTION, read_verdict
from agent.llm.prompt import Message, Prompt, note_for, system_prompt, whereabouts
from agent.meaning.classifier import TALK
from agent.plugins.hooks import Hooks
from agent.realtime.voiced import Voiced
from agent.skills.memory.recall import UNTOLD
from agent.skills.room_skills import RoomSkills
from agent.skills.router import Route, to_model
from agent.skills.unavailable import SENTENCES
from agent.tools.tool import Delivery, TurnContext
from agent.tools.toolbox import Toolbox
from agent.turns.addressing.wake_word import Name
from roomtone.events import Decision, Fault, Tool
from roomtone.link import Effects
from roomtone.plugins import Answer
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

# How long a photo is shown to the model again, with whatever its sender asks next.
PHOTO_FOLLOW_UP_S = 120.0
_PHOTO = TypeAdapter(tuple[str, str])  # its sender, and a data URL


class Answerer:
    def __init__(
        self,
        room: RoomState,
        box: Settings,
        backend: Backend,
        toolbox: Toolbox,
        skills: RoomSkills,
        hooks: Hooks,
        camera: Camera,
        transcript: Transcript,
        kept: Kept,
        begin: Callable[[Tool, str], Awaitable[bool]],
        is_for_us: Callable[[str], bool],
    ) -> None:
        self._room = room
        self._box = box
        self._own_word = box.wake_word
        self._name = Name(box.wake_word)
        self._backend = backend
        self._toolbox = toolbox
        self._skills = skills
        self._hooks = hooks
        self._camera = camera
        self._transcript = transcript
        self._begin = begin
        self._is_for_us = is_for_us
        self._photo = Slot(kept, "photo", _PHOTO)
        self._warming: asyncio.Task[None] | None = None
        self._withdrawing: asyncio.Task[str | None] | None = None

    @property
    def settings(self) -> RoomSettings:
        return self._room.settings()

    @property
    def awaiting(self) -> str | None:
        """The tool call that waits for a yes."""
        return self._toolbox.awaiting or self._skills.follow_ups.awaiting

    def rename(self, chosen: str | None) -> str | None:
        """To the name that was chosen on the page, or else back to the worker's own. Returns it."""
        self._box = self._box.model_copy(update={"wake_word": chosen or self._own_word})
        self._name = Name(self._box.wake_word)
        return self._box.wake_word

    def may_decline(self, turn: Turn) -> bool:
        """Whether the model or a plug-in has yet to say that it is a turn at all."""
        return turn.is_overheard or (turn.utterance is not None and self._hooks.screens_speech)

    def context_of(self, turn: Turn) -> TurnContext:
        request = self._name.find(turn.text).request or turn.text
        last_reply = self._transcript.history.last_reply(apart_from=turn.id)
        return TurnContext(
            self._room.name,
            turn.id,
            turn.speaker,
            request,
            self.settings,
            self._room.local_time(),
            partial(self._transcript.record_in, turn),
            partial(turn.until, "accepted"),
            lambda event: self._begin(event, turn.asker),
            turn.asker,
            Delivery(turn.sent_at, turn.level, turn.button, last_reply, turn.is_over_other_sound),
            self._transcript.is_guest(turn.asker),
            memories=turn.reply.memories,
            setup=self._room.setup,
            playing=self._room.playing,
        )

    def recovery_of(self, turn: Turn) -> Recovery:
        approved = self._toolbox.approved_in(turn.id)
        if not (effects := Effects(calls=approved) if approved else turn.effects):
            return Recovery()
        tools, context = [*self._toolbox.tools, *self._hooks.skill_tools], self.context_of(turn)
        since = turn.sent_at if turn.source == "voice" else None  # Only speech comes in two halves.
        return recovery_of(effects, since, tools, self._skills.tools, context)

    async def answer(self, turn: Turn) -> AsyncGenerator[str, None]:
        """It may be speculation: until the turn is accepted, it changes nothing but its own reply."""
        reply = turn.reply = Reply()
        reply.context = self.context_of(turn)
        async with aclosing(self._parts(turn)) as parts:
            async for part in parts:
                if isinstance(part, WaitPhrase):
                    yield reply.cue(f"{part.text} ", "holding")
                elif isinstance(part, SpokenFault):
                    reply.faults.append(Fault(code=part.code, message=part.message, remedy=part.remedy))
                    yield reply.cue(f" {part.spoken}" if reply.written else part.spoken, "notice")
                elif isinstance(part, Voiced):
                    reply.reach("first_token")
                    reply.written += part.text
                    yield reply.cue(part.text or " ", "answer", part)
                elif part:
                    reply.reach("first_token")
                    reply.written += part
                    yield reply.cue(part, "answer")
        reply.is_silent = not reply.written and not reply.faults

    def finish(self, turn: Turn) -> None:
        if turn.kind == "answer" and turn.reply.context:
            self._skills.follow_ups.withdraw_question(turn.reply.context)
        if turn.reply.photo:
            self._photo.put((turn.asker, turn.reply.photo), PHOTO_FOLLOW_UP_S)

    def forget(self) -> None:
        """Drops what it holds of the conversation beside the history."""
        self._skills.forget()
        self._toolbox.forget_past()

    def warm(self) -> None:
        """Has the model read the conversation so far while nobody is waiting for it."""
        self.rest()
        last = self._transcript.history.last_request
        asker = (last and last.asker) or ""
        # Whoever asked last most likely asks next. In a new room that is taken to be a member.
        is_guest = self._transcript.is_guest(asker) and bool(asker or self.settings.limited)
        history = self._transcript.history_for(asker) if is_guest else self._transcript.history
        prompt = self._prompt(history.messages(), is_guest)
        self._warming = asyncio.create_task(self._backend.warm(prompt, self.settings))

    def read_ahead(self, turn: Turn) -> None:
        """Likewise for the words of a request so far."""

        async def read() -> None:
            await self._backend.read_ahead(await self._request(turn, turn.text), self.settings)

        if not self._warming or self._warming.done():
            self._warming = asyncio.create_task(read())

    def withdraw_question(self, identity: str) -> None:
        """After "stop", a later yes is not for the tool that was waiting."""
        if self.awaiting:
            nothing_said = Turn("", identity=identity, state="accepted")
            self._skills.follow_ups.withdraw_question(self.context_of(nothing_said))
            self._withdrawing = asyncio.create_task(self._toolbox.settle(self.context_of(nothing_said)))

    def rest(self) -> None:
        if self._warming:
            self._warming.cancel()

    async def _parts(self, turn: Turn) -> AsyncGenerator[Part, None]:
        if turn.is_overheard:
            async with aclosing(self._if_for_us(turn)) as parts:
                async for part in parts:
                    yield part
            if turn.reply.declined_as or turn.reply.written or turn.reply.faults:
                return
        if self.may_decline(turn) and not await self._passes_plug_ins(turn):
            return
        recovery, question = self.recovery_of(turn), turn.effects and self._toolbox.question_in(turn.id)
        if question or (recovery.report and not recovery.calls):
            yield f"{recovery.report} {question or ''}".strip()
            return
        context = turn.reply.context = replace(self.context_of(turn), earlier_calls=recovery.calls)
        if recovery.has_first_half:
            await self._skills.take_back(context)
        reply = turn.reply
        is_for_skill = context.delivery.button == (self._skills.follow_ups.awaiting or "")
        route, closing = to_model(turn.text, "tool"), ""
        if is_for_skill or not (self._toolbox.settles(context) or recovery.calls):
            route = await self._route(turn, context)
            reply.skill, reply.decisions = route.skill, list(route.decisions)
            if route.steps:
                said = await self._skills.perform(route, context)
                if not is_for_skill:
                    await self._toolbox.settle(context)
                if route.rest and said.endswith("?"):  # A question comes last.
                    closing = f" {said}"
                else:
                    yield f"{said} " if route.rest and said else said
            elif route.answer is not None:
                await self._toolbox.settle(context)
                yield route.answer
            if not route.rest:
                return
        reply.skill, reply.decisions = route.skill, list(route.decisions)
        if route.steps:
            context = replace(context, request=route.rest)
        tools, note = self._skills.offer_for(route, context)
        missing = next(
            (SENTENCES[one.topic] for one in route.decisions if one.skill == TALK and one.topic), ""
        )
        context = replace(context, more_tools=tuple(tools), without_tool=missing)
        prompt = await self._full_request(turn, route.rest)
        if self._skills.is_untold(route, prompt, context):
            reply.skill = "memory"
            reply.decisions = [route.decisions[0].model_copy(update={"skill": "memory", "reason": "untold"})]
            await self._toolbox.settle(context)
            yield UNTOLD
            return
        prompt = replace(prompt, note=f"{prompt.note} {note}".strip())
        sound = turn.sound if route.rest == turn.text else None
        async with aclosing(self._backend.reply(prompt, sound, context)) as parts:
            async for part in parts:
                yield part
        yield closing

    async def _route(self, turn: Turn, context: TurnContext) -> Route:
        """A plug-in's hook sees what is for the model, and what the box cannot do."""
        if not self._box.templates or turn.image or turn.photo:
            route = to_model(turn.text, "picture" if self._box.templates else "templates_off")
        else:
            route = await self._skills.route(context)
        if route.skill == "unavailable" and turn.identity and self._camera.has_picture(turn.identity, None):
            route = to_model(turn.text, "picture")  # "What's this?" is no question about music.
        if route.skill == "routine" or (route.steps and route.skill != "unavailable"):
            return route
        result = await self._hooks.before_model(context, turn.text)
        if isinstance(result, Answer):
            return Route(
                answer=result.text, decisions=(Decision(skill=self._hooks.answered_by, reason="hook"),)
            )
        if route.steps:
            return route if result == turn.text else to_model(result, "hook")
        return replace(route, rest=result)

    async def _passes_plug_ins(self, turn: Turn) -> bool:
        await turn.until("screening", "accepted")
        if self._hooks.screens_speech:
            context = replace(self.context_of(turn), go_ahead=partial(asyncio.sleep, 0))
            text = await self._hooks.around_recognition(context, turn.text, turn.recording)
            if text is None:
                turn.reply.declined_as = "plugin"
                return False
            turn.text = text
        self._transcript.accept(turn)
        return True

    async def _if_for_us(self, turn: Turn) -> AsyncGenerator[Part, None]:
        """The model's verdict comes first. The rest is the answer, unless something else must give that."""

        async def accept() -> None:
            await turn.until("screening", "accepted")
            self._transcript.accept(turn)

        if self.settings.language == "en" and not self._backend.can_judge:
            if not self._is_for_us(turn.text) and turn.state != "accepted":
                turn.reply.declined_as = "no_verdict"
            return
        # To call a tool is a verdict too.
        context = replace(self.context_of(turn), go_ahead=accept)
        has_hooks = self._hooks.screens_speech or self._hooks.precedes_model or self._hooks.follows_model
        # Before the verdict, the model is shown no picture, and no tool takes the words for a yes.
        has_picture = bool(turn.identity and self._camera.has_picture(turn.identity, turn.photo))
        needs_more = has_hooks or has_picture or self._toolbox.settles(context)
        needs_more = needs_more or (self._box.templates and bool((await self._skills.route(context)).steps))
        needs_more = needs_more or bool((pick := self._toolbox.pick(context)) and pick.tools)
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
            if verdict == "no_verdict" and context.settings.language == "en" and self._is_for_us(turn.text):
                # What it wrote may be anything, so it is asked afresh.
                verdict, is_the_answer = "reply", False
            if verdict != "reply" and turn.state != "accepted":
                turn.reply.declined_as = verdict
            elif is_the_answer:
                await accept()
                turn.reply.skill, turn.reply.decisions = TALK, [Decision(skill=TALK, reason="overheard")]
                await self._toolbox.settle(context)
                yield written if verdict == "no_verdict" else rest
                if part is not None and not isinstance(part, str):
                    yield part
                async for part in parts:
                    yield part

    async def _full_request(self, turn: Turn, text: str) -> Prompt:
        prompt = await self._request(turn, text)
        seen_by = None if turn.is_overheard else turn.identity
        if seen_by and not turn.photo and self._camera.has_picture(seen_by, None):
            await turn.until("accepted")  # A frame takes the model seconds, which no draft is worth.
        image = turn.image or (await self._camera.look(seen_by, turn.photo) if seen_by else None)
        if image and (turn.image or turn.photo):
            turn.reply.photo = image
            return replace(prompt, image=image, image_from="photo")
        if not (image or turn.is_overheard) and (earlier := self._photo.value) and earlier[0] == turn.asker:
            return replace(prompt, image=earlier[1], image_from="earlier_photo")
        return replace(prompt, image=image)

    async def _request(self, turn: Turn, text: str) -> Prompt:
        """Its note comes before its words, so reading ahead without the note would be of no use."""
        context, history = self.context_of(turn), self._transcript.history_for(turn.asker)
        memories = await self._skills.recall(context, history.memories)
        messages = (*history.messages(apart_from=turn.id), Message("user", text, turn.speaker))
        note = f"{note_for(text, self._room.local_time(), self.settings.language)} {memories}".strip()
        return self._prompt(messages, context.is_guest, note)

    def _prompt(self, messages: tuple[Message, ...], for_guest: bool, note: str = "") -> Prompt:
        system = system_prompt(self._box.assistant_name, self.settings)
        system += f" {whereabouts(self._room.name, self._room.local_time(), self._room.setup.units)}"
        return Prompt(system, messages, note, language=self.settings.language, for_guest=for_guest)
