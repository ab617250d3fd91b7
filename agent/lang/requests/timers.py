"""A request about timers, alarms or reminders."""

from dataclasses import dataclass, field, replace
from typing import Literal

from agent.lang.request import Request
from agent.lang.when import Clock, Day, Repeat, Span, When

Kind = Literal["timer", "alarm", "reminder"]
KINDS: dict[str, Kind] = {"timer": "timer", "alarm": "alarm", "reminder": "reminder"}


@dataclass(frozen=True)
class TimerRequest(Request):
    all: bool = False
    kind: Kind | None = None
    label: str = ""
    new_label: str = ""
    seconds: int | None = None
    by: int | None = None  # seconds to add, or if negative to take off
    clock: Clock | None = None
    also: tuple[When, ...] = ()  # how each further moment differs: "at seven and at eight"
    day: Day | None = None
    repeat: Repeat | None = None
    offset: int = 0  # as in `When`
    span: Span = field(default_factory=Span)
    to_day: Day | None = None  # where one is moved to; `day` then picks it
    is_switch: bool = False  # "Turn it off" keeps a repeating alarm, paused, and "turn it on" resumes it.
    adds_days: bool = False  # "On Saturdays too" keeps its other days.
    or_new: bool = False  # "Wake me at six, not seven" sets one if there is none to change.
    waking: bool = False
    station: str | None = None
    # A timer that is picked by its length, an alarm by its time, or either by its place: -1 is the last.
    of_seconds: int | None = None
    of_clock: Clock | None = None
    nth: int | None = None
    but: "TimerRequest | None" = None  # picks those that "all except" leaves out
    id: str = ""  # of the timer that "that" stands for
    among: tuple[str, ...] = ()  # the ids of those that a reply named; what refers to it means no others

    @property
    def when(self) -> When:
        return When(self.seconds, self.clock, self.day, self.repeat, self.offset, self.span)

    @property
    def lacks_a_slot(self) -> bool:
        has_time = self.seconds is not None or self.clock is not None
        return self.action.startswith("set_") and (
            not has_time or (self.kind == "reminder" and not self.label)
        )

    @property
    def is_unconditional(self) -> bool:
        """A reminder's label keeps the condition."""
        return self.action not in ("check_timers", "set_reminder") and not self.lacks_a_slot

    @property
    def own_words(self) -> tuple[str, ...]:
        return (self.label,)

    def at(self, when: When) -> "TimerRequest":
        """A timer for a time of day is an alarm."""
        kind = "alarm" if self.kind == "timer" and (when.clock or when.day or when.repeat) else self.kind
        return replace(
            self,
            action=f"set_{kind}",
            kind=kind,
            seconds=when.seconds,
            clock=when.clock and when.clock.during(when.part),
            day=when.day,
            repeat=when.repeat,
            offset=when.offset,
            span=when.span,
        )
