"""One request, from the model to its tools and back until there is an answer."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from agent.attention.overheard import INSTRUCTION
from agent.thinking import Failure, Holding, Prompt, Thinker
from agent.thinking.calls import Call, Round
from agent.thinking.phrases import phrases_in as model_phrases_in
from agent.tools.consent import spoken_name
from agent.tools.phrases import phrases_in
from agent.tools.redaction import RESULT_CHARS, cut
from agent.tools.runner import Outcome, Run
from agent.tools.tool import Tool, TurnContext

Part = str | Holding | Failure

MAX_CALLS_A_ROUND = 8
# For all of a request's results together. Past it, the oldest shrink to a reminder.
_RESULTS_CHARS = RESULT_CHARS * 3 // 2
_REMINDER_CHARS = 300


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
class Errand:
    """It stops at a call that needs a yes, and `parts` goes on from there once that is `approved`."""

    thinker: Thinker
    tools: Sequence[Tool]
    secrets: Sequence[str]
    limits: Limits
    # A person who goes on speaking has their request answered afresh. What was done is not done twice,
    # except by the tools that speak: those replace their own earlier effect.
    done_before: Sequence[tuple[Call, Outcome]] = ()
    done: list[tuple[Call, Outcome]] = field(default_factory=list)
    waiting: list[Run] = field(default_factory=list)
    approved: Run | None = None
    answer: str = ""  # what the model said in its latest round
    _rounds: list[Round] = field(default_factory=list)
    _needs_model: bool = True

    async def parts(self, prompt: Prompt, context: TurnContext) -> AsyncGenerator[Part, None]:
        prompt = replace(prompt, tools=schemas_of(self.tools))
        while True:
            while self.waiting:
                if self.waiting[0].needs_yes and self.waiting[0] is not self.approved:
                    return
                async with aclosing(self._run(self.waiting.pop(0), context)) as running:
                    async for progress in running:
                        yield progress
            if not self._needs_model:
                return
            calls: list[Call] = []
            self.answer = ""
            asked = replace(
                prompt, rounds=_fitted(self._rounds), may_decline=prompt.may_decline and not self._rounds
            )
            if self._rounds:  # The verdict has been given, and a second one would be spoken.
                asked = replace(asked, note=asked.note.removesuffix(INSTRUCTION).strip())
            async with aclosing(self.thinker.reply(asked, calls)) as reply:
                async for part in reply:
                    self.answer += part if isinstance(part, str) else ""
                    yield self._with_what_was_done(part, prompt) if isinstance(part, Failure) else part
            if not calls:
                return
            if self.answer and not self.answer[-1].isspace():
                yield " "
            await context.go_ahead()
            if len(self._rounds) >= self.limits.rounds:
                yield self._with_what_was_done(self._too_many_steps(prompt), prompt)
                return
            self._rounds.append(Round(self.answer))
            self.waiting = [Run.of(call, self.tools, self.secrets) for call in calls[:MAX_CALLS_A_ROUND]]
            self._needs_model = len(calls) > MAX_CALLS_A_ROUND

    async def _run(self, run: Run, context: TurnContext) -> AsyncGenerator[Part, None]:
        # A small model often makes the same call again instead of answering.
        known = [*(done for done in self.done_before if not done[1].is_speech), *self.done[-1:]]
        outcome = next((outcome for call, outcome in known if call == run.call), None)
        if not outcome or run is self.approved:
            running = asyncio.create_task(run.outcome(context, self.limits.call_s))
            try:
                if not (await asyncio.wait([running], timeout=self.thinker.holding_s))[0]:
                    yield Holding(model_phrases_in(context.settings.language).holding)
                outcome = await running
            finally:
                running.cancel()
        if outcome.worked:
            self.done.append((run.call, outcome))
        if context.settings.language != "en":  # Tools speak English, so the model has to say it instead.
            outcome = replace(outcome, is_speech=False)
        self._needs_model |= not outcome.is_speech
        result = f"The person has been told: {outcome.text}" if outcome.is_speech else outcome.text or "Done."
        step = self._rounds[-1]
        self._rounds[-1] = replace(step, results=(*step.results, (run.call, result)))
        if outcome.is_speech and outcome.text:
            yield f"{outcome.text} "

    def _with_what_was_done(self, failure: Failure, prompt: Prompt) -> Failure:
        """Told only of the failure, a person would ask again for what has already happened."""
        names = dict.fromkeys(spoken_name(call.name) for call, outcome in self.done if not outcome.is_speech)
        ran = phrases_in(prompt.language).ran.format(tool=", ".join(names))
        return replace(failure, spoken=f"{ran} {failure.spoken}") if names else failure

    def _too_many_steps(self, prompt: Prompt) -> Failure:
        return Failure(
            "too_many_tool_calls",
            phrases_in(prompt.language).too_many_steps,
            f"After {self.limits.rounds} rounds of tools, {self.thinker.model_name} still had no answer.",
            "Ask for one thing at a time, or ask for it to be done in the background.",
        )


def _fitted(rounds: Sequence[Round]) -> tuple[Round, ...]:
    left, fitted = _RESULTS_CHARS, []
    for step in reversed(rounds):
        results, share = [], max(left // len(step.results), _REMINDER_CHARS)
        for call, result in step.results:
            results.append((call, cut(result, share)))
            left -= min(len(result), share)
        fitted.append(Round(step.text, tuple(results)))
    return tuple(reversed(fitted))
