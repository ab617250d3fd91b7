"""The tools of one room: offered to the model, run for it, and held back until a person says yes."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any

from agent.thinking import Holding, Prompt, Thinker
from agent.thinking.calls import Call, call_from
from agent.tools.consent import answer_in, question_for
from agent.tools.errand import Errand, Limits, Part, schemas_of
from agent.tools.hand_off import Jobs
from agent.tools.phrases import phrases_in
from agent.tools.runner import Outcome, Run, Status
from agent.tools.tool import Tool, TurnContext
from roomtone.settings import Settings

# More rounds, or a slower tool, and the person has long given up. That is what a hand-off is for.
LIMITS = Limits(rounds=4, call_s=20.0)
# Time to hear the question and reach a phone. Much later, a yes is more likely meant for something else.
YES_WITHIN_S = 60.0


@dataclass(frozen=True)
class _Question:
    run: Run
    asked_in: TurnContext
    expiry: asyncio.TimerHandle
    errand: Errand | None  # what goes on after a yes


class Toolbox:
    def __init__(
        self,
        settings: Settings,
        thinker: Thinker,
        tools: Callable[[], Sequence[Tool]],
        announce: Callable[[str], None],
        *,
        limits: Limits = LIMITS,
        yes_within_s: float = YES_WITHIN_S,
    ) -> None:
        self._settings = settings
        self._thinker = thinker
        self._given = tools
        self._limits, self._yes_within_s = limits, yes_within_s
        self._jobs = Jobs(settings, thinker.choice, lambda: _distinct(tools()), announce)
        self._question: _Question | None = None
        self._expired_at: float | None = None  # unless somebody has spoken since
        self._turn_id = ""
        self._done_this_turn: list[tuple[Call, Outcome]] = []

    @property
    def tools(self) -> Sequence[Tool]:
        return _distinct([*self._jobs.tools, *self._given()])

    @property
    def awaiting(self) -> str | None:
        """The id of the call that waits for a yes."""
        return self._question.run.id if self._question else None

    @property
    def is_working(self) -> bool:
        return self._jobs.is_working

    def offer(self, prompt: Prompt) -> Prompt:
        return replace(prompt, tools=schemas_of(self.tools))

    def settles(self, text: str) -> bool:
        """Whether these words are the yes or the no that a call waits for."""
        return bool(self._question) and self._answer_in(text) is not None

    async def reply(self, prompt: Prompt, context: TurnContext) -> AsyncGenerator[Part, None]:
        """As `Thinker.reply`, with the tools that the model calls run along the way."""
        if self._turn_id != context.turn_id:
            self._turn_id, self._done_this_turn = context.turn_id, []
        done = self._done_this_turn
        errand = Errand(self._thinker, self.tools, self._settings.secrets, self._limits, tuple(done))
        declining = None
        if self._is_answer(context):
            question = await self._approved(context)
            if isinstance(question, str):
                yield question
                return
            if not question.errand:
                yield await self._result(question.run, context)
                return
            errand = question.errand
            errand.approved = question.run
        elif (self._question or self._has_expired) and not prompt.may_decline:
            # Beside the reply, which need not wait. Words that may be for somebody else decline nothing yet.
            declining = asyncio.create_task(self.settle(context))
        may_hold = not prompt.may_decline
        try:
            async with aclosing(errand.parts(prompt, context)) as parts:
                async for part in parts:
                    if may_hold or not isinstance(part, Holding):
                        yield part
                    may_hold = False
            if declining:
                await declining
        finally:
            done += errand.done
            if declining:
                declining.cancel()
        if errand.waiting:
            yield self._ask(errand.waiting[0], context, errand)

    async def settle(self, context: TurnContext) -> str | None:
        """For a request that does not go through `reply`. None, unless it answers a waiting call."""
        if self._is_answer(context):
            question = await self._approved(context)
            return question if isinstance(question, str) else await self._result(question.run, context)
        asked_in = self._question.asked_in if self._question else None
        if asked_in and (asked_in.turn_id, asked_in.request) == (context.turn_id, context.request):
            return None
        if self._question or self._has_expired:
            await context.go_ahead()
            self._close("declined", "Something else was said.")
        return None

    async def call(self, name: str, arguments: Mapping[str, Any] | str, context: TurnContext) -> str:
        """For a model that calls tools by itself. Whatever goes wrong is told in the result."""
        await context.go_ahead()
        call = call_from(name, arguments if isinstance(arguments, str) else json.dumps(dict(arguments)))
        run = Run.of(call, self.tools, self._settings.secrets)
        if not run.needs_yes:
            return await self._result(run, context)
        if self._question and self._question.run.call == run.call and self._is_answer(context):
            return await self.settle(context) or ""
        return f"Nothing is done until the person agrees. Ask them: {self._ask(run, context, None)}"

    async def consult(self, request: str, context: TurnContext) -> str:
        """The background agent's answer. If that takes long, it is announced later, and this says so."""
        await context.go_ahead()
        return await self._jobs.consult(request, context, self._limits.call_s)

    async def aclose(self) -> None:
        self._close("cancelled", "The assistant left the room.")
        await self._jobs.aclose()

    @property
    def _has_expired(self) -> bool:
        """Whether a yes would be one that comes a little too late."""
        return self._expired_at is not None and time.monotonic() - self._expired_at < YES_WITHIN_S

    def _answer_in(self, text: str) -> bool | None:
        return answer_in(text, self._settings.assistant_name)

    def _is_answer(self, context: TurnContext) -> bool:
        # The words that led to a question cannot also answer it, even if they were "yes".
        if self._question and self._question.asked_in.turn_id != context.turn_id:
            return self.settles(context.request)
        return self._has_expired and self._answer_in(context.request) is True

    async def _approved(self, context: TurnContext) -> _Question | str:
        """The question that was answered with a yes, or else what to say."""
        question, phrases = self._question, phrases_in(context.settings.language)
        await context.go_ahead()
        if not question or question is not self._question:
            self._expired_at = None
            return phrases.too_late
        if not self._answer_in(context.request):
            self._close("declined", "The answer was no.")
            return phrases.declined
        question.expiry.cancel()
        self._question = None
        return question

    async def _result(self, run: Run, context: TurnContext) -> str:
        outcome = await run.outcome(context, self._limits.call_s)
        return outcome.text or ("" if outcome.is_speech else "Done.")

    def _ask(self, run: Run, context: TurnContext, errand: Errand | None) -> str:
        self._close("cancelled", "Another question took its place.")
        event = run.event("awaiting", context)
        assert run.tool
        event.question = question_for(run.tool, event.arguments, context.settings.language)
        expiry = asyncio.get_running_loop().call_later(self._yes_within_s, self._expire)
        self._question = _Question(run, context, expiry, errand)
        context.record(event)
        return event.question

    def _expire(self) -> None:
        self._close("declined", "Nobody answered in time.")
        self._expired_at = time.monotonic()

    def _close(self, status: Status, why: str) -> None:
        question, self._question, self._expired_at = self._question, None, None
        if question:
            question.expiry.cancel()
            question.asked_in.record(question.run.event(status, question.asked_in, why))


def _distinct(tools: Sequence[Tool]) -> list[Tool]:
    """Of two tools with one name, the first."""
    by_name: dict[str, Tool] = {}
    for tool in tools:
        by_name.setdefault(tool.name, tool)
    return list(by_name.values())
