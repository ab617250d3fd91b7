"""A question about the time or the date."""

from dataclasses import dataclass

from agent.lang.request import Request
from agent.lang.when import Clock, Day, When


@dataclass(frozen=True)
class ClockRequest(Request):
    all: bool = False  # both
    day: Day | None = None
    places: tuple[str, ...] = ()  # as they were said, and "" for here; with a `clock`, its own comes first
    clock: Clock | None = None
    seconds: int = 0  # "what time will it be in 90 minutes?"
    start: When | None = None  # "how long from Christmas to Easter?"
    unit: str = ""  # in which that is asked for, if not in days: "weeks"
