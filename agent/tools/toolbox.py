"""The tools of one room: offered to the model, run for it, and held back until a person says yes."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import TypeAdapter

from agent.lang.notices import notice
from agent.lang.tool_phrases import phrases_in
from agent.lang.yes_no import answer_in
from agent.link.kept import Kept, Slot
from agent.llm.calls import ToolCall, call_from
from agent.llm.client import LlmClient, WaitPhrase
from agent.llm.prompt import Prompt
from agent.tools.asking import Asked, doubt_about
from agent.tools.hand_off import Jobs
from agent.tools.loop import Limits, Part, Progress, ToolLoop, schemas_of
from agent.tools.picking import Pick, ToolPicker, follows_on
from agent.tools.question import question_for
from agent.tools.runner import Outcome, Run, Status
from agent.tools.tool import Tool, TurnContext
from roomtone import events
from roomtone.events import new_id
from roomtone.identity import GUEST_TOOLS
from roomtone.settings import Settings

# More rounds, or a slower tool, and the person has long given up. That is what a hand-off is for.
LIMITS = Limits(rounds=4, call_s=20.0)
# Time to hear the question and reach a phone. Much later, a yes is more likely meant for something else.
YES_WITHIN_S = 60.0
# For this much longer, a yes is told that it came too late. The model would say that it was done.
_TOO_LATE_S = 60.0


@dataclass(frozen=True)
class _Question:
    call_id: str
    call: ToolCall
    asked: Asked
    request: str  # the words that led to it
    progress: Progress | None  # what goes on after a yes


_QUESTION = TypeAdapter(_Question)


class Toolbox:
    def __init__(
        self,
        settings: Settings,
        llm_client: LlmClient,
        tools: Callable[[], Sequence[Tool]],
        announce: Callable[[str], None],
        kept: Kept | None = None,
        *,
        picker: ToolPicker | None = None,
        limits: Limits = LIMITS,
        yes_within_s: float = YES_WITHIN_S,
    ) -> None:
        self._settings = settings
        self._llm_client = llm_client
        self._given, self._picker = tools, picker
        self._picks: dict[str, tuple[Tool, ...]] = {}  # of the latest turns
        self._limits, self._yes_within_s = limits, yes_within_s
        self._jobs = Jobs(settings, llm_client.choice, lambda: _distinct(tools()), announce)
        self._question = Slot(kept or Kept(), "question", _QUESTION)
        self._approved_call: list[events.Tool] = []  # the steps of the latest one
        self._turn_id = ""
        self._done_this_turn: list[tuple[ToolCall, Outcome]] = []

    @property
    def tools(self) -> Sequence[Tool]:
        return _distinct([*self._jobs.tools, *self._given()])

    @property
    def awaiting(self) -> str | None:
        """The id of the call that waits for a yes."""
        return closing.call_id if (closing := self._question.unanswered) else None

    @property
    def is_working(self) -> bool:
        return self._jobs.is_working

    def offer(self, prompt: Prompt) -> Prompt:
        """With the tools that every request will carry."""
        is_picked = self._picker and prompt.language == "en"
        return prompt if is_picked else replace(prompt, tools=schemas_of(self._tools_for(prompt.for_guest)))

    def pick(self, context: TurnContext) -> Pick | None:
        """None where it cannot tell, and so all are offered."""
        if not self._picker or context.settings.language != "en":
            return None
        pick = self._picker.pick(context.request, self._tools_for(context.is_guest))
        last = context.delivery.last_reply
        if last and not pick.is_plain and follows_on(context.request, last.text):
            pick = replace(pick, tools=(*pick.tools, *self._picks.get(last.turn_id or "", ())[:2]))
        return replace(pick, tools=tuple(_distinct([*pick.tools, *context.more_tools])))

    def settles(self, context: TurnContext) -> bool:
        """Whether this is a yes or a no to a call, even if it will not count."""
        question, answer = self._question.value, self._answer_in(context.request)
        if context.delivery.button:
            return True
        # The words that led to a question cannot also answer it, even if they were "yes".
        if not question or question.asked.turn_id == context.turn_id:
            return False
        return answer is not None if self.awaiting else answer is True

    def question_in(self, turn_id: str) -> str | None:
        """The open question that this turn led to."""
        question = self._question.value
        return (
            question.asked.text if question and self.awaiting and question.asked.turn_id == turn_id else None
        )

    def approved_in(self, turn_id: str) -> list[events.Tool]:
        """What came of a yes in that turn. "Yes... please" is the same turn again, with the question gone."""
        return [step for step in self._approved_call if step.turn_id == turn_id]

    async def reply(self, prompt: Prompt, context: TurnContext) -> AsyncGenerator[Part, None]:
        """As `LlmClient.reply`, with the tools that the model calls run along the way."""
        if self._turn_id != context.turn_id:
            self._turn_id, self._done_this_turn = context.turn_id, []
        done, tools = self._done_this_turn, [*self._tools_for(context.is_guest), *context.more_tools]
        tool_loop = ToolLoop(self._llm_client, tools, self._settings.secrets, self._limits, list(done))
        declining, last_yes_at = None, None
        if pick := self.pick(context):
            names = [tool.name for tool in pick.tools]
            tool_loop.progress = Progress(picked=names, is_plain=pick.is_plain, has_parts=pick.has_parts)
        if self.settles(context) and not context.earlier_calls:
            question, context = await self._approved(context), self._watched(context)
            if isinstance(question, str) or not question.progress:
                yield question if isinstance(question, str) else await self._result_of(question, context)
                return
            tool_loop.progress, tool_loop.approved = question.progress, question.call_id
            last_yes_at = context.delivery.began_at
        elif self._question.value and not prompt.may_decline:
            # Beside the reply, which need not wait. Words that may be for somebody else decline nothing yet.
            declining = asyncio.create_task(self._decline(context))
        may_hold, known = not prompt.may_decline, len(tool_loop.progress.done)
        try:
            async with aclosing(tool_loop.parts(prompt, context)) as parts:
                async for part in parts:
                    if may_hold or not isinstance(part, WaitPhrase):
                        yield part
                    may_hold = False
            if declining:
                await declining
            self._picks = {
                **dict(list(self._picks.items())[-2:]),
                context.turn_id: pick.tools if pick else (),
            }
        finally:
            self._done_this_turn = [*tool_loop.done_before, *tool_loop.progress.done[known:]]
            if declining:
                declining.cancel()
        if tool_loop.progress.waiting:
            yield self._ask(tool_loop.next_run(), context, tool_loop.progress, last_yes_at)

    async def settle(self, context: TurnContext) -> str | None:
        """For a request that does not go through `reply`. None, unless it answers a waiting call."""
        if not self.settles(context):
            await self._decline(context)
            return None
        question = await self._approved(context)
        return (
            question if isinstance(question, str) else await self._result_of(question, self._watched(context))
        )

    async def call(self, name: str, arguments: Mapping[str, Any] | str, context: TurnContext) -> str:
        """For a model that calls tools by itself. Whatever goes wrong is told in the result."""
        await context.go_ahead()
        call = call_from(name, arguments if isinstance(arguments, str) else json.dumps(dict(arguments)))
        run = Run.of(call, self._tools_for(context.is_guest), self._settings.secrets)
        if not run.needs_yes:
            return await self._result(run, context)
        if (question := self._question.value) and question.call == run.call and self.settles(context):
            return await self.settle(context) or ""
        return f"Nothing is done until the person agrees. Ask them: {self._ask(run, context, None, None)}"

    async def consult(self, request: str, context: TurnContext) -> str:
        """The background agent's answer. If that takes long, it is announced later, and this says so."""
        await context.go_ahead()
        return await self._jobs.consult(request, context, self._limits.call_s)

    def forget_past(self) -> None:
        self._jobs.forget_past()

    async def aclose(self) -> None:
        await self._jobs.aclose()

    def _tools_for(self, is_guest: bool) -> Sequence[Tool]:
        return [tool for tool in self.tools if not is_guest or tool.name in GUEST_TOOLS]

    def _answer_in(self, text: str) -> bool | None:
        return answer_in(text, self._settings.assistant_name)

    async def _decline(self, context: TurnContext) -> None:
        """Other words end a question, unless they are a guest's, or were sent before it was put."""
        question = self._question.value
        if not question or context.is_guest:
            return
        is_its_own = question.asked.turn_id == context.turn_id
        if (
            context.request == question.request
            if is_its_own
            else context.delivery.began_at < question.asked.at
        ):
            return
        await context.go_ahead()
        self._close("declined", "Something else was said.", context)

    async def _approved(self, context: TurnContext) -> _Question | str:
        """The question that was answered with a yes, or else what to say."""
        phrases, meant = phrases_in(context.settings.language), context.delivery.button or self.awaiting
        await context.go_ahead()
        if context.is_guest:
            return notice("not_for_guests", context.settings.language)
        question = self._question.value
        if not self.awaiting:
            self._question.drop()
        if not (question and self.awaiting and self.awaiting == meant):
            return phrases.too_late
        if not self._answer_in(context.request):
            self._close("declined", "The answer was no.", context)
            return phrases.declined
        if doubt_about(question.asked, context.delivery):
            asked = replace(question.asked, turn_id=context.turn_id, last_yes_at=None, at=datetime.now(UTC))
            return self._keep(replace(question, asked=asked, request=context.request), context)
        # The token server drops it as the call begins. Until then, a successor could still act on this yes.
        self._question.drop(quietly=True)
        self._approved_call = [self._run_of(question).event("started", context)]
        return question

    def _watched(self, context: TurnContext) -> TurnContext:
        steps = self._approved_call

        def record(event: events.Event) -> None:
            if steps and isinstance(event, events.Tool) and event.call_id == steps[0].call_id:
                steps.append(event)
            context.record(event)

        return replace(context, record=record)

    async def _result_of(self, question: _Question, context: TurnContext) -> str:
        return await self._result(self._run_of(question), context)

    async def _result(self, run: Run, context: TurnContext) -> str:
        outcome = await run.outcome(context, self._limits.call_s)
        return outcome.text or ("" if outcome.is_speech else "Done.")

    def _run_of(self, question: _Question) -> Run:
        return replace(Run.of(question.call, self.tools, self._settings.secrets), id=question.call_id)

    def _ask(
        self, run: Run, context: TurnContext, progress: Progress | None, last_yes_at: datetime | None
    ) -> str:
        self._close("cancelled", "Another question took its place.", context)
        assert run.tool
        text = question_for(run.tool, run.event("awaiting", context).arguments, context.settings.language)
        asked = Asked(text, context.turn_id, datetime.now(UTC), context.delivery.level, last_yes_at)
        return self._keep(_Question(run.id, run.call, asked, context.request, progress), context)

    def _keep(self, question: _Question, context: TurnContext) -> str:
        run, within_s = self._run_of(question), self._yes_within_s
        unanswered = run.event("declined", context, "Nobody answered in time.")
        unanswered.at += timedelta(seconds=within_s)
        self._question.put(question, within_s + _TOO_LATE_S, unanswered, within_s)
        context.record(run.event("awaiting", context).model_copy(update={"question": question.asked.text}))
        return question.asked.text

    def _close(self, status: Status, why: str, context: TurnContext) -> None:
        if unanswered := self._question.unanswered:
            ending = {"id": new_id(), "at": datetime.now(UTC), "status": status, "result": why}
            context.record(unanswered.model_copy(update=ending))
        self._question.drop()


def _distinct(tools: Sequence[Tool]) -> list[Tool]:
    """Of two tools with one name, the first."""
    by_name: dict[str, Tool] = {}
    for tool in tools:
        by_name.setdefault(tool.name, tool)
    return list(by_name.values())
