"""A tool, and what it knows of the turn that calls it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from roomtone.events import Event
from roomtone.rooms import RoomSettings


@dataclass(frozen=True)
class TurnContext:
    room: str
    turn_id: str
    speaker: str
    request: str  # the person's own words
    settings: RoomSettings
    now: datetime  # in the household's time zone
    record: Callable[[Event], None]
    # Returns once the turn is real. Speculation is cancelled in here, so await it before any effect.
    go_ahead: Callable[[], Awaitable[None]]


class ToolError(Exception):
    """Its text says, fit to be spoken, why nothing was done."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema
    run: Callable[[TurnContext, dict[str, Any]], Awaitable[str]]
    needs_yes: bool = False
    # Its result is a sentence for the person, and is spoken without asking the model again.
    speaks: bool = False
    title: str = ""  # its name for people, if its maker gave one
    is_read_only: bool = False  # so it may be called again when its result was lost
