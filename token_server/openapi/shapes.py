"""The answers that their routes put together as plain JSON. A test holds real ones to these."""

from datetime import datetime
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from roomtone.backends import Kind, Payload
from roomtone.link import Part, Voice
from roomtone.rooms import RoomSettings
from token_server.callers import Role
from token_server.store.devices import Device, DeviceRole
from token_server.store.journal import EVENT_TYPES


class Problem(BaseModel):
    code: str
    message: str = Field(description="The cause and the remedy.")
    plain: str | None = Field(
        default=None, description="The same for a person, if it is worded for a programmer."
    )


class Error(BaseModel):
    error: Problem


class Parts(BaseModel):
    livekit: bool
    agent: bool
    llm: bool


class Health(BaseModel):
    parts: Parts


class Status(Health):
    problems: list[str] = Field(description="What keeps it from answering, each with its remedy.")
    warnings: list[str] = Field(description="What is wrong with an MCP server, a plug-in or a back end.")
    notice: str | None
    backends: dict[str, Part]
    has_owner: bool
    ca_fingerprint: str | None
    url: str
    version: str


class Trust(BaseModel):
    https_origin: str
    ca_fingerprint: str | None


class OwnDevice(BaseModel):
    id: str
    name: str
    role: DeviceRole
    label: str
    stays_in: str | None


class Paired(BaseModel):
    device: OwnDevice
    room: str | None


class Me(BaseModel):
    device: OwnDevice | None
    role: Role
    assistant_name: str
    wake_word: str | None
    notice: str | None
    time_zone: str | None
    connected: list[str]


class PairingCode(BaseModel):
    code: str
    role: DeviceRole
    expires_at: datetime
    url: str
    qr: str = Field(description="An SVG data URL.")


class DeviceList(BaseModel):
    devices: list[Device]


class Token(BaseModel):
    server_url: str
    participant_token: str


class CloudUse(BaseModel):
    kind: Kind
    name: str
    sends: Payload


class Room(RoomSettings):
    """A room, who is in it, and its settings."""

    name: str
    people: list[str]
    agent: bool
    dispatched: bool
    dismissed: bool
    leaves_lan: list[CloudUse]


class RoomList(BaseModel):
    rooms: list[Room]


class Said(BaseModel):
    heard: bool


class Answered(BaseModel):
    turn_id: str
    reply: str
    skill: str | None = Field(description="Who answered. `talk` is the model, and null a notice of a fault.")
    new_room: bool = Field(default=False, description="The question made the room.")


class VoiceList(BaseModel):
    voices: list[Voice]


class Downloading(BaseModel):
    voice: str


class Persona(BaseModel):
    id: str
    name: str
    text: str


class PersonaList(BaseModel):
    personas: list[Persona]


def _stored(name: str, shape: type[BaseModel]) -> type[BaseModel]:
    fields: dict[str, Any] = {"offset": (int, ...), "type": (Literal[name], ...)}
    return create_model(f"{shape.__name__}Event", __base__=shape, __doc__=shape.__doc__, **fields)


_StoredEvent: Any = reduce(or_, (_stored(name, shape) for name, shape in EVENT_TYPES.items()))


class EventPage(BaseModel):
    events: list[Annotated[_StoredEvent, Field(discriminator="type")]]
