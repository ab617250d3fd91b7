"""Raw records, summed up. No I/O."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean, median

import numpy as np

from bench.latency import scoring


def percentile(values: Iterable[float], share: int) -> float | None:
    values = list(values)
    return float(np.percentile(values, share)) if values else None


def ratio(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


@dataclass(frozen=True)
class Turns:
    """The turns of one system with one model."""

    played: list[dict]

    @property
    def counted(self) -> list[dict]:
        return [turn for turn in self.played if not turn["not_counted"]]

    @property
    def reasons(self) -> Counter[str]:
        return Counter(turn["not_counted"] for turn in self.played if turn["not_counted"])

    def latency_ms(self, share: int) -> float | None:
        return percentile((turn["latency_ms"] for turn in self.counted), share)

    def latency_of_all_ms(self, share: int) -> float | None:
        """With the answered turns that do not count, to show that leaving them out hides nothing."""
        return percentile((t["latency_ms"] for t in self.played if t["latency_ms"] is not None), share)

    def stage_ms(self, stage: str, field: str = "stages_ms") -> float | None:
        return percentile((turn[field][stage] for turn in self.counted if stage in turn[field]), 50)

    def cpu_s(self, part: str) -> float:
        return mean(turn["cpu_s"][part] for turn in self.played)

    def nth_ms(self, number: int) -> float | None:
        """That turn of the first conversation."""
        found = [turn for turn in self.played if turn["turn"] == turn["in_conversation"] == number]
        return found[0]["latency_ms"] if found else None

    def first_clip_later_ms(self) -> float | None:
        """The first turn's recording when it came round again, since recordings differ more than turns do."""
        again = [
            t["latency_ms"] for t in self.counted if t["clip"] == self.played[0]["clip"] and t["turn"] > 1
        ]
        return median(again) if again else None

    def word_error_rate(self, reference: str = "said", heard: str = "heard") -> float | None:
        errors = sum(scoring.word_errors(turn[reference], turn[heard]) for turn in self.played)
        return ratio(errors, sum(len(scoring.spoken_words(turn[reference])) for turn in self.played))

    @property
    def doubled(self) -> int:
        return sum(scoring.has_doubled_phrase(turn["heard"], turn["said"]) for turn in self.played)


@dataclass(frozen=True)
class Pauses:
    """One system's trials of requests with a pause in them."""

    played: list[dict]

    def only(self, **fields: bool) -> "Pauses":
        return Pauses([trial for trial in self.played if all(trial[k] == v for k, v in fields.items())])

    @property
    def cut(self) -> list[dict]:
        return self.only(cut_off=True).played

    @property
    def talked_over_ms(self) -> float | None:
        return percentile((trial["talked_over_ms"] for trial in self.cut), 50)


def words_never_played(barge_in: dict) -> int:
    """How many more words the history holds than had reached the phone."""
    return len(scoring.spoken_words(barge_in["history"])) - len(scoring.spoken_words(barge_in["played"]))
