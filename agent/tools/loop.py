"""One request, from the model to its tools and back until there is an answer."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from agent.lang.model_phrases import phrases_in as model_phrases_in
from agent.lang.notices import notice
from agent.lang.tool_phrases import phrases_in
from agent.llm.calls import Round, ToolCall
from agent.llm.client import LlmClient, WaitPhrase
from agent.llm.faults import ErrorKind, ModelError, SpokenFault
from agent.llm.overheard import INSTRUCTION
from agent.llm.prompt import Prompt
from agent.tools.bluff_guard import BluffGuard
from agent.tools.constrained import AFTER_RESULTS, call_among
from agent.tools.excerpts import excerpt
from agent.tools.question_values import spoken_name
from agent.tools.redaction import RESULT_CHARS, cut
from agent.tools.runner import Outcome, Run
from agent.tools.tool import Tool, TurnContext
from roomtone import events
from roomtone.model_speed import Speed

Part = str | WaitPhrase | SpokenFault

MAX_CALLS_A_ROUND = 8
# For all of a request's results together. Past it, the oldest shrink to a reminder.
_RESULTS_CHARS = RESULT_CHARS * 3 // 2
_REMINDER_CHARS = 300
# A slow model is given only what it reads in this long.
_READING_S, _CHARS_PER_TOKEN = 2.0, 4


@dataclass(frozen=True)
class Limits:
    rounds: int
    call_s: float


def schemas_of(tools: Sequence[Tool]) -> tuple[dict[str, Any], ...]:
    return tuple(
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": {"type": "object", "properties": {}} | tool.parameters,
            },
        }
        for tool in tools
    )


@dataclass
class Progress:
    """How far a request has got. It is plain data, so that it can wait for a yes without its agent."""

    rounds: list[Round] = field(default_factory=list)
    waiting: list[ToolCall] = field(default_factory=list)
    done: list[tuple[ToolCall, Outcome]] = field(default_factory=list)
    needs_model: bool = True
    picked: list[str] | None = None  # the only tools that the model is told of
    is_plain: bool = False  # The first of them is meant.
    has_parts: bool = False  # It may take more than one.


@dataclass
class ToolLoop:
    """It stops at a call that needs a yes, and `parts` goes on from there once that is `approved`."""

    llm_client: LlmClient
    tools: Sequence[Tool]
    secrets: Sequence[str]
    limits: Limits
    # A person who goes on speaking has their request answered afresh. What was done is not done twice,
    # except by the tools that speak: those replace their own earlier effect.
    done_before: list[tuple[ToolCall, Outcome]] = field(default_factory=list)
    progress: Progress = field(default_factory=Progress)
    approved: str | None = None  # the id under which the first waiting call was asked about
    answer: str = ""  # what the model said in its latest round

    async def parts(self, prompt: Prompt, context: TurnContext) -> AsyncGenerator[Part, None]:
        state, earlier = self.progress, list(context.earlier_calls)
        if earlier and not state.rounds:
            results = tuple((ToolCall(one.name, one.arguments), one.result or "Done.") for one in earlier)
            state.rounds.append(Round("", results))
        repeated: list[Outcome] = []
        while True:
            while state.waiting:
                run, known = self.next_run(), repeated.pop(0) if repeated else None
                if self.approved:
                    run, self.approved = replace(run, id=self.approved), None
                elif before := self._from_before(run, earlier):
                    known = before
                elif run.needs_yes:
                    return
                del state.waiting[0]
                async with aclosing(self._run(run, known, context)) as running:
                    async for progress in running:
                        yield progress
            if not state.needs_model:
                return
            calls: list[ToolCall] = []
            self.answer = ""
            rounds = _fitted(state.rounds, context.request, self.llm_client.choice.speed)
            asked = replace(prompt, rounds=rounds, may_decline=prompt.may_decline and not state.rounds)
            if state.rounds:  # The verdict has been given, and a second one would be spoken.
                asked = replace(asked, note=asked.note.removesuffix(INSTRUCTION).strip())
            async with aclosing(self._step(asked, calls, context)) as reply:
                async for part in reply:
                    self.answer += part if isinstance(part, str) else ""
                    yield self._with_what_was_done(part, prompt) if isinstance(part, SpokenFault) else part
            if not calls:
                return
            if self.answer and not self.answer[-1].isspace():
                yield " "
            await context.go_ahead()
            if len(state.rounds) >= self.limits.rounds:
                yield self._with_what_was_done(self._too_many_steps(prompt), prompt)
                return
            state.rounds.append(Round(self.answer))
            state.waiting = [
                Run.of(call, self.tools, self.secrets).call for call in calls[:MAX_CALLS_A_ROUND]
            ]
            state.needs_model = len(calls) > MAX_CALLS_A_ROUND
            repeated = _repeated(state.waiting, state.done)

    async def _step(
        self, prompt: Prompt, calls: list[ToolCall], context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        """The model's calls, or else its words."""
        state, by_name = self.progress, {tool.name: tool for tool in self.tools}
        offered = [
            by_name[name] for name in (by_name if state.picked is None else state.picked) if name in by_name
        ]
        if offered and await self._is_constrained(prompt):
            asking = asyncio.create_task(self._constrained_call(offered, prompt))
            try:
                if not (await asyncio.wait([asking], timeout=self.llm_client.holding_s))[0]:
                    yield WaitPhrase(model_phrases_in(prompt.language).holding)
                if call := await asking:
                    calls.append(call)
                    return
                if context.without_tool and not state.rounds:
                    yield context.without_tool
                    return
                offered, prompt = [], replace(prompt, task=AFTER_RESULTS if state.rounds else "")
            except ModelError as error:  # Any other is met again below, where it may be mended.
                if error.fault in (ErrorKind.NO_FIRST_TOKEN, ErrorKind.STALLED):
                    yield self.llm_client.failure_for(error, prompt.language)
                    return
                state.is_plain = False
            finally:
                asking.cancel()
        async with aclosing(
            self._guarded(replace(prompt, tools=schemas_of(offered)), calls, context)
        ) as parts:
            async for part in parts:
                yield part

    async def _is_constrained(self, prompt: Prompt) -> bool:
        """A cloud reads quickly, and its own way with tools is the better one."""
        client = self.llm_client
        if self.progress.picked is None or prompt.image or prompt.audio or not client.dialect.shapes:
            return False
        is_on_this_box = client.choice.speed is not None
        return (
            is_on_this_box
            or (client.is_local and self.progress.is_plain)
            or not await client.has_tool_template()
        )

    async def _constrained_call(self, offered: list[Tool], prompt: Prompt) -> ToolCall | None:
        state = self.progress
        called = {call.name for step in state.rounds for call, _ in step.results}
        offered = [tool for tool in offered if tool.name not in called]
        # A model too small for tools would set timers at random.
        if (
            not state.is_plain
            and any(tool.topic for tool in offered)
            and not await self.llm_client.has_tool_template()
        ):
            offered = [tool for tool in offered if not tool.topic]
        if not offered or (called and (state.is_plain or not state.has_parts)):
            return None
        return await call_among(offered, prompt, self.llm_client, is_plain=state.is_plain)

    async def _guarded(
        self, prompt: Prompt, calls: list[ToolCall], context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        has_run = self.progress.done or any(call.status == "done" for call in context.earlier_calls)
        guard = None if has_run else BluffGuard(context.request, prompt.language)
        has_spoken = False
        async with aclosing(self.llm_client.reply(prompt, calls)) as reply:
            async for part in reply:
                if guard and isinstance(part, SpokenFault) and (rest := guard.rest()):
                    yield rest
                if passed := guard.passed(part) if guard and isinstance(part, str) else part:
                    has_spoken |= isinstance(passed, str)
                    yield passed
        if guard and (rest := guard.rest()):
            yield rest
        if guard and guard.has_caught and not calls:
            yield " " * has_spoken + context.wording(
                "I haven't done anything just now. Please say it another way."
            )

    def next_run(self) -> Run:
        return Run.of(self.progress.waiting[0], self.tools, self.secrets)

    def _from_before(self, run: Run, earlier: list[events.Tool]) -> Outcome | None:
        """Each earlier call stands for one of its equals, so a second die is still thrown."""
        for done in self.done_before:
            if done[0] == run.call and not done[1].is_speech:
                self.done_before.remove(done)
                return done[1]
        for event in earlier:
            if run.is_call_of(event):
                earlier.remove(event)
                return Outcome(event.result or "", event.status == "done", bool(run.tool and run.tool.speaks))
        return None

    async def _run(
        self, run: Run, outcome: Outcome | None, context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        state = self.progress
        if not outcome:
            running = asyncio.create_task(run.outcome(context, self.limits.call_s))
            try:
                if not (await asyncio.wait([running], timeout=self.llm_client.holding_s))[0]:
                    yield WaitPhrase(model_phrases_in(context.settings.language).holding)
                outcome = await running
            finally:
                running.cancel()
                # It may have gone out, so the rest of the person's sentence must not send it again.
                if not outcome and run.tool and not (run.tool.is_read_only or run.tool.speaks):
                    unknown = notice("may_have_run", "en").format(spoken_name(run.call.name))
                    self.done_before.append((run.call, Outcome(unknown, worked=False)))
        if outcome.worked:
            state.done.append((run.call, outcome))
        if context.settings.language != "en":  # Tools speak English, so the model has to say it instead.
            outcome = replace(outcome, is_speech=False)
        state.needs_model |= not outcome.is_speech
        result = f"The person has been told: {outcome.text}" if outcome.is_speech else outcome.text or "Done."
        step = state.rounds[-1]
        state.rounds[-1] = replace(step, results=(*step.results, (run.call, result)))
        if outcome.is_speech and outcome.text:
            yield f"{outcome.text} "

    def _with_what_was_done(self, failure: SpokenFault, prompt: Prompt) -> SpokenFault:
        """Told only of the failure, a person would ask again for what has already happened."""
        names = dict.fromkeys(
            spoken_name(call.name) for call, outcome in self.progress.done if not outcome.is_speech
        )
        ran = phrases_in(prompt.language).ran.format(tool=", ".join(names))
        return replace(failure, spoken=f"{ran} {failure.spoken}") if names else failure

    def _too_many_steps(self, prompt: Prompt) -> SpokenFault:
        return SpokenFault(
            "too_many_tool_calls",
            phrases_in(prompt.language).too_many_steps,
            f"After {self.limits.rounds} rounds of tools, {self.llm_client.model_name} still had no answer.",
            "Ask for one thing at a time, or ask for it to be done in the background.",
        )


def _repeated(calls: Sequence[ToolCall], done: Sequence[tuple[ToolCall, Outcome]]) -> list[Outcome]:
    """A small model often begins a round with the calls that it has just made, instead of answering."""
    for size in range(min(len(calls), len(done)), 0, -1):
        if [call for call, _ in done[-size:]] == calls[:size]:
            return [outcome for _, outcome in done[-size:]]
    return []


def _fitted(rounds: Sequence[Round], request: str, speed: Speed | None) -> tuple[Round, ...]:
    readable = int(speed.reads_per_s * _READING_S * _CHARS_PER_TOKEN) if speed else _RESULTS_CHARS
    left, fitted = min(readable, _RESULTS_CHARS), []
    for step in reversed(rounds):
        results, share = [], max(left // len(step.results), _REMINDER_CHARS)
        for call, result in step.results:
            results.append((call, cut(excerpt(result, request, share), share)))
            left -= min(len(result), share)
        fitted.append(Round(step.text, tuple(results)))
    return tuple(reversed(fitted))
