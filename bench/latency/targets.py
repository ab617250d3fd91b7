"""Each target, with what was measured and whether it is met."""

from dataclasses import dataclass

from bench.latency.figures import Pauses, Turns, percentile, ratio, words_never_played
from bench.results import Results

BARGE_IN_MS = 350
# Whisper may leave out the word that was cut in the middle, which the history may fairly keep.
WORDS_CUT_IN_HALF = 1


@dataclass(frozen=True)
class Target:
    name: str
    value: float | None
    limit: float | None
    form: str = "{:.2f}"

    @property
    def verdict(self) -> str:
        if self.value is None or self.limit is None:
            return "not measured"
        return "met" if self.value <= self.limit else "**missed**"


def targets(results: Results) -> list[Target]:
    def turns(system: str, model: str = "paced") -> Turns:
        return Turns(results.of("turn", system=system, model=model))

    def against(other: str, share: int, model: str = "paced") -> float | None:
        return ratio(turns("roomtone", model).latency_ms(share), turns(other, model).latency_ms(share))

    def first_turn(model: str) -> float | None:
        return ratio(turns("roomtone", model).nth_ms(1), turns("roomtone", model).latency_ms(50))

    pauses = Pauses(results.of("pause", system="roomtone"))
    split = len(Pauses(pauses.cut).only(answered_as_one=False).played) if pauses.played else None
    talked_over_ms = (pauses.talked_over_ms or 0) if pauses.played else None
    heard = Turns(results.of("turn", system="roomtone"))
    extra_errors = heard.word_error_rate() - heard.word_error_rate(heard="reading") if heard.played else None
    barge_ins = results.of("barge-in")
    untrue = sum(words_never_played(trial) > WORDS_CUT_IN_HALF for trial in barge_ins) if barge_ins else None
    share, ms, count = "{:.1%}", "{:.0f} ms", "{:.0f}"
    return [
        Target("Paced p50, over stock's", against("stock", 50), 0.27),
        Target("Paced p50, over tuned's", against("tuned", 50), 0.7),
        Target("Paced p50, over Pipecat's", against("pipecat", 50), 0.999),
        Target("Paced p90, over stock's", against("stock", 90), 0.4),
        Target("Real p50, over stock's", against("stock", 50, "real"), 0.35),
        Target("First turn after start-up, over the p50 (paced)", first_turn("paced"), 1.3),
        Target("First turn after start-up, over the p50 (real)", first_turn("real"), 1.3),
        Target(
            "Cut-offs after words that are no whole request",
            pauses.only(after_whole_request=False).rate,
            0.05,
            share,
        ),
        Target(
            "All cut-offs, against tuned's",
            pauses.rate,
            Pauses(results.of("pause", system="tuned")).rate,
            share,
        ),
        Target("After a cut-off, talks over the person for (p50)", talked_over_ms, BARGE_IN_MS, ms),
        Target("Cut-offs whose halves were not answered as one", split, 0, count),
        Target("Word errors, beyond the 30 s window's", extra_errors, 0.01, share),
        Target("Doubled phrases", heard.doubled if heard.played else None, 0, count),
        Target(
            "Barge-in: silent after (p50)",
            percentile((t["silent_after_ms"] for t in barge_ins), 50),
            BARGE_IN_MS,
            ms,
        ),
        Target("Barge-ins whose history holds words never played", untrue, 0, count),
    ]
