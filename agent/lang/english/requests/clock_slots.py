"""The day in a question about the time or the date."""

from dataclasses import replace

from agent.lang.english.requests.catch import Catch, day_of
from agent.lang.english.requests.free_text import Refused
from agent.lang.requests.clock import ClockRequest


def clock_slots(found: ClockRequest, catch: Catch) -> ClockRequest:
    day = day_of(catch.fixed)
    if day and (day.ahead is None or (found.action == "time" and day.ahead)):
        raise Refused
    return replace(found, day=day if day and day.ahead else None)
