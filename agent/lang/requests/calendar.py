"""A request about the calendar."""

from dataclasses import dataclass, field

from agent.lang.request import Request
from agent.lang.when import When


@dataclass(frozen=True)
class CalendarRequest(Request):
    """`action` is "agenda", "find_event", "add_event" or "remove_event"."""

    title: str = ""
    when: When = field(default_factory=When)  # Its `seconds` are how long a new event lasts.
