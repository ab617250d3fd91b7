"""A request about timers, alarms or reminders."""

from dataclasses import dataclass
from typing import Literal

from agent.lang.request import Request
from agent.lang.when import Clock, Day

Kind = Literal["timer", "alarm", "reminder"]


@dataclass(frozen=True)
class TimerRequest(Request):
    all: bool = False
    kind: Kind | None = None
    label: str = ""
    seconds: int | None = None
    by: int | None = None  # seconds to add, or if negative to take off
    clock: Clock | None = None
    day: Day | None = None
    to_day: Day | None = None  # where one is moved to; `day` then picks it
    waking: bool = False
    # A timer that is picked by its length, or an alarm by its time.
    of_seconds: int | None = None
    of_clock: Clock | None = None
    id: str = ""  # of the timer that "that" stands for
    among: tuple[str, ...] = ()  # the ids of those that a question named; its answer means no others
