"""Remembers, forgets and tells, and knows whose memory is whose."""

import re
from dataclasses import replace

from agent.lang.english.wording import sentence, series, turned_round
from agent.lang.errors import ToolError
from agent.lang.likeness import bearing_on, covers, says_my, terms
from agent.lang.request import Outcome
from agent.lang.requests.memory import MemoryRequest
from agent.skills.household import Household
from agent.tools.tool import TurnContext
from roomtone.household import Memory

MOST_READ_OUT = 6


async def remember(
    household: Household, request: MemoryRequest, context: TurnContext
) -> Outcome[MemoryRequest]:
    memory = await household.remember(request.text, context.speaker)
    context.memories.ids.add(memory.id)
    return Outcome(sentence(f"I'll remember that {turned_round(memory.text)}"))


async def forget(
    household: Household, request: MemoryRequest, context: TurnContext
) -> Outcome[MemoryRequest]:
    found = await household.memories()
    if request.among:
        found = [memory for memory in found if memory.id in request.among]
    elif _is_about_speaker(request, context):
        found = _own(found, context.speaker)
    if not (request.all or _is_only_me(request.text)):
        found = about(request.text, found)
    if not found:
        raise ToolError(_nothing(request))
    if len(found) > 1 and not request.confirmed:  # Words are misheard.
        which = "everything" if request.all else f"all that I know about {turned_round(request.text)}"
        question = f"That's {len(found)} memories. Shall I forget {which}?"
        return Outcome(
            question, awaits=replace(request, confirmed=True, among=tuple(one.id for one in found))
        )
    context.memories.ids.update(memory.id for memory in found)
    for done, memory in enumerate(found):
        try:
            await household.forget(memory.id)
        except ToolError as error:
            raise ToolError(f"I forgot {done} of {len(found)}. {error}" if done else str(error)) from error
    what = f"all {len(found)}" if len(found) > 1 else f"that {retold(found[0], context)}"
    return Outcome(sentence(f"I've forgotten {what}"))


async def memories(
    household: Household, request: MemoryRequest, context: TurnContext
) -> Outcome[MemoryRequest]:
    everything = await household.memories()
    if _is_only_me(request.text):
        everything = _own(everything, context.speaker)
    elif _is_about_speaker(request, context):
        everything = not_of_others(everything, context.speaker)
    found = everything[::-1]
    if request.among:
        found = [memory for memory in found if memory.id in request.among]
    elif request.text and not _is_only_me(request.text):
        found = about(request.text, found) or bearing_on(request.text, everything, MOST_READ_OUT)
    if not found:
        return Outcome(_nothing(request))
    context.memories.ids.update(memory.id for memory in found[:MOST_READ_OUT])
    told = series([f"that {retold(memory, context)}" for memory in found[:MOST_READ_OUT]])
    rest = f" There are {len(found)} in all, on the page." if len(found) > MOST_READ_OUT else ""
    return Outcome(sentence(f"I remember {told}") + rest)


def about(subject: str, everything: list[Memory]) -> list[Memory]:
    """Only those that hold every word of it: a near one must not be forgotten in its place."""
    if _is_only_me(subject):
        return everything
    holding = [memory for memory in everything if covers(_in_full(memory), subject)]
    return [memory for memory in holding if terms(memory.text) == terms(subject)] or holding


def _is_only_me(subject: str) -> bool:
    return subject.lower() in ("me", "myself")


def _is_about_speaker(request: MemoryRequest, context: TurnContext) -> bool:
    """A model that calls the tool may leave the "my" out."""
    return says_my(request.text) or _is_only_me(request.text) or says_my(context.request)


def _is_first_person(memory: Memory) -> bool:
    return says_my(memory.text) or bool(re.search(r"(?i)\b(i|me|ich|je|yo)\b", memory.text))


def _in_full(memory: Memory) -> str:
    """Ada's "my birthday" is also "Ada's birthday"."""
    return f"{memory.speaker} {memory.text}" if _is_first_person(memory) else memory.text


def not_of_others(everything: list[Memory], speaker: str) -> list[Memory]:
    """Without another's "my birthday" and "Sam's birthday". "The wifi password" is everybody's."""

    def is_of_another(memory: Memory) -> bool:
        if _is_first_person(memory):
            return memory.speaker not in ("", speaker)
        owners = re.findall(r"(?<![Tt]he )\b(\w+)['’]s\b", memory.text)
        return any(owner[0].isupper() for owner in owners) and not covers(memory.text, speaker)

    return [memory for memory in everything if not is_of_another(memory)]


def _own(everything: list[Memory], speaker: str) -> list[Memory]:
    """What they have told of themselves, and what others have told of them by name."""
    return [
        memory
        for memory in not_of_others(everything, speaker)
        if memory.speaker in ("", speaker) or covers(memory.text, speaker)
    ]


def retold(memory: Memory, context: TurnContext) -> str:
    text = memory.text.rstrip(".")
    if memory.speaker in ("", context.speaker) or turned_round(text) == text:
        return turned_round(text)
    return f'{memory.speaker} said "{text}"'


def _nothing(request: MemoryRequest) -> str:
    if request.text:
        return f"I don't remember anything about {turned_round(request.text)}."
    return "I have nothing in my memory."
