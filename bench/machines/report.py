"""The table in docs/machines.md."""

from bench.results import ROOT, Results, fill_in, table

TARGET_S = 10.0
FAULTS = {
    "killed": "`kill -9`",
    "unplugged": "Its cable is pulled",
    "sigterm": "SIGTERM, including the wait for a lull",
}


def _meets_target(rooms: list[dict]) -> bool:
    return bool(rooms) and all(room["remembered"] and room["answered_s"] <= TARGET_S for room in rooms)


def passed(results: Results) -> bool:
    return all(_meets_target(results.of("room", fault=fault)) for fault in FAULTS)


def write(results: Results, *, to_docs: bool) -> str:
    rows = []
    for fault, label in FAULTS.items():
        rooms = results.of("room", fault=fault)
        slowest = f"{max(room['answered_s'] for room in rooms):.1f} s" if rooms else "not measured"
        remembered = sum(room["remembered"] for room in rooms)
        rows.append([label, len(rooms), remembered, slowest, "met" if _meets_target(rooms) else "**missed**"])
    heads = [
        "One of two workers",
        "Its rooms",
        "With their history",
        "Last to answer",
        f"{TARGET_S:.0f} s target",
    ]
    run = results.of("run")[0]
    figures = f"{table(heads, rows)}\n\nOne trial each, on {run['machine']}, {run['date']}."
    if to_docs:
        fill_in(ROOT / "docs/machines.md", "machines", figures)
    return figures
