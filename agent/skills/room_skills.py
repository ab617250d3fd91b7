"""One room's use of the skills: requests are routed, carried out, and only then confirmed."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from typing import Any, Protocol

from agent.lang.english.requests.compounds import is_question
from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome, Request
from agent.lang.requests.control import ControlRequest
from agent.lang.tool_phrases import phrases_in
from agent.lang.yes_no import answer_in
from agent.link.kept import Kept
from agent.llm.prompt import Prompt
from agent.meaning.classifier import TALK, topic_of
from agent.skills.control import VOICE_ACTIONS
from agent.skills.follow_up import FollowUp, FollowUps
from agent.skills.household import Api, Household
from agent.skills.memory.recall import Recall
from agent.skills.memory.skill import MemorySkill
from agent.skills.once import Attempt, Done, Once
from agent.skills.router import CouldServe, Route, Router, Step, route_of
from agent.skills.routines import routine_in
from agent.skills.tools import tools_for
from agent.tools.asking import Asked, doubt_about
from agent.tools.tool import Tool, TurnContext
from roomtone import events
from roomtone.personas import persona_text


class Room(Protocol):
    def last_reply_to(self, context: TurnContext) -> events.Replied | None:
        """The last thing said that this asker may hear again."""

    def stop(self) -> None: ...


class RoomSkills:
    def __init__(
        self, router: Router, api: Api, room: Room, kept: Kept, could_serve: CouldServe = lambda *_: False
    ) -> None:
        self._router = router
        self._api = api
        self._room = room
        self._could_serve = could_serve
        memory = router.skills["memory"]
        assert isinstance(memory, MemorySkill)
        self._recall = Recall(memory.search)
        self.follow_ups = FollowUps(kept)
        self._once = Once(self._household)
        self.tools = tools_for(router.always_offered, self._as_tool)

    async def route(self, context: TurnContext) -> Route:
        """It has no effect."""
        last = self._just_said(context)
        exchange = last.exchange(self._router.skills[last.skill]) if last else None
        route = (
            self._yes_or_no(exchange, context)
            or await self._routine(context)
            or await self._routed(exchange, context)
        )
        if last and doubt_about(last.asked, context.delivery):  # The question is then put again.
            steps = [replace(step, request=replace(step.request, confirmed=False)) for step in route.steps]
            return replace(route, steps=tuple(steps))
        return route

    async def perform(self, route: Route, context: TurnContext) -> str:
        """The sentences to say, also when it failed. Empty for silence. At most one asks, and comes last."""
        await context.go_ahead()
        last, attempt = self._just_said(context), (context.request, context.now)
        queue, said, waiting = deque(route.steps), list[str](), list[str]()
        if last and route.steps[0].reason == "follow_up":
            queue += (await self._each_of(last.waiting, context)).steps
        asking: FollowUp | None = None
        after, changed_in = None, ""
        while queue:
            step = queue.popleft()
            own = replace(context, request=step.text)
            text, after = await self._journaled(step, own, last, attempt, [one.request for one in queue])
            changed_in = changed_in or (after.changed_in if after else "")
            if after and after.awaits and (queue or asking) and after is not last:
                waiting += [step.text] * bool(asking)
                asking = asking or after
            elif text not in said:
                said.append(text)
        if after := asking or after:
            after = replace(after, changed_in=changed_in, waiting=tuple(waiting) or after.waiting)
        self.follow_ups.replace(after, context)
        return " ".join(filter(None, [*said, asking.asked.text if asking else ""]))

    def offer_for(self, route: Route, context: TurnContext) -> tuple[list[Tool], str]:
        """For what a connected skill could not settle: its tool, and a note."""
        topics = {topic_of(one.intent or "") for one in route.decisions if one.skill == TALK}
        skills = [
            one
            for name, one in self._router.skills.items()
            if name in topics and one.connection and one.is_connected(context) and not context.is_guest
        ]
        return tools_for(skills, self._as_tool), " ".join(one.brief(context) for one in skills)

    async def take_back(self, context: TurnContext) -> None:
        """What an earlier agent did for the first half of this request."""
        await context.go_ahead()
        with suppress(ToolError):
            await self._household(context).undo(turn_id=context.turn_id)

    async def recall(self, context: TurnContext, in_history: set[str]) -> str:
        """The few memories that bear on a request, as a note for the prompt."""
        return await self._recall.note_for(self._household(context), context, in_history)

    def is_untold(self, route: Route, prompt: Prompt, context: TurnContext) -> bool:
        """Whether it asks for a fact of the household's that is nowhere to be found. It follows `recall`."""
        if len(route.decisions) != 1 or prompt.image:
            return False
        said = (one.text for one in prompt.history[:-1] if one.role != "user" or not is_question(one.text))
        return self._recall.is_untold(
            route.decisions[0], chain([persona_text(context.settings.persona)], said), context
        ) and not self._could_serve(context)

    def forget(self) -> None:
        """Drops its own copies of what may have been forgotten."""
        self._recall.forget()
        self.follow_ups.forget_replies()

    def _household(self, context: TurnContext) -> Household:
        return Household(self._api, context.room, context.turn_id, context.asker, context.speaker)

    async def _routed(self, last: Exchange[Any] | None, context: TurnContext) -> Route:
        return await self._router.route(last, self._household(context), context, self._could_serve)

    async def _routine(self, context: TurnContext) -> Route | None:
        if context.is_guest or not (routine := routine_in(context.request, context.setup)):
            return None
        own = Route(decisions=(events.Decision(skill="routine", reason="phrase"),))
        return own + await self._each_of(routine.steps, context)

    async def _each_of(self, texts: tuple[str, ...], context: TurnContext) -> Route:
        """Nobody has just said these, so none is a yes, and none refers to what went before."""
        whole = Route()
        for text in texts:
            whole += await self._routed(None, replace(context, request=text))
        return replace(whole, steps=tuple(replace(step, reason="routine") for step in whole.steps))

    def _yes_or_no(self, last: Exchange[Any] | None, context: TurnContext) -> Route | None:
        awaits: Request | None = last.outcome.awaits if last else None
        if not (awaits and awaits.confirmed) or (answer := answer_in(context.request)) is None:
            return None
        refusal = "" if answer else phrases_in(context.settings.language).declined
        return route_of(Step(self._router.skill_for(awaits), awaits, context.request, "follow_up", refusal))

    async def _as_tool(self, step: Step, context: TurnContext) -> str:
        await context.go_ahead()
        said, after = await self._do(
            step, context, self._just_said(context), (context.request, context.now), []
        )
        self.follow_ups.replace(after, context)
        return said

    async def _journaled(
        self, step: Step, context: TurnContext, last: FollowUp | None, attempt: Attempt, later: list[Request]
    ) -> tuple[str, FollowUp | None]:
        arguments = step.skill.shape.dump_python(
            step.request, mode="json", exclude_defaults=True, exclude={"action", "is_plain", "needs"}
        )
        call = events.Tool(
            turn_id=context.turn_id, name=step.request.action, status="done", arguments=arguments
        )
        try:
            said, after = await self._do(step, context, last, attempt, later)
        except ToolError as error:
            said, after = context.wording.translated(str(error)), None
            call.status = "declined" if step.refusal and step.request.confirmed else "failed"
            if step.reason == "routine":
                said = f"“{step.text}” didn't work. {said}"
        call.result = said
        if last and last.call and step.request.confirmed:
            self.follow_ups.answered(call)
        elif step.skill.journals_itself or (after and after.call and after is not last):
            return said, after
        context.record(call)
        return said, after

    async def _do(
        self, step: Step, context: TurnContext, last: FollowUp | None, attempt: Attempt, later: list[Request]
    ) -> tuple[str, FollowUp | None]:
        """What to say, and what the next request may refer to."""
        request = step.request
        if step.refusal:
            raise ToolError(step.refusal)
        control = request if isinstance(request, ControlRequest) else ControlRequest("")
        if control.action == "stop":
            self._room.stop()
            return "", None
        missed = (last and last.missed) or self._room.last_reply_to(context)
        if control.action != "repeat":
            done = await self._once.perform(step.skill, request, context, attempt, later)
            last = self._after(step, done, last, missed if control.action in VOICE_ACTIONS else None)
        if missed and missed.text and (control.again or control.action == "repeat"):
            context.memories.ids.update(missed.memories)
            return missed.text, last
        return last.asked.text if last else context.wording("I haven't said anything yet."), last

    def _after(
        self, step: Step, done: Done, last: FollowUp | None, missed: events.Replied | None
    ) -> FollowUp:
        context, shape = done.context, step.skill.shape
        outcome: Outcome[Any] = done.outcome
        awaits = outcome.awaits and shape.dump_python(outcome.awaits, mode="json")
        # A question that is put again is still for the voice that first led to it.
        level = last.asked.level if last and awaits and last.awaits == awaits else context.delivery.level
        last_yes_at = context.delivery.began_at if last and last.call and step.reason == "routine" else None
        call = None
        if outcome.awaits and outcome.awaits.confirmed:
            call = events.Tool(name=outcome.awaits.action, status="awaiting", question=outcome.sentence)
        return FollowUp(
            step.skill.name,
            shape.dump_python(step.request, mode="json"),
            awaits,
            outcome.about,
            Asked(outcome.sentence, context.turn_id, datetime.now(UTC), level, last_yes_at),
            guest=context.asker if context.is_guest else None,
            changed_in=context.turn_id if done.changes and step.request.action != "undo" else "",
            call=call,
            missed=missed,
            before=last and replace(last, before=None),
        )

    def _just_said(self, context: TurnContext) -> FollowUp | None:
        """Its last outcome, unless the talk has moved on."""
        last, reply = self.follow_ups.latest, self._room.last_reply_to(context)
        if last and last.asked.turn_id == context.turn_id:
            last = last.before
        if not last or last.guest != (context.asker if context.is_guest else None):
            return None
        is_latest = reply and reply.turn_id == last.asked.turn_id
        is_pressed = last.call and last.call.call_id == context.delivery.button
        return last if (is_pressed or is_latest) and last.skill in self._router.skills else None
