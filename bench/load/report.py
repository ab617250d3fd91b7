"""The tables of a run."""

from bench.latency.figures import ratio
from bench.load.figures import Waits, late_growth, paired_ratio, silent_room_cpu
from bench.results import README, Results, fill_in, table

STAGES = {
    "words": "Words",
    "first_token": "First token",
    "first_clause": "First clause",
    "first_audio": "First sound",
}
HOLDERS = {"worker": "Worker", "server": "Token server"}
HOLDINGS = ("mb", "threads", "handles")


def _shown(value: float | None, form: str) -> str:
    return "–" if value is None else form.format(value)


def _section(lead: str, heads: list[str], rows: list[list[object]]) -> str:
    return f"{lead}\n\n{table(heads, rows)}" if rows else ""


def ratios(results: Results) -> dict[str, float]:
    """Those that the run has both sides of."""
    plan = results.of("run")[0]["plan"]
    before, alone = Waits.of(results, "before", 1), Waits.of(results, "roomtone", 1)
    several = Waits.of(results, "roomtone", plan["rooms"])
    load = f"{plan['rooms']} rooms open and {plan['talking']} talking"
    found = {
        "One room's median wait, over the older checkout's": ratio(alone.wait_ms(50), before.wait_ms(50)),
        "The same, request by request": paired_ratio(alone, before),
        "The same, by the workers' own clocks": ratio(*(w.stage_ms("first_audio") for w in (alone, before))),
        f"A silent room's CPU, over stock's, with {plan['silent_rooms']} open": ratio(
            silent_room_cpu(results, "roomtone"), silent_room_cpu(results, "stock")
        ),
        f"The median wait with {load}, over one room's": ratio(several.wait_ms(50), alone.wait_ms(50)),
    }
    return {name: value for name, value in found.items() if value is not None}


def _ratios(results: Results) -> str:
    rows = [[name, f"{value:.3f}"] for name, value in ratios(results).items()]
    return _section("### Compared", ["Figure", "Ratio"], rows)


def _loads(results: Results) -> dict[tuple[str, int, int], Waits]:
    loads = sorted({(r["system"], r["rooms"], r["talking"]) for r in results.of("wait")})
    return {load: Waits.of(results, *load[:2]) for load in loads}


def _waits(results: Results) -> str:
    rows = [
        [
            *load,
            f"{len(waits.counted)} of {len(waits.turns)}",
            *(_shown(waits.wait_ms(share), "{:.0f} ms") for share in (50, 90)),
            waits.gaps,
        ]
        for load, waits in _loads(results).items()
    ]
    heads = ["System", "Open rooms", "Talking", "Turns counted", "p50", "p90", "Gaps"]
    return _section("### The wait", heads, rows)


def _stages(results: Results) -> str:
    rows = [
        [*load, *(_shown(waits.stage_ms(stage), "{:.0f} ms") for stage in STAGES)]
        for load, waits in _loads(results).items()
    ]
    lead = "By the worker's own clock, the median time from the end of the speech to:"
    return _section(lead, ["System", "Open rooms", "Talking", *STAGES.values()], rows)


def _silent_rooms(results: Results) -> str:
    parts = {"worker": "Worker", "server": "Token server", "livekit": "LiveKit", "generator": "Generator"}
    rows = [
        [system, rooms, *(_shown(silent_room_cpu(results, system, part), "{:z.2%}") for part in parts)]
        for system, rooms in sorted({(r["system"], r["rooms"]) for r in results.of("idle") if r["rooms"]})
    ]
    return _section("### A silent room's share of one core", ["System", "Open rooms", *parts.values()], rows)


def _held(record: dict, holder: str) -> str:
    return " / ".join(f"{record[holder][each]:.0f}" for each in HOLDINGS) if holder in record else "–"


def _holder_heads() -> list[str]:
    return [f"{who}: MB / threads / handles" for who in HOLDERS.values()]


def _holdings(results: Results) -> str:
    first = {(r["system"], r["rooms"]): r for r in (results.of("wait") + results.of("idle"))[::-1]}
    rows = [[*load, *(_held(first[load], holder) for holder in HOLDERS)] for load in sorted(first)]
    return _section("### What is held", ["System", "Open rooms", *_holder_heads()], rows)


def _soak(results: Results) -> str:
    if not (rounds := results.of("soak")):
        return ""
    counts = {"turns": "Turns", "unanswered": "Unanswered", "visits": "Visits", "refusals": "Told `busy`"}
    rows = [[*(r[count] for count in counts), *(_held(r, holder) for holder in HOLDERS)] for r in rounds]
    growth = (
        " / ".join(_shown(late_growth([r[holder][each] for r in rounds]), "{:z.1f}") for each in HOLDINGS)
        for holder in HOLDERS
    )
    rows.append(["Growth in the second half", "", "", "", *growth])
    return _section("### The soak", [*counts.values(), *_holder_heads()], rows)


def passed(results: Results) -> bool:
    """Whether everything could be measured."""
    return not results.of("failure")


def write(results: Results, *, to_docs: bool) -> str:
    run = results.of("run")[0]
    when = f"Measured on {run['date']} at commit {run['commit']}, on {run['machine']}."
    sections = (section(results) for section in (_ratios, _waits, _stages, _silent_rooms, _holdings, _soak))
    text = "\n\n".join([when, *filter(None, sections)])
    if to_docs:
        fill_in(README, "load", text)
    return "\n\n".join([text, *(f"Failed: {failure['error']}" for failure in results.of("failure"))])
