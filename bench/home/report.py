"""The table in bench/README.md."""

from collections.abc import Collection
from statistics import median

from bench.home.run import SIZES
from bench.home.scoring import names_another_device
from bench.requests.data import requests
from bench.results import README, Results, fill_in, measured_on, table


def passed(results: Results) -> bool:
    """Whether no other request switched anything."""
    return bool(results.of("other")) and not any(one["switched"] for one in results.of("other"))


def write(results: Results, *, to_docs: bool) -> str:
    def right(who: str, left_out: Collection[str] = ()) -> str:
        marks = [one[who] for one in results.of("device") if one["text"] not in left_out]
        return f"{100 * sum(marks) / max(len(marks), 1):.1f} % ({sum(marks)} of {len(marks)})"

    def p50(kind: str, **fields: object) -> str:
        times = [one["ms"] for one in results.of(kind, **fields)]
        return f"{median(times):.0f} ms ({len(times)} trials)" if times else "not measured"

    others, asked = results.of("other"), requests(results.of("run")[0]["plan"]["part"])
    lacking = {request.text for request in asked if names_another_device(request)}
    rows: list[list[object]] = [
        ["Requests about lights, sockets and the vacuum that do the right thing", right("ours")],
        ["The same, by Home Assistant's own agent", right("theirs")],
        ["Those that name no device which the house lacks", right("ours", lacking)],
        ["The same, by Home Assistant's own agent", right("theirs", lacking)],
        [
            "Other requests that switch anything",
            f"{sum(bool(one['switched']) for one in others)} of {len(others):,}",
        ],
        ["From the end of speech to the lamp's change, p50", p50("lamp")],
        ["From the end of speech to the paced model's first sound, p50", p50("talk")],
        *([f"`ask` for a lamp, with {size:,} entities, p50", p50("size", entities=size)] for size in SIZES),
    ]
    figures = f"{measured_on(results)}\n\n{table(['', 'Result'], rows)}"
    if to_docs:
        fill_in(README, "home", figures)
    return figures
