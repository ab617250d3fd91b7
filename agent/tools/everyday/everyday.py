"""One room's everyday requests: understood, done, and only then confirmed."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from pydantic import JsonValue, TypeAdapter

from agent.household import Household
from agent.tools.everyday import clock, intercom, lists, memory, timers, voice
from agent.tools.everyday.english.answers import completed
from agent.tools.everyday.matching import candidates, is_there
from agent.tools.everyday.request import Known, Match, Need, Outcome
from agent.tools.everyday.tools import tools_for
from agent.tools.tool import ToolError, TurnContext
from roomtone import events

# After this, "ten minutes" no longer answers "For how long?", and "cancel that" undoes nothing.
FOLLOW_UP_S = 60.0

_ACTIONS: dict[str, Callable[[Household, Match, TurnContext], Awaitable[Outcome]]] = {
    "time": clock.tell_time,
    "date": clock.tell_date,
    **dict.fromkeys(("set_timer", "set_alarm", "set_reminder"), timers.set_timer),
    "check_timers": timers.check_timers,
    "change_timer": timers.change_timer,
    "cancel_timer": timers.cancel_timer,
    "add_items": lists.add_items,
    "read_list": lists.read_list,
    "remove_items": lists.remove_items,
    "tick_items": lists.tick_items,
    "clear_list": lists.clear_list,
    "remember": memory.remember,
    "forget": memory.forget,
    "memories": memory.memories,
    "announce": intercom.announce,
    **dict.fromkeys(voice.ACTIONS, voice.change_voice),
}
_MATCH = TypeAdapter(Match)


class Room(Protocol):
    @property
    def last_reply(self) -> str: ...

    def stop(self) -> None: ...


class _Done(NamedTuple):
    context: TurnContext
    request: Match
    outcome: Outcome


class Everyday:
    def __init__(self, household: Household, room: Room) -> None:
        self._household = household
        self._room = room
        self._recall = memory.Recall(household)
        self._last = Outcome("")
        self._last_at = 0.0
        self._missed = ""
        self._done: list[_Done] = []  # in the latest turn
        self._one_at_a_time = asyncio.Lock()
        self.tools = tools_for(self._as_tool)

    async def understand(self, text: str, language: str) -> Match | None:
        """`match`, with the household's own names and what was said last. It has no effect."""
        last = self._just_said()
        found = list(candidates(text, language))
        if last and last.awaits and (answer := completed(last.awaits, text)):
            found.insert(0, answer)
        known: dict[Need, Known] = {}
        for request in found:
            if request.needs:
                if request.needs not in known:
                    known[request.needs] = await self._known(request.needs)
                if not is_there(request, known[request.needs]):
                    continue
            return _following(request, last.undo if last else None)
        return None

    async def perform(self, request: Match, context: TurnContext) -> str:
        """The sentence to say, also when it failed. Empty for silence."""
        await context.go_ahead()
        arguments: dict[str, JsonValue] = _MATCH.dump_python(
            request, mode="json", exclude_defaults=True, exclude={"action", "is_plain", "needs"}
        )
        call = events.Tool(turn_id=context.turn_id, name=request.action, status="done", arguments=arguments)
        try:
            said = await self._do(request, context)
        except ToolError as error:
            said = str(error)
            call.status = "failed"
        call.result = said
        context.record(call)
        return said

    async def recall(self, text: str, turn_id: str) -> str:
        """The few memories that bear on a request, as a note for the prompt."""
        return await self._recall.note_for(text, turn_id)

    async def _as_tool(self, request: Match, context: TurnContext) -> str:
        await context.go_ahead()
        return await self._do(request, context)

    async def _do(self, request: Match, context: TurnContext) -> str:
        if request.action in ("stop", "undo"):
            self._last = Outcome("")
            self._room.stop()
            return ""
        # After "louder", what the person missed is not "Okay, louder."
        if not (self._just_said() and self._missed):
            self._missed = self._room.last_reply
        if request.action == "repeat":
            return self._missed or "I haven't said anything yet."
        if request.action not in voice.ACTIONS:
            self._missed = ""
        self._last = Outcome("")
        # Speaking on cancels a turn, but not what the store has done for it, which has to be known.
        self._last = await asyncio.shield(self._once(request, context))
        self._last_at = time.monotonic()
        return self._missed if request.again and self._missed else self._last.sentence

    async def _once(self, request: Match, context: TurnContext) -> Outcome:
        """A turn comes again, longer, if the person had only paused: "three hours... and ten minutes"."""
        async with self._one_at_a_time:
            self._done = [one for one in self._done if one.context.turn_id == context.turn_id]
            outcome = None
            attempt = (context.request, context.now)
            for early in [one for one in self._done if (one.context.request, one.context.now) != attempt]:
                self._done.remove(early)
                if early.request == request:
                    outcome = early.outcome
                elif undo := early.outcome.undo:
                    with suppress(ToolError):
                        await _ACTIONS[undo.action](self._household, undo, context)
            outcome = outcome or await _ACTIONS[request.action](self._household, request, context)
            self._done.append(_Done(context, request, outcome))
            return outcome

    def _just_said(self) -> Outcome | None:
        """Its last outcome, unless the talk has moved on. A reply that was cut short is only its start."""
        heard = self._room.last_reply.strip()
        is_last = bool(heard) and (
            self._last.sentence.startswith(heard) or heard.endswith(self._last.sentence)
        )
        is_fresh = time.monotonic() - self._last_at < FOLLOW_UP_S
        return self._last if self._last.sentence and is_last and is_fresh else None

    async def _known(self, need: Need) -> Known:
        try:
            match need:
                case "timer":
                    return Known(timers=await self._household.timers())
                case "memory":
                    return Known(memories=await self._household.memories())
                case "room":
                    return Known(rooms=[room.name for room in await self._household.rooms()])
                case _:
                    return Known(lists=await self._household.lists())
        except ToolError:
            return Known()


def _following(request: Match, undo: Match | None) -> Match:
    """ "Cancel that" and "make it twenty minutes" are about what has just been done."""
    if request.action == "undo":
        return undo or Match("stop")
    is_unnamed = request.action == "change_timer" and request.needs and not request.label
    if is_unnamed and undo and undo.action.endswith("_timer"):
        return replace(request, id=undo.id)
    return request
