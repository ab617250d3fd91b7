"""Raw records, summed up and held against the targets. No I/O."""

from dataclasses import dataclass

import numpy as np

from bench.latency.figures import percentile, ratio
from bench.latency.scoring import MAX_GAP_S
from bench.latency.targets import Target
from bench.results import Results

HOLDERS = {"worker": "Worker", "server": "Token server"}
HOLDINGS = {"mb": "memory (MB)", "threads": "threads", "handles": "file handles"}
# What may be gained in the second half of a soak: a share of the memory, or a pool's few spare threads.
LEVEL_MEMORY = 0.02
LEVEL_COUNT = 4
_FEWEST_ROUNDS = 4


@dataclass(frozen=True)
class Step:
    """One system's conversations, with so many rooms open."""

    record: dict

    @property
    def counted(self) -> list[dict]:
        return [t for t in self.record["turns"] if t["wait_ms"] and t["is_from_model"] and not t["is_early"]]

    def wait_ms(self, share: int) -> float | None:
        return percentile((turn["wait_ms"] for turn in self.counted), share)

    @property
    def gaps(self) -> int:
        return sum(turn["gap_ms"] > MAX_GAP_S * 1000 for turn in self.record["turns"] if not turn["is_early"])

    @property
    def unanswered(self) -> int:
        return sum(not (turn["wait_ms"] and turn["is_from_model"]) for turn in self.record["turns"])


def silent_room_cpu(results: Results, system: str, rooms: int, part: str = "worker") -> float | None:
    """What each room adds to the cost with none, as a share of one core."""
    none, some = results.of("idle", system=system, rooms=0), results.of("idle", system=system, rooms=rooms)
    if not (none and some and part in some[0]["cpu"]):
        return None
    return (some[0]["cpu"][part] - none[0]["cpu"][part]) / rooms


def late_growth(values: list[float]) -> float | None:
    """What a straight line through the second half gains over it. The first half is for warming up."""
    if len(values) < _FEWEST_ROUNDS:
        return None
    late = values[len(values) // 2 - 1 :]
    return float(np.polyfit(range(len(late)), late, 1)[0] * (len(late) - 1))


def allowed_growth(values: list[float], holding: str) -> float:
    return LEVEL_MEMORY * values[-1] if holding == "mb" else LEVEL_COUNT


def targets(results: Results) -> list[Target]:
    return [
        *_cpu_targets(results),
        *_memory_targets(results),
        *_wait_targets(results),
        *_soak_targets(results),
    ]


def _cpu_targets(results: Results) -> list[Target]:
    return [
        Target(
            f"CPU for a silent room, over stock's, with {rooms} open",
            ratio(silent_room_cpu(results, "roomtone", rooms), silent_room_cpu(results, "stock", rooms)),
            0.2,
        )
        for rooms in (record["rooms"] for record in results.of("idle", system="stock") if record["rooms"])
    ]


def _memory_targets(results: Results) -> list[Target]:
    steps, mb = results.of("memory", system="roomtone"), "{:.0f} MB"
    if not steps or steps[0]["rooms"] != 1:
        return []
    alone, most = steps[0], steps[-1]
    further = ratio(most["worker"]["mb"] - alone["worker"]["mb"], most["rooms"] - 1)
    return [
        Target("Worker's memory with one room", alone["worker"]["mb"], 1000, mb),
        Target("Worker's memory for each further room", further, 25, mb),
        Target(
            "Token server's memory, at most",
            max(r["server"]["mb"] for r in steps + results.of("soak")),
            120,
            mb,
        ),
    ]


def _wait_targets(results: Results) -> list[Target]:
    steps = results.of("wait", system="roomtone")
    if len(steps) < 2 or steps[0]["rooms"] != 1:
        return []
    alone, most = Step(steps[0]), Step(steps[-1])
    load = f"{most.record['rooms']} rooms, {most.record['talking']} talking"
    return [
        Target(f"{load}: p50 over one room's", ratio(most.wait_ms(50), alone.wait_ms(50)), 1.3),
        Target(f"{load}: replies with a gap", most.gaps, 0, "{:.0f}"),
        Target(f"{load}: requests without the model's whole answer", most.unanswered, 0, "{:.0f}"),
    ]


def _soak_targets(results: Results) -> list[Target]:
    if not (rounds := results.of("soak")):
        return []
    found = [Target("Soak: turns not answered", rounds[-1]["unanswered"], 0, "{:.0f}")]
    for holder, who in HOLDERS.items():
        for holding, what in HOLDINGS.items():
            values = [each[holder][holding] for each in rounds]
            name = f"Soak, growth in the second half: {who.lower()}'s {what}"
            found.append(Target(name, late_growth(values), allowed_growth(values, holding), "{:z.1f}"))
    return found
