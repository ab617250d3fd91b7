"""One thing that can be played, and where its sound is."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from roomtone.media import Item, Kind


@dataclass(frozen=True)
class Source:
    item: Item
    path: Path | None = None
    url: str = ""
    trusted: str | None = None  # the address that the household gave, by way of which it was found


class Found(NamedTuple):
    kind: Kind
    name: str
    sources: list[Source]
