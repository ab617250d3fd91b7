"""One room's use of the skills: requests are routed, carried out, and only then confirmed."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Protocol

from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome, Request
from agent.lang.requests.control import ControlRequest
from agent.lang.tool_phrases import phrases_in
from agent.lang.yes_no import answer_in
from agent.link.kept import Kept, Slot
from agent.skills.control import VOICE_ACTIONS
from agent.skills.follow_up import FOLLOW_UP, FOLLOW_UP_S, FollowUp
from agent.skills.household import Api, Household
from agent.skills.memory import Recall
from agent.skills.once import Done, Once
from agent.skills.router import Route, Router, Step
from agent.skills.tools import tools_for
from agent.tools.asking import Asked, doubt_about
from agent.tools.tool import TurnContext
from roomtone import events


class Room(Protocol):
    def last_reply_to(self, context: TurnContext) -> events.Replied | None:
        """The last thing said that this asker may hear again."""

    def stop(self) -> None: ...


class RoomSkills:
    def __init__(self, router: Router, api: Api, room: Room, kept: Kept) -> None:
        self._router = router
        self._api = api
        self._room = room
        self._recall = Recall()
        self._follow_up = Slot(kept, "follow_up", FOLLOW_UP)
        self._once = Once(self._household)
        self.tools = tools_for(router.skills.values(), self._as_tool)

    async def route(self, context: TurnContext) -> Route:
        """It has no effect."""
        last = self._just_said(context)
        exchange = last.exchange(self._router.skills[last.skill]) if last else None
        route = self._yes_or_no(exchange, context) or await self._router.route(
            exchange, self._household(context), context
        )
        if last and doubt_about(last.asked, context.delivery):  # The question is then put again.
            steps = [replace(step, request=replace(step.request, confirmed=False)) for step in route.steps]
            return replace(route, steps=tuple(steps))
        return route

    async def perform(self, route: Route, context: TurnContext) -> str:
        """The sentences to say, also when it failed. Empty for silence."""
        await context.go_ahead()
        (step,) = route.steps
        arguments = step.skill.shape.dump_python(
            step.request, mode="json", exclude_defaults=True, exclude={"action", "is_plain", "needs"}
        )
        call = events.Tool(
            turn_id=context.turn_id, name=step.request.action, status="done", arguments=arguments
        )
        try:
            said = await self._do(step, context)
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

    def _yes_or_no(self, last: Exchange[Any] | None, context: TurnContext) -> Route | None:
        awaits: Request | None = last.outcome.awaits if last else None
        if not (awaits and awaits.confirmed) or (answer := answer_in(context.request)) is None:
            return None
        refusal = "" if answer else phrases_in(context.settings.language).declined
        return Route((Step(self._router.skill_for(awaits), awaits, context.request, "follow_up", refusal),))

    async def _as_tool(self, step: Step, context: TurnContext) -> str:
        await context.go_ahead()
        return await self._do(step, context)

    async def _do(self, step: Step, context: TurnContext) -> str:
        last, request = self._just_said(context), step.request
        self._follow_up.drop()
        if step.refusal:
            raise ToolError(step.refusal)
        control = request if isinstance(request, ControlRequest) else ControlRequest("")
        if control.action == "stop":
            self._room.stop()
            return ""
        missed = (last and last.missed) or self._room.last_reply_to(context)
        if control.action != "repeat":
            done = await self._once.perform(step.skill, request, context, (context.request, context.now))
            last = self._after(step, done, last, missed if control.action in VOICE_ACTIONS else None)
        if last:
            self._follow_up.put(
                replace(last, asked=replace(last.asked, turn_id=context.turn_id)), FOLLOW_UP_S
            )
        if missed and missed.text and (control.again or control.action == "repeat"):
            context.memories.ids.update(missed.memories)
            return missed.text
        return last.asked.text if last else "I haven't said anything yet."

    def _after(
        self, step: Step, done: Done, last: FollowUp | None, missed: events.Replied | None
    ) -> FollowUp:
        context, shape = done.context, step.skill.shape
        outcome: Outcome[Any] = done.outcome
        awaits = outcome.awaits and shape.dump_python(outcome.awaits, mode="json")
        # A question that is put again is still for the voice that first led to it.
        level = last.asked.level if last and awaits and last.awaits == awaits else context.delivery.level
        return FollowUp(
            step.skill.name,
            shape.dump_python(step.request, mode="json"),
            awaits,
            outcome.about,
            Asked(outcome.sentence, context.turn_id, datetime.now(UTC), level),
            guest=context.asker if context.is_guest else None,
            changed_in=context.turn_id if done.changes and step.request.action != "undo" else "",
            missed=missed,
            before=last and replace(last, before=None),
        )

    def _just_said(self, context: TurnContext) -> FollowUp | None:
        """Its last outcome, unless the talk has moved on."""
        last, reply = self._follow_up.value, self._room.last_reply_to(context)
        if last and last.asked.turn_id == context.turn_id:
            last = last.before
        if not last or last.guest != (context.asker if context.is_guest else None):
            return None
        is_latest = reply and reply.turn_id == last.asked.turn_id
        return last if is_latest and last.skill in self._router.skills else None
