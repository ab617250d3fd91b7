"""The tables of bench/README.md."""

from bench.results import README, Results, fill_in, table
from bench.server.journal import SHORT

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


def passed(results: Results) -> bool:
    """Whether the run reached its end, with an agent in every room."""
    return any(rooms["kept_agent"] == rooms["all"] for rooms in results.of("rooms"))


def write(results: Results, *, to_docs: bool) -> str:
    if not results.of("rooms"):
        return "The run was stopped before its end, so there are no figures."
    run = results.of("run")[0]
    when = f"Measured on {run['machine']}, on {run['date']}, at commit {run['commit']}."
    figures = "\n\n".join([when, _ceiling(results), _journal(results)])
    if to_docs:
        fill_in(README, "server", figures)
    return figures
