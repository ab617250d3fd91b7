"""What a household keeps on its box: timers, lists and memories, and how it is set up."""

from datetime import date, datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field


class Timer(BaseModel):
    id: str
    room: str
    kind: Literal["timer", "alarm", "reminder"] = "timer"
    label: str = ""  # a name, or for a reminder what to be reminded of
    due: AwareDatetime
    seconds: int | None = None  # the length that a timer was set for
    set_by: str | None = None  # a caller's id
    speaker: str = ""  # whose "my alarm" it is; empty if a program set it
    by_guest: bool = False
    repeat: str | None = None  # an RFC 5545 rule, whose COUNT is of those that are left
    # The wall-clock time that the rule goes on from. It is `due`, unless this one occurrence was moved.
    occurrence: AwareDatetime | None = None
    skipped: list[date] = Field(default_factory=list)  # later days on which it will not ring
    station: str | None = None  # the name of a saved one, with which an alarm wakes
    paused: bool = False
    seconds_left: float | None = None  # of a paused countdown, whose `due` means nothing until it is resumed

    def left_s(self, now: datetime) -> float:
        """Negative once it is overdue."""
        return self.due.timestamp() - now.timestamp() if self.seconds_left is None else self.seconds_left


class Ringing(BaseModel):
    timer: Timer  # as it was when it fell due
    rooms: list[str]


class ListItem(BaseModel):
    id: str
    text: str
    done: bool = False


class Memory(BaseModel):
    id: str
    text: str
    speaker: str = ""
    at: datetime


class Routine(BaseModel, frozen=True):
    id: str
    phrase: str
    steps: tuple[str, ...]  # requests, in words
    at: str | None = None  # "07:30"
    days: tuple[int, ...] = tuple(range(7))  # Monday is 0
    room: str | None = None  # where it runs at that time


Units = Literal["metric", "imperial"]
Connection = Literal["home", "weather", "calendar", "media", "notify"]


class Setup(BaseModel, frozen=True):
    """What every room's agent knows of the household as a whole."""

    time_zone: str | None = None  # None leaves it to the worker's clock
    units: Units = "metric"
    connected: frozenset[Connection] = frozenset()
    home_version: str = ""  # It changes with the catalogue of devices, and is empty until there is one.
    routines: tuple[Routine, ...] = ()
    stations: tuple[str, ...] = ()  # the names of the saved radio stations
    people: tuple[str, ...] = ()  # those whom a notice can reach
    wake_word: str | None = None  # if it was chosen on the page
