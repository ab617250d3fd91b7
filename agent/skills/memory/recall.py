"""The memories that the model is told with a request."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from agent.lang.errors import ToolError
from agent.lang.likeness import says_my
from agent.skills.household import Household
from agent.skills.memory.actions import not_of_others
from agent.skills.memory.search import MemorySearch
from agent.tools.tool import TurnContext
from roomtone.events import Decision
from roomtone.household import Memory

# Each costs the model's first word about a tenth of a second on a CPU.
MOST_IN_PROMPT = 3
# The store answers in a few milliseconds. If it is slower than this, the last answer is used.
RECALL_WAIT_S = 0.1


UNTOLD = "I don't know. Nobody has told me."
_SURE_OF_RECALL = 0.7


class Recall:
    """Asks the store once in every turn, mostly while it is still being spoken."""

    def __init__(self, search: MemorySearch) -> None:
        self._search = search
        self._last: list[Memory] = []
        self._asked_in = ""

    def forget(self) -> None:
        self._last, self._asked_in = [], ""

    def is_untold(self, decision: Decision, told: Iterable[str], context: TurnContext) -> bool:
        """Whether only the household could know it, and has not said. A model would make the answer up."""
        if decision.intent != "memory.recall" or (decision.chance or 0) < _SURE_OF_RECALL:
            return False
        has_read_the_store = context.is_guest or self._asked_in == context.turn_id
        return has_read_the_store and not (
            context.memories.ids or self._search.any_bears_on(context.request, list(told))
        )

    async def note_for(self, household: Household, context: TurnContext, in_history: set[str]) -> str:
        if context.is_guest:
            return ""
        if context.turn_id != self._asked_in:
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(RECALL_WAIT_S):
                    self._last, self._asked_in = await household.memories(), context.turn_id
                self._search.keep_up(self._last)
        known = not_of_others(self._last, context.speaker) if says_my(context.request) else self._last
        found = self._search.bearing_on(context.request, known, MOST_IN_PROMPT)
        context.memories.ids.update(memory.id for memory in found)
        context.memories.in_history = [memory for memory in self._last if memory.id in in_history]
        return " ".join(
            f'{memory.speaker or "Someone"} told you earlier: "{memory.text}".' for memory in found
        )
