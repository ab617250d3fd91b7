"""The tables of docs/operating.md."""

from bench.results import ROOT, Results, fill_in, table
from bench.server.journal import SHORT

# What counts as "about the same", for a journal a hundred times as long.
MAX_RATIO = 1.5
MAX_MEMORY_MB = 120

_OF_THE_PROCESS = (
    ("Listing the rooms, over HTTP", "listing_ms", "{:.1f} ms"),
    ("Start, until it answers", "start_s", "{:.1f} s"),
    ("Clearing the busy room", "clear_s", "{:.1f} s"),
    ("Most memory while it clears", "peak_mb", "{:.0f} MB"),
    ("The file", "file_mb", "{:.0f} MB"),
)


def _uses(results: Results) -> list[tuple[str, float, float]]:
    long = results.of("run")[0]["plan"]["events"]
    pairs = zip(results.of("use", events=SHORT), results.of("use", events=long), strict=True)
    return [(short["name"], short["ms"], long["ms"]) for short, long in pairs]


def _journal(results: Results) -> str:
    rows = [
        [name, f"{short:.2f} ms", f"{long:.2f} ms", f"{long / short:.2f}"]
        for name, short, long in _uses(results)
    ]
    short, long = results.of("process")
    rows += [
        [name, form.format(short[key]), form.format(long[key]), ""] for name, key, form in _OF_THE_PROCESS
    ]
    return table(["", f"{short['events']:,} events", f"{long['events']:,} events", "Ratio"], rows)


def _ceiling(results: Results) -> str:
    [rooms] = results.of("rooms")
    rows = [
        [
            one["load"],
            f"{one['per_s']:,.0f} {one['unit']}" if one["unit"] else "",
            f"{one['server_cores']:.2f}",
            f"{one['generator_cores']:.2f}",
            f"{one['memory_mb']:.0f} MB",
        ]
        for one in results.of("load")
    ]
    heads = [
        f"{rooms['all']} rooms with an agent, and",
        "A second",
        "Server's cores",
        "Generator's cores",
        "Memory",
    ]
    return f"{table(heads, rows)}\n\n{rooms['kept_agent']} of the rooms kept their agent throughout."


def _misses(results: Results) -> list[str]:
    [rooms] = results.of("rooms")
    peaks = [one["peak_mb"] for one in results.of("process")] + [
        one["memory_mb"] for one in results.of("load")
    ]
    misses = [
        f"{name}: {long / short:.2f} times"
        for name, short, long in _uses(results)
        if long / short > MAX_RATIO
    ]
    if max(peaks) >= MAX_MEMORY_MB:
        misses.append(f"memory: {max(peaks):.0f} MB")
    if rooms["kept_agent"] < rooms["all"]:
        misses.append("rooms lost their agent")
    return misses


def passed(results: Results) -> bool:
    return bool(results.of("rooms")) and not _misses(results)


def write(results: Results, *, to_docs: bool) -> str:
    if not results.of("rooms"):
        return "The run was stopped before its end, so there are no figures."
    run, misses = results.of("run")[0], _misses(results)
    verdict = f"Missed: {'; '.join(misses)}." if misses else "Both are met."
    figures = "\n\n".join(
        [
            _ceiling(results),
            _journal(results),
            f"The targets are a ratio of at most {MAX_RATIO} and memory under {MAX_MEMORY_MB} MB. {verdict}\n"
            f"Measured on {run['date']} at commit {run['commit']}, on {run['machine']}.",
        ]
    )
    if to_docs:
        fill_in(ROOT / "docs/operating.md", "figures", figures)
    return figures
