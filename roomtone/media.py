"""What a room plays, as the token server tells its agent and its pages."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

MUSIC_TRACK = "music"  # the name of the agent's second audio track
MEDIA_PATH = "/media"
SOUNDS = ("white noise", "pink noise", "brown noise", "rain", "waves", "fan")
USUAL_VOLUME, MOST_VOLUME = 6, 10

Kind = Literal["song", "artist", "album", "genre", "playlist", "music", "radio", "podcast", "news", "sound"]
Action = Literal[
    "play", "pause", "resume", "stop", "next", "back", "again", "shuffle", "in_order", "repeat", "no_repeat",
    "volume", "louder", "softer", "sleep",
]  # fmt: skip


class Item(BaseModel, frozen=True):
    kind: Literal["song", "radio", "podcast", "sound"]
    title: str
    artist: str = ""  # or the podcast's name, or what a station says that it is playing
    album: str = ""
    seconds: float | None = None


class Playing(BaseModel):
    item: Item
    key: str = Field(description="It opens the sound at /media/{key}, for as long as this item plays.")
    position_s: float = 0
    paused: bool = False
    volume: int = USUAL_VOLUME
    player: str | None = Field(default=None, description="Home Assistant's, if it plays there.")
    stops_at: AwareDatetime | None = None


class Played(BaseModel):
    playing: Playing | None
    found: str = Field(default="", description="The name that a request to play was taken to mean.")
    found_kind: Kind | None = None


class Station(BaseModel, frozen=True):
    id: str
    name: str
    url: str
    kind: Literal["radio", "podcast"] = "radio"
    is_news: bool = False
