"""What a household keeps on its box: timers, lists and memories, and how it is set up."""

from datetime import datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel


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


class ListItem(BaseModel):
    id: str
    text: str
    done: bool = False


class Memory(BaseModel):
    id: str
    text: str
    speaker: str = ""
    at: datetime


Units = Literal["metric", "imperial"]
Connection = Literal["home", "weather", "calendar", "media", "notify"]


class Setup(BaseModel, frozen=True):
    """What every room's agent knows of the household as a whole."""

    time_zone: str | None = None  # None leaves it to the worker's clock
    units: Units = "metric"
    connected: frozenset[Connection] = frozenset()
