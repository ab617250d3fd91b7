"""Everything that happens in a room, as it is written to the journal."""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter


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
    with_image: bool = False
    # The `lk.segment_id` of the live transcript that this settles.
    segment_id: str | None = None


class Ignored(BaseEvent):
    """Sound that made no turn. Its words are never kept."""

    type: Literal["ignored"] = "ignored"
    reason: str
    speaker: str | None = None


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


class Interrupted(BaseEvent):
    type: Literal["interrupted"] = "interrupted"


class Tool(BaseEvent):
    type: Literal["tool"] = "tool"
    name: str
    status: Literal["started", "done", "failed"]


class Fault(BaseEvent):
    type: Literal["fault"] = "fault"
    code: str
    message: str
    remedy: str


class Cleared(BaseEvent):
    """The room's earlier events were deleted."""

    type: Literal["cleared"] = "cleared"


Event = Annotated[
    Heard | Ignored | Replied | Interrupted | Tool | Fault | Cleared, Field(discriminator="type")
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
