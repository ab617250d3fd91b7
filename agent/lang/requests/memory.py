"""A request to remember, recall or forget."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class MemoryRequest(Request):
    all: bool = False
    text: str = ""
    among: tuple[str, ...] = ()  # the ids of those that a question counted; its answer means no others
