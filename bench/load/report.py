"""The tables and the chart of docs/capacity.md."""

from bench.latency.figures import percentile
from bench.load.chart import chart
from bench.load.figures import HOLDERS, HOLDINGS, Step, silent_room_cpu, targets
from bench.results import ROOT, Results, fill_in, table

PAGE = ROOT / "docs" / "capacity.md"
CHART = "capacity.svg"
STAGES = {
    "words": "Words",
    "first_token": "First token",
    "first_clause": "First clause",
    "first_audio": "First sound",
}


def _shown(value: float | None, form: str) -> str:
    return "–" if value is None else form.format(value)


def _percent(share: float | None) -> str:
    return _shown(None if share is None else share * 100, "{:.1f} %")


def _targets(results: Results) -> str:
    rows = [[t.name, _shown(t.value, t.form), _shown(t.limit, t.form), t.verdict] for t in targets(results)]
    return table(["Target", "Measured", "At most", ""], rows) if rows else ""


def _silent_rooms(results: Results) -> str:
    parts = ("worker", "server", "livekit", "generator")
    rows = [
        [system, rooms, *(_percent(silent_room_cpu(results, system, rooms, part)) for part in parts)]
        for system, rooms in ((r["system"], r["rooms"]) for r in results.of("idle") if r["rooms"])
    ]
    heads = ["System", "Open rooms", "Worker", "Token server", "LiveKit", "Load generator"]
    return f"### A silent room's share of one core\n\n{table(heads, rows)}" if rows else ""


def _memory(results: Results) -> str:
    rows = [
        [
            r["system"],
            r["rooms"],
            f"{r['worker']['mb']:.0f} MB",
            r["worker"]["threads"],
            r["worker"]["handles"],
        ]
        for r in results.of("memory")
    ]
    heads = ["System", "Open rooms", "Memory", "Threads", "File handles"]
    return f"### What the worker holds\n\n{table(heads, rows)}" if rows else ""


def _waits(results: Results) -> str:
    rows = [
        [
            *(r[field] for field in ("system", "rooms", "talking")),
            f"{len(Step(r).counted)} of {len(r['turns'])}",
            *(_shown(Step(r).wait_ms(share), "{:.0f} ms") for share in (50, 90)),
            Step(r).gaps,
            *(f"{r['cpu'][part] * 100:.0f} %" for part in ("worker", "livekit", "generator")),
        ]
        for r in results.of("wait")
    ]
    heads = ["System", "Open rooms", "Talking", "Turns counted", "p50", "p90", "Gaps"]
    heads += ["Worker's CPU", "LiveKit's", "Generator's"]
    return f"### The wait\n\n![The wait by open rooms]({CHART})\n\n{table(heads, rows)}" if rows else ""


def _stages(results: Results) -> str:
    rows = [
        [
            r["rooms"],
            r["talking"],
            *(
                _shown(percentile((turn[stage] for turn in r["stages"] if stage in turn), 50), "{:.0f} ms")
                for stage in STAGES
            ),
        ]
        for r in results.of("wait", system="roomtone")
    ]
    lead = "By the worker's own clock, the median time from the end of the speech to:"
    return f"{lead}\n\n{table(['Open rooms', 'Talking', *STAGES.values()], rows)}" if rows else ""


def _soak(results: Results) -> str:
    rows = [
        [
            *(r[field] for field in ("turns", "visits", "refusals", "seconds")),
            *(" / ".join(f"{r[holder][holding]:.0f}" for holding in HOLDINGS) for holder in HOLDERS),
        ]
        for r in results.of("soak")
    ]
    heads = ["Turns", "Visits", "Told `busy`", "Seconds"]
    heads += [f"{who}: MB / threads / handles" for who in HOLDERS.values()]
    return f"### The soak\n\n{table(heads, rows)}" if rows else ""


def passed(results: Results) -> bool:
    """Whether everything could be measured. A missed target is in the table."""
    return not results.of("failure")


def write(results: Results, *, to_docs: bool) -> str:
    run = results.of("run")[0]
    sections = [
        f"Measured on {run['date']} at commit {run['commit']}, on {run['machine']}.",
        *(f"**A part failed:** {failure['error']}" for failure in results.of("failure")),
        *(section(results) for section in (_targets, _silent_rooms, _memory, _waits, _stages, _soak)),
    ]
    text = "\n\n".join(filter(None, sections))
    waits_s: dict[str, dict[int, float]] = {}
    for record in results.of("wait"):
        if wait_ms := Step(record).wait_ms(50):
            waits_s.setdefault(record["system"], {})[record["rooms"]] = wait_ms / 1000
    for folder in (results.folder, *([PAGE.parent] if to_docs else [])) if waits_s else ():
        (folder / CHART).write_text(chart(waits_s))
    if to_docs:
        fill_in(PAGE, "figures", text)
    return text
