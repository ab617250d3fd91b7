"""A request for something that the box is not connected to."""

from dataclasses import dataclass

from agent.lang.request import Request


@dataclass(frozen=True)
class UnavailableRequest(Request):
    """`action` is its topic, such as "weather"."""
