"""What a service must be told, so that it remembers the conversation as the room heard it."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.llm.prompt import Message


@dataclass(frozen=True)
class CatchUp:
    missed: Sequence[Message]
    heard: str | None = None  # the start of its last reply, if the rest went unheard


def catch_up(known: Sequence[Message], past: Sequence[Message]) -> CatchUp | None:
    """None if what it knows cannot be mended by cutting its last reply and adding to the end."""
    shared = 0
    for theirs, ours in zip(known, past, strict=False):
        if (theirs.role, theirs.text.split()) != (ours.role, ours.text.split()):
            break
        shared += 1
    if shared == len(known):
        return CatchUp(past[shared:])
    if shared == len(known) - 1 < len(past) and known[-1].role == past[shared].role == "assistant":
        heard = past[shared].text.strip()
        if heard and known[-1].text.strip().startswith(heard):
            return CatchUp(past[shared + 1 :], heard)
    return None
