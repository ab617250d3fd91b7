"""A request to play something, or about what is playing."""

from dataclasses import dataclass

from agent.lang.request import Request
from roomtone.media import Kind


@dataclass(frozen=True)
class MediaRequest(Request):
    """`action` is one of `roomtone.media.Action`, or "what", or "like"."""

    names: tuple[str, ...] = ()  # as it was said, and without words such as "some" and "music"
    kind: Kind | None = None
    shuffle: bool = False
    value: float | None = None  # a volume, or seconds
