"""Everything that happens in a room, as it is written to the journal."""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, TypeAdapter

from roomtone.advice import Advice
from roomtone.household import Timer


def new_id() -> str:
    return uuid.uuid4().hex[:16]


class BaseEvent(BaseModel):
    # A worker resends an event until it is acknowledged; the journal keeps one for each id.
    id: str = Field(default_factory=new_id)
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    turn_id: str | None = None


class Heard(BaseEvent):
    """A request. A second one with the same turn id replaces the first: the person had not finished."""

    type: Literal["heard"] = "heard"
    text: str
    speaker: str
    source: Literal["voice", "typed", "api"] = "voice"
    asker: str | None = None  # the id of the device, guest or key that it came from
    as_guest: bool = False  # it had only a guest's rights
    with_image: bool = False
    # The `lk.segment_id` of the live transcript that this settles.
    segment_id: str | None = None
    # Why speech was taken to be for the assistant, and the measures behind that.
    reason: str | None = None
    scores: dict[str, float] = Field(default_factory=dict)


class Ignored(BaseEvent):
    """Sound that made no turn."""

    type: Literal["ignored"] = "ignored"
    reason: str
    speaker: str | None = None
    scores: dict[str, float] = Field(default_factory=dict)
    text: str | None = None  # only with ROOMTONE_KEEP_IGNORED_WORDS


class Decision(BaseModel):
    """The router's, on one request."""

    skill: str
    reason: str
    # What the classifier took it for, such as "weather.ask", and how sure it was, if it was asked.
    intent: str | None = None
    chance: float | None = None
    topic: str | None = None  # what is not connected


class Replied(BaseEvent):
    """Something that the assistant said, written when it ends. If interrupted, only what was heard."""

    type: Literal["replied"] = "replied"
    text: str
    spoken: str
    kind: Literal["answer", "announcement", "notice"] = "answer"
    interrupted: bool = False
    # From the end of the person's speech (or the arrival of their text) to the first sound sent.
    latency_ms: int | None = None
    # When each stage ended, from the same moment: words, turn, first_token, first_clause, first_audio.
    stages_ms: dict[str, int] = Field(default_factory=dict)
    # The ids of the memories that its turn stored, told or was given. Forgetting one erases the turn.
    memories: list[str] = Field(default_factory=list)
    skill: str | None = None  # who answered; "talk" is the model
    decisions: list[Decision] = Field(default_factory=list)


class Interrupted(BaseEvent):
    type: Literal["interrupted"] = "interrupted"


class Tool(BaseEvent):
    """A step in one call of a tool. Secrets are redacted, and media left out."""

    type: Literal["tool"] = "tool"
    call_id: str = Field(default_factory=new_id)
    name: str
    status: Literal["awaiting", "declined", "started", "done", "failed", "cancelled"]
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    question: str | None = None  # what a person must say yes to, while it is awaiting
    result: str | None = None


class Source(BaseModel):
    title: str
    url: str


class Shown(BaseEvent):
    """Something for the page, which is not read aloud."""

    type: Literal["shown"] = "shown"
    title: str = ""
    image: str | None = None  # a data URL
    data: JsonValue = None
    sources: list[Source] = Field(default_factory=list)


class Context(BaseEvent):
    """Told to the model by a program, and not spoken."""

    type: Literal["context"] = "context"
    text: str


class TimerChanged(BaseEvent):
    type: Literal["timer"] = "timer"
    action: Literal["set", "changed", "cancelled", "rang"]
    timer: Timer
    heard_in: list[str] = Field(default_factory=list)  # where one that rang was first heard


class Provider(BaseEvent):
    """What a speech-to-speech service reported. It never holds sound or keys."""

    type: Literal["provider"] = "provider"
    backend: str
    name: str
    detail: str = ""


class Fault(BaseEvent):
    type: Literal["fault"] = "fault"
    code: str
    message: str
    remedy: Advice


class Cleared(BaseEvent):
    """The room's earlier events were deleted."""

    type: Literal["cleared"] = "cleared"


class Erased(BaseEvent):
    """These turns were deleted, since they held something that has been forgotten."""

    type: Literal["erased"] = "erased"
    turn_ids: list[str]


Event = Annotated[
    Heard
    | Ignored
    | Replied
    | Interrupted
    | Tool
    | Shown
    | Context
    | TimerChanged
    | Provider
    | Fault
    | Cleared
    | Erased,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
