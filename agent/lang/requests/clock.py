"""A question about the time or the date."""

from dataclasses import dataclass

from agent.lang.request import Request
from agent.lang.when import Day


@dataclass(frozen=True)
class ClockRequest(Request):
    all: bool = False  # both
    day: Day | None = None
