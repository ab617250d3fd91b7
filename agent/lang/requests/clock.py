"""A question about the time or the date."""

from dataclasses import dataclass

from agent.lang.request import Request
from agent.lang.when import Clock, Day


@dataclass(frozen=True)
class ClockRequest(Request):
    all: bool = False  # both
    day: Day | None = None
    places: tuple[str, ...] = ()  # as they were said, and "" for here; with a `clock`, its own comes first
    clock: Clock | None = None
    seconds: int = 0  # "what time will it be in 90 minutes?"
