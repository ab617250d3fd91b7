"""The table in bench/README.md."""

import numpy as np

from bench.results import README, Results, fill_in, measured_on, table


def passed(results: Results) -> bool:
    """Whether no talk woke it."""
    return not any(one["wakings"] for part in ("talk", "scraps") for one in results.of(part))


def write(results: Results, *, to_docs: bool) -> str:
    def share(part: str, field: str = "wakings") -> str:
        return f"{sum(bool(one[field]) for one in results.of(part))} of {len(results.of(part)):,}"

    def wakings(part: str) -> str:
        minutes = sum(one["seconds"] for one in results.of(part)) / 60
        return f"{sum(len(one['wakings']) for one in results.of(part))} in {minutes:.0f} minutes"

    waits = [1000 * one["wait_s"] for one in results.of("pauses") if one["wait_s"]] or [0]
    rows: list[list[object]] = [
        ["Calls found in quiet, over four names", share("quiet")],
        ["The same, with noise 10 dB below", share("noisy")],
        ["Wakings by talk, over five names", wakings("talk")],
        ["Wakings by scraps of it, at four levels", share("scraps")],
        ["Wakings by sentences that mention the name, or a word like it", share("mentions")],
        ["Replies to talk in `ambient`, where the model gives no verdict", wakings("ambient")],
        [
            "Pauses that are cut into, of a speaker who has not been cut off before",
            share("pauses", "is_cut_off"),
        ],
        [
            "The silence that ends the same requests, p50 and p90",
            "{:.0f} ms, {:.0f} ms".format(*np.percentile(waits, [50, 90])),
        ],
    ]
    figures = f"{measured_on(results)}\n\n{table(['', 'Result'], rows)}"
    if to_docs:
        fill_in(README, "hearing", figures)
    return figures
