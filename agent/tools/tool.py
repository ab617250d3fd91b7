"""A tool, and what it knows of the turn that calls it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from agent.lang.translated.wording import wording_in
from agent.lang.wording import Wording
from agent.tools.memory_use import MemoryUse
from roomtone import events
from roomtone.events import Event
from roomtone.household import Setup
from roomtone.media import Playing
from roomtone.rooms import RoomSettings

JOBS = "jobs"


@dataclass(frozen=True)
class Delivery:
    """How a request came, which decides whether it can be the answer to a question."""

    began_at: datetime  # when it was sent, or its first sound made
    level: float | None = None  # of the voice, if it was spoken
    button: str | None = None  # the id of the call whose Yes or No was pressed
    last_reply: events.Replied | None = None  # the last thing that the assistant said in the room
    is_over_other_sound: bool = False  # a reply or a bell, which a "stop" is then for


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
    # Journals that a call starts, and says whether it may. Nothing else keeps a successor from repeating it.
    begin: Callable[[events.Tool], Awaitable[bool]]
    asker: str  # a caller's id
    delivery: Delivery
    is_guest: bool = False  # It may talk and set timers, and nothing else.
    earlier_calls: tuple[events.Tool, ...] = ()  # that an agent finished in this turn, before it died
    memories: MemoryUse = field(default_factory=MemoryUse)
    setup: Setup = field(default_factory=Setup)
    playing: Playing | None = None
    more_tools: tuple["Tool", ...] = ()  # offered for this request alone
    without_tool: str = ""  # what is true if no tool serves it

    @property
    def wording(self) -> Wording:
        return wording_in(self.settings.language)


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
    topic: str = ""  # of one that is built in: its skill's name, or `JOBS`


@dataclass(frozen=True)
class PluginSkill:
    plugin: str
    examples: tuple[str, ...]
    tool: Tool  # never offered to the model
