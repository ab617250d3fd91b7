"""What one request did to the household: enough to undo it, or to tell of it after a crash."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

from roomtone.agenda import Appointment
from roomtone.household import ListItem, Memory, Timer

# In each edit, no `before` means that the thing was added, and no `after` that it was removed.


class ItemEdit(BaseModel):
    kind: Literal["item"] = "item"
    list: str
    title: str | None = None  # the list's
    position: int
    before: ListItem | None = None
    after: ListItem | None = None


class TimerEdit(BaseModel):
    kind: Literal["timer"] = "timer"
    before: Timer | None = None
    after: Timer | None = None


class MemoryEdit(BaseModel):
    kind: Literal["memory"] = "memory"
    position: int
    before: Memory | None = None
    after: Memory | None = None


class SettingsEdit(BaseModel):
    """Only the settings that changed."""

    kind: Literal["settings"] = "settings"
    room: str
    before: dict[str, JsonValue]
    after: dict[str, JsonValue]


class Announcement(BaseModel):
    kind: Literal["announcement"] = "announcement"
    rooms: list[str]


class Switching(BaseModel):
    """Of Home Assistant's devices."""

    kind: Literal["switching"] = "switching"
    names: list[str]
    before: dict[str, JsonValue]  # by entity, for those that can be put back


class Booking(BaseModel):
    """An event that was added to a CalDAV calendar, or to an entity."""

    kind: Literal["booking"] = "booking"
    event: Appointment
    uid: str = ""
    entity: str = ""


Edit = Annotated[
    ItemEdit | TimerEdit | MemoryEdit | SettingsEdit | Announcement | Switching | Booking,
    Field(discriminator="kind"),
]


class Change(BaseModel):
    id: str
    at: datetime
    asker: str
    # Both are None unless an agent made it for a turn.
    turn_id: str | None = None
    room: str | None = None
    edits: list[Edit]
    undoes: list[str] = Field(default_factory=list)  # the ids of other changes
