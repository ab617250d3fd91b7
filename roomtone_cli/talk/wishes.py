"""The command's arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wishes:
    room: str | None
    name: str
    input: str | None = None
    output: str | None = None
    raw: bool = False
    stay: bool = False
    pair: str | None = None
    server: str | None = None
    fingerprint: str | None = None
