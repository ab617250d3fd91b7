"""The table in bench/README.md."""

from bench.results import README, Results, fill_in, table

FAULTS = {
    "killed": "`kill -9`",
    "unplugged": "Its cable is pulled",
    "sigterm": "SIGTERM, including the wait for a lull",
}


def passed(results: Results) -> bool:
    """Whether every fault was tried, and no room lost its history."""
    tried = all(results.of("room", fault=fault) for fault in FAULTS)
    return tried and all(room["remembered"] for room in results.of("room"))


def write(results: Results, *, to_docs: bool) -> str:
    rows = []
    for fault, label in FAULTS.items():
        rooms = results.of("room", fault=fault)
        slowest = f"{max(room['answered_s'] for room in rooms):.1f} s" if rooms else "not measured"
        remembered = sum(room["remembered"] for room in rooms)
        rows.append([label, len(rooms), remembered, slowest])
    heads = ["One of two workers", "Its rooms", "With their history", "Last to answer"]
    run = results.of("run")[0]
    when = f"Measured on {run['machine']}, on {run['date']}, at commit {run['commit']}, with one trial each."
    figures = f"{when}\n\n{table(heads, rows)}"
    if to_docs:
        fill_in(README, "machines", figures)
    return figures
