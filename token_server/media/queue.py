"""One room's queue, and its place in it."""

import random
import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime

from roomtone.media import Playing
from token_server.media.source import Source

MOST_SONGS = 1000
# Later in a song than this, "back" starts it again.
_JUST_BEGUN_S = 5.0


@dataclass
class Queue:
    in_order: list[Source]
    player: str | None = None
    is_alarm: bool = False
    repeats: bool = False
    stops_at: datetime | None = None
    paused: bool = False
    on_air: str = ""  # what a station says that it is playing
    position_s: float = 0.0
    failures: int = 0  # in a row
    key: str = ""
    wanted_at: float = field(default_factory=time.monotonic)  # when somebody was last there

    def __post_init__(self) -> None:
        self.sources = self.in_order[:MOST_SONGS]
        self.go_to(0)

    @property
    def source(self) -> Source:
        return self.sources[self.at]

    def playing(self, volume: int) -> Playing:
        item = self.source.item.model_copy(update={"artist": self.on_air} if self.on_air else {})
        return Playing(
            item=item,
            key=self.key,
            position_s=self.position_s,
            paused=self.paused,
            volume=volume,
            player=self.player,
            stops_at=self.stops_at,
        )

    def go_to(self, at: int) -> None:
        self.at, self.key = at, secrets.token_urlsafe(18)
        self.position_s, self.paused, self.on_air = 0.0, False, ""

    def advance(self) -> bool:
        """False at its end."""
        if has_more := self.at + 1 < len(self.sources) or self.repeats:
            self.go_to((self.at + 1) % len(self.sources))
        return has_more

    def go_back(self) -> None:
        self.go_to(max(0, self.at - (self.position_s < _JUST_BEGUN_S or self.source.item.kind != "song")))

    def arrange(self, *, shuffled: bool, keeps_current: bool = True) -> None:
        current, others = self.source, self.in_order
        if shuffled:
            others = random.sample(others, min(len(others), MOST_SONGS))
            self.sources = [current, *(one for one in others if one != current)] if keeps_current else others
        else:
            self.sources = others
        self.at = self.sources.index(current) if keeps_current else 0
