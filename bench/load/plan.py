"""What a run is asked to do."""

from dataclasses import dataclass

PARTS = ("idle", "wait", "soak")


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    before: str | None
    repeats: int
    connections: int
    turns: int
    silent_rooms: int
    rooms: int
    talking: int
    settle_s: int
    idle_s: float
    rounds: int
    seed: int
