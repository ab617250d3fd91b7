"""What a run is asked to do."""

from dataclasses import dataclass

PARTS = ("idle", "wait", "soak")


@dataclass(frozen=True)
class Plan:
    parts: list[str]
    rooms: list[int]
    stock_rooms: list[int]
    talk_at: list[int]
    talking: int
    turns: int
    idle_s: float
    rounds: int
    seed: int
