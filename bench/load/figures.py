"""Raw records, summed up. No I/O."""

from dataclasses import dataclass
from statistics import mean

import numpy as np

from bench.latency.figures import percentile
from bench.latency.scoring import MAX_GAP_S
from bench.results import Results

_FEWEST_ROUNDS = 4


def _counts(turn: dict) -> bool:
    return bool(turn["wait_ms"] and turn["is_from_model"] and not turn["is_early"])


@dataclass(frozen=True)
class Waits:
    """One system's turns with so many rooms open, in the order that they were played."""

    turns: list[dict]
    stages: list[dict]

    @classmethod
    def of(cls, results: Results, system: str, rooms: int) -> "Waits":
        records = results.of("wait", system=system, rooms=rooms)
        return cls(*([each for r in records for each in r[field]] for field in ("turns", "stages")))

    @property
    def counted(self) -> list[dict]:
        return list(filter(_counts, self.turns))

    def wait_ms(self, share: int) -> float | None:
        return percentile((turn["wait_ms"] for turn in self.counted), share)

    def stage_ms(self, stage: str) -> float | None:
        return percentile((turn[stage] for turn in self.stages if stage in turn), 50)

    @property
    def gaps(self) -> int:
        return sum(turn["gap_ms"] > MAX_GAP_S * 1000 for turn in self.turns if not turn["is_early"])


def paired_ratio(after: Waits, before: Waits) -> float | None:
    """The median over the requests that both answered. It leaves out how much the requests differ."""
    pairs = (pair for pair in zip(after.turns, before.turns, strict=False) if all(map(_counts, pair)))
    return percentile((a["wait_ms"] / b["wait_ms"] for a, b in pairs if a["clip"] == b["clip"]), 50)


def silent_room_cpu(results: Results, system: str, part: str = "worker") -> float | None:
    """What each room adds to the cost with none, as a share of one core."""
    records = [record for record in results.of("idle", system=system) if part in record["cpu"]]
    none, some = [r for r in records if not r["rooms"]], [r for r in records if r["rooms"]]
    if not (none and some):
        return None
    return mean((record["cpu"][part] - none[0]["cpu"][part]) / record["rooms"] for record in some)


def late_growth(values: list[float]) -> float | None:
    """What a straight line through the second half gains over it. The first half is for warming up."""
    if len(values) < _FEWEST_ROUNDS:
        return None
    late = values[len(values) // 2 - 1 :]
    return float(np.polyfit(range(len(late)), late, 1)[0] * (len(late) - 1))
