"""Room names, and the settings that each room keeps."""

import unicodedata
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_ROOM_NAME_CHARS = 64
MAX_PERSONA_CHARS = 2000
# "Mia's Room" is mias-room, whether it was typed or heard.
_PUNCTUATION = str.maketrans({"&": " and "} | dict.fromkeys("'’.,!?", ""))


def room_name(typed: str) -> str:
    """The one spelling of a room's name. Raises ValueError with a message for the person who typed it."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFC", typed).casefold())
    name = "-".join(folded.translate(_PUNCTUATION).split())
    if not 1 <= len(name) <= MAX_ROOM_NAME_CHARS:
        raise ValueError(f"a room name needs 1 to {MAX_ROOM_NAME_CHARS} characters, not {len(name)}")
    if not all(_may_be_in_name(character) for character in name):
        raise ValueError(
            f"the room name {typed.strip()!r} may hold only letters, digits, spaces and - _ ' & . , ! ?"
        )
    return name


def title_of(typed: str) -> str | None:
    """How a room or a list with that valid name is shown. None if it says no more than its id."""
    title = " ".join(unicodedata.normalize("NFC", typed).split())[:MAX_ROOM_NAME_CHARS]
    return None if title.replace(" ", "-") == room_name(typed) else title


def _may_be_in_name(character: str) -> bool:
    category = unicodedata.category(character)
    return character in "-_" or category[0] in "LM" or category == "Nd"


Attention = Literal["open", "wake", "ambient", "push"]


class RoomSettings(BaseModel):
    """What `PATCH /api/rooms/{room}` changes. None means the box's default."""

    model_config = ConfigDict(frozen=True)

    title: str | None = Field(default=None, max_length=MAX_ROOM_NAME_CHARS)  # its name, as it was typed
    # Whatever is asked here has a guest's rights.
    limited: bool = False

    # Home Assistant's area, if not the one of the room's own name.
    area: str | None = Field(default=None, max_length=200)
    # One of its media players, if the room's music is to go there.
    music_player: str | None = Field(default=None, pattern=r"^media_player\.\w{1,200}$")

    voice: str | None = Field(default=None, max_length=200)
    rate: float = Field(default=1.0, ge=0.5, le=2.0)
    style: str | None = Field(default=None, max_length=64)
    # The id of a built-in persona, or else the user's own text.
    persona: str | None = Field(default=None, max_length=MAX_PERSONA_CHARS)
    language: str = Field(default="en", pattern=r"^[a-z]{2,3}$")
    # A gain on the assistant's voice, for every device in the room.
    volume: float = Field(default=1.0, ge=0.25, le=2.0)

    attention: Attention = "open"
    # How long after a reply it listens without being named. 0 for not at all.
    follow_up_s: float = Field(default=6.0, ge=0, le=60)
    wake_chime: bool = True
    closing_chime: bool = True

    # Ids of rows in roomtone/backends.py.
    backend: str | None = Field(default=None, max_length=64)
    hearing: str | None = Field(default=None, max_length=64)
    turn_detector: str | None = Field(default=None, max_length=64)

    @property
    def overhears(self) -> bool:
        """Whether most of what its microphones pick up may be meant for somebody else."""
        return self.attention in ("wake", "ambient")
