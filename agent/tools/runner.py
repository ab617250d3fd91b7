"""Runs one call of a tool: checked, limited in time, and journaled."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agent.lang.errors import ToolError
from agent.lang.tool_phrases import phrases_in
from agent.llm.calls import ToolCall
from agent.tools.arguments import flaw_in, mended
from agent.tools.excerpts import excerpt
from agent.tools.question_values import spoken_name
from agent.tools.redaction import RESULT_CHARS, for_journal, for_model, secrets_in
from agent.tools.tool import Tool, TurnContext
from roomtone import events

log = logging.getLogger(__name__)

Status = Literal["awaiting", "declined", "started", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Outcome:
    text: str
    worked: bool
    is_speech: bool = False


@dataclass(frozen=True)
class Run:
    """One call, from when the model asked for it. Its turn must be real by then."""

    call: ToolCall
    tool: Tool | None
    secrets: Sequence[str]
    id: str = field(default_factory=events.new_id)

    @classmethod
    def of(cls, call: ToolCall, tools: Sequence[Tool], secrets: Sequence[str]) -> "Run":
        tool = next((tool for tool in tools if tool.name == call.name), None)
        if not tool:
            call = replace(call, flaw="there is no such tool")
        elif not call.flaw:
            arguments = mended(call.arguments, tool.parameters)
            call = replace(call, arguments=arguments, flaw=flaw_in(arguments, tool.parameters))
        return cls(call, tool, secrets)

    def is_call_of(self, event: events.Tool) -> bool:
        """The journal has a call only without its secrets."""
        return (event.name, event.arguments) == (self.call.name[:100], self._for_journal(self.call.arguments))

    def _for_journal(self, value: Any) -> Any:
        return for_journal(value, [*self.secrets, *secrets_in(self.call.arguments)])

    @property
    def needs_yes(self) -> bool:
        return bool(self.tool and self.tool.needs_yes and not self.call.flaw)

    def event(self, status: Status, context: TurnContext, result: str | None = None) -> events.Tool:
        return events.Tool(
            turn_id=context.turn_id,
            call_id=self.id,
            name=self.call.name[:100],
            status=status,
            arguments=self._for_journal(self.call.arguments),
            result=self._for_journal(result),
        )

    async def outcome(self, context: TurnContext, within_s: float) -> Outcome:
        if self.call.flaw or not self.tool:
            outcome = Outcome(f"Nothing was done: {self.call.flaw}.", worked=False)
        else:
            try:
                outcome = await self._run(self.tool, context, within_s)
            except asyncio.CancelledError:
                context.record(self.event("cancelled", context))
                raise
        context.record(self.event("done" if outcome.worked else "failed", context, outcome.text))
        text = outcome.text if outcome.is_speech else excerpt(outcome.text, context.request, RESULT_CHARS)
        return replace(outcome, text=for_model(text, self.secrets))

    async def _run(self, tool: Tool, context: TurnContext, within_s: float) -> Outcome:
        phrases = phrases_in(context.settings.language)
        try:
            if not await context.begin(self.event("started", context)):
                raise ToolError(phrases.failed.format(tool=spoken_name(tool.name)))
            async with asyncio.timeout(within_s):
                return Outcome(await tool.run(context, self.call.arguments), True, tool.speaks)
        except ToolError as error:
            why = str(error)
        except TimeoutError:
            why = phrases.too_slow.format(tool=spoken_name(tool.name))
        except Exception:
            log.exception("The tool %s failed", tool.name)
            why = phrases.failed.format(tool=spoken_name(tool.name))
        return Outcome(why if tool.speaks else f"Failed: {why}", False, tool.speaks)
