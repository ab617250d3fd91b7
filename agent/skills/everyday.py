"""One room's everyday requests: understood, done, and only then confirmed."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple, Protocol

from pydantic import JsonValue, TypeAdapter

from agent.lang.english.requests.answers import completed
from agent.lang.errors import ToolError
from agent.lang.request import Known, Match, Need, Outcome
from agent.link.kept import Kept, Slot
from agent.skills import changes, clock, intercom, lists, memory, timers, voice
from agent.skills.household import Api, Household
from agent.skills.matching import candidates, is_there
from agent.skills.tools import tools_for
from agent.tools.asking import Asked, doubt_about
from agent.tools.tool import TurnContext
from roomtone import events

# After this, "ten minutes" no longer answers "For how long?", and "cancel that" undoes nothing.
FOLLOW_UP_S = 65.0

_REMOVALS = ("forget", "remove_items", "clear_list", "cancel_timer")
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
    "undo": changes.undo,
    **dict.fromkeys(voice.ACTIONS, voice.change_voice),
}
_MATCH = TypeAdapter(Match)


class Room(Protocol):
    def last_reply_to(self, context: TurnContext) -> events.Replied | None:
        """The last thing said that this asker may hear again."""

    def stop(self) -> None: ...


@dataclass(frozen=True)
class _FollowUp:
    """What the next request may refer to, as long as nothing else has been said."""

    action: str
    outcome: Outcome
    asked: Asked
    guest: str | None  # A guest follows up only their own requests, and nobody else does.
    changed_in: str = ""  # the turn that "cancel that" would undo
    missed: events.Replied | None = None  # After "louder", what they missed is not "Okay, louder."
    before: "_FollowUp | None" = None  # what its own request referred to: "Ten... minutes" comes twice


_FOLLOW_UP = TypeAdapter(_FollowUp)


class _Done(NamedTuple):
    context: TurnContext
    request: Match
    outcome: Outcome
    changes: list[str]


class Everyday:
    def __init__(self, api: Api, room: Room, kept: Kept) -> None:
        self._api = api
        self._room = room
        self._recall = memory.Recall()
        self._follow_up = Slot(kept, "follow_up", _FOLLOW_UP)
        self._done: list[_Done] = []  # in the latest turn
        self._one_at_a_time = asyncio.Lock()
        self.tools = tools_for(self._as_tool)

    async def understand(self, context: TurnContext) -> Match | None:
        """`match`, with the household's own names and what was said last. It has no effect."""
        last, text = self._just_said(context), context.request
        found = list(candidates(text, context.settings.language))
        if last and last.outcome.awaits and (answer := completed(last.outcome.awaits, text)):
            is_in_doubt = answer.confirmed and doubt_about(last.asked, context.delivery)
            found.insert(0, replace(answer, confirmed=False) if is_in_doubt else answer)
        known: dict[Need, Known] = {}
        for request in found:
            if request.needs:
                if request.needs not in known:
                    known[request.needs] = await self._known(request.needs, context)
                if not is_there(request, known[request.needs]):
                    continue
            return _following(request, last, text)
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

    async def take_back(self, context: TurnContext) -> None:
        """What an earlier agent did for the first half of this request."""
        await context.go_ahead()
        with suppress(ToolError):
            await self._household(context).undo(turn_id=context.turn_id)

    async def recall(self, context: TurnContext, in_history: set[str]) -> str:
        """The few memories that bear on a request, as a note for the prompt."""
        return await self._recall.note_for(self._household(context), context, in_history)

    def forget(self) -> None:
        """Drops its own copies of what may have been forgotten."""
        self._recall.forget()
        if (last := self._follow_up.value) and (last.missed or (last.before and last.before.missed)):
            self._follow_up.put(replace(last, missed=None, before=None), FOLLOW_UP_S)

    def _household(self, context: TurnContext) -> Household:
        return Household(self._api, context.room, context.turn_id, context.asker, context.speaker)

    async def _as_tool(self, request: Match, context: TurnContext) -> str:
        await context.go_ahead()
        return await self._do(request, context)

    async def _do(self, request: Match, context: TurnContext) -> str:
        last = self._just_said(context)
        self._follow_up.drop()
        if request.action == "stop":
            self._room.stop()
            return ""
        missed = (last and last.missed) or self._room.last_reply_to(context)
        if request.action != "repeat":
            # Speaking on cancels a turn, but not what the store has done for it, which has to be known.
            done = await asyncio.shield(self._once(request, context))
            # A question that is put again is still for the voice that first led to it.
            is_again = last and last.outcome.awaits and last.outcome == done.outcome
            level = last.asked.level if last and is_again else context.delivery.level
            last = _FollowUp(
                request.action,
                done.outcome,
                Asked(done.outcome.sentence, context.turn_id, datetime.now(UTC), level),
                guest=context.asker if context.is_guest else None,
                changed_in=context.turn_id if done.changes and request.action != "undo" else "",
                missed=missed if request.action in voice.ACTIONS else None,
                before=last and replace(last, before=None),
            )
        if last:
            self._follow_up.put(
                replace(last, asked=replace(last.asked, turn_id=context.turn_id)), FOLLOW_UP_S
            )
        if missed and missed.text and (request.again or request.action == "repeat"):
            context.memories.ids.update(missed.memories)
            return missed.text
        return last.outcome.sentence if last else "I haven't said anything yet."

    async def _once(self, request: Match, context: TurnContext) -> _Done:
        """A turn comes again, longer, if the person had only paused: "three hours... and ten minutes"."""
        async with self._one_at_a_time:
            self._done = [one for one in self._done if one.context.turn_id == context.turn_id]
            done = None
            attempt = (context.request, context.now)
            for early in [one for one in self._done if (one.context.request, one.context.now) != attempt]:
                self._done.remove(early)
                if early.request == request and not done:
                    done = early._replace(context=context)
                    context.memories.ids.update(early.context.memories.ids)
                    continue
                for change in reversed(early.changes):
                    with suppress(ToolError):
                        await self._household(context).undo(change=change)
            if not done:
                household = self._household(context)
                outcome = await _ACTIONS[request.action](household, request, context)
                done = _Done(context, request, outcome, household.changes)
            self._done.append(done)
            return done

    def _just_said(self, context: TurnContext) -> _FollowUp | None:
        """Its last outcome, unless the talk has moved on."""
        last, reply = self._follow_up.value, self._room.last_reply_to(context)
        if last and last.asked.turn_id == context.turn_id:
            last = last.before
        if not last or last.guest != (context.asker if context.is_guest else None):
            return None
        return last if reply and reply.turn_id == last.asked.turn_id else None

    async def _known(self, need: Need, context: TurnContext) -> Known:
        household = self._household(context)
        try:
            match need:
                case "timer":
                    return Known(timers=await household.timers())
                case "memory":
                    return Known(memories=await household.memories())
                case "room":
                    return Known(rooms=[room.name for room in await household.rooms()])
                case _:
                    return Known(lists=await household.lists())
        except ToolError:
            return Known()


def _following(request: Match, last: _FollowUp | None, text: str) -> Match:
    """ "Cancel that" and "make it twenty minutes" are about what has just been done."""
    changed_in = last.changed_in if last else ""
    if request.action == "undo_latest":
        return Match("undo", id=changed_in)
    if request.action == "undo":
        # "Forget that", of what has just been forgotten, does not ask to have it back.
        is_no_undo = last and last.action in _REMOVALS and re.search(r"(?i)forget|delete|remember", text)
        return Match("undo", id=changed_in) if changed_in and not is_no_undo else Match("stop")
    is_unnamed = request.action == "change_timer" and request.needs and not request.label
    if is_unnamed and last and last.outcome.timer_id:
        return replace(request, id=last.outcome.timer_id)
    return request
