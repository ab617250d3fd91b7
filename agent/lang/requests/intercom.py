"""A message for other rooms."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class IntercomRequest(Request):
    all: bool = False
    room: str = ""
    text: str = ""
