"""What the household has asked to be remembered."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from agent.household import Household
from agent.tools.everyday.likeness import bearing_on, covers, terms
from agent.tools.everyday.request import Match, Outcome
from agent.tools.everyday.wording import sentence, series, turned_round
from agent.tools.tool import ToolError, TurnContext
from roomtone.household import Memory

MOST_READ_OUT = 6
# Each costs the model's first word about a tenth of a second on a CPU.
MOST_IN_PROMPT = 3
# The store answers in a few milliseconds. If it is slower than this, the last answer is used.
RECALL_WAIT_S = 0.1


async def remember(household: Household, request: Match, context: TurnContext) -> Outcome:
    memory = await household.remember(request.text, context.speaker)
    said = sentence(f"I'll remember that {turned_round(memory.text)}")
    return Outcome(said, undo=Match("forget", id=memory.id))


async def forget(household: Household, request: Match, context: TurnContext) -> Outcome:
    everything = await household.memories()
    if request.id:
        found = [memory for memory in everything if memory.id == request.id]
    else:
        found = everything if request.all else about(request.text, everything)
    if not found:
        raise ToolError(_nothing(request))
    if len(found) > 1 and not request.confirmed:  # There is no way back, and words are misheard.
        which = "everything" if request.all else f"all that I know about {turned_round(request.text)}"
        question = f"That's {len(found)} memories. Shall I forget {which}?"
        return Outcome(question, awaits=replace(request, confirmed=True))
    for done, memory in enumerate(found):
        try:
            await household.forget(memory.id)
        except ToolError as error:
            raise ToolError(f"I forgot {done} of {len(found)}. {error}" if done else str(error)) from error
    what = f"all {len(found)}" if len(found) > 1 else f"that {_retold(found[0], context)}"
    return Outcome(sentence(f"I've forgotten {what}"))


async def memories(household: Household, request: Match, context: TurnContext) -> Outcome:
    everything = await household.memories()
    found = everything[::-1]
    if request.text:
        found = about(request.text, found) or bearing_on(request.text, everything, MOST_READ_OUT)
    if not found:
        return Outcome(_nothing(request))
    told = series([f"that {_retold(memory, context)}" for memory in found[:MOST_READ_OUT]])
    rest = f" There are {len(found)} in all, on the page." if len(found) > MOST_READ_OUT else ""
    return Outcome(sentence(f"I remember {told}") + rest)


def about(subject: str, everything: list[Memory]) -> list[Memory]:
    """Only those that hold every word of it: a near one must not be forgotten in its place."""
    holding = [memory for memory in everything if covers(memory.text, subject)]
    return [memory for memory in holding if terms(memory.text) == terms(subject)] or holding


def _retold(memory: Memory, context: TurnContext) -> str:
    text = memory.text.rstrip(".")
    if memory.speaker in ("", context.speaker) or turned_round(text) == text:
        return turned_round(text)
    return f'{memory.speaker} said "{text}"'


def _nothing(request: Match) -> str:
    if request.text:
        return f"I don't remember anything about {turned_round(request.text)}."
    return "I have nothing in my memory."


class Recall:
    """Asks the store once in every turn, mostly while it is still being spoken."""

    def __init__(self, household: Household) -> None:
        self._household = household
        self._last: list[Memory] = []
        self._asked_in = ""

    async def note_for(self, request: str, turn_id: str) -> str:
        if turn_id != self._asked_in:
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(RECALL_WAIT_S):
                    self._last, self._asked_in = await self._household.memories(), turn_id
        found = bearing_on(request, self._last, MOST_IN_PROMPT)
        return " ".join(
            f'{memory.speaker or "Someone"} told you earlier: "{memory.text}".' for memory in found
        )
