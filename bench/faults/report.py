"""The tables of a fault run, and whether it passed."""

from collections import Counter

from bench.faults.resident import LINE_DOWN, NOTHING, OUTCOMES
from bench.results import README, Results, fill_in, table

ANSWERED_WITHIN_S = 10


def _deaf(results: Results, **fields: str) -> int:
    return sum(recovery["answered_after_s"] is None for recovery in results.of("recovery", **fields))


def _slowest(records: list[dict], field: str) -> str:
    times = [record[field] for record in records if record[field] is not None]
    return f"{max(times):.1f}" if times else "-"


def _forgetful(results: Results) -> int:
    return len(results.of("recovery", remembered=False))


def _not_one_agent(results: Results) -> int:
    return sum(recovery["agents"] != 1 for recovery in results.of("recovery"))


def _rooms(results: Results) -> str:
    turns, rows = results.of("turn"), []
    for fault in sorted({turn["fault"] or "" for turn in turns}):
        outcomes = Counter(turn["outcome"] for turn in turns if (turn["fault"] or "") == fault)
        recoveries = results.of("recovery", fault=fault)
        rows.append(
            [
                fault or "no fault",
                len(results.of("fault", name=fault)),
                *(outcomes[outcome] for outcome in OUTCOMES),
                _slowest(recoveries, "back_after_s"),
                _slowest(recoveries, "answered_after_s"),
                _deaf(results, fault=fault),
            ]
        )
    heads = [
        "Fault",
        "Times",
        *map(str.capitalize, OUTCOMES),
        "Back after, s",
        "Answered after that, s",
        "Deaf",
    ]
    return (
        f"Over {len(turns)} turns and {len(results.of('fault'))} faults: "
        f"**{len(results.of('turn', outcome=NOTHING))} turns without an answer or a notice, "
        f"{_deaf(results)} rooms left deaf**. In {len(results.of('turn', outcome=LINE_DOWN))} turns the only "
        "notice was the lost connection, and the request had to be made again. "
        f"After a fault, {_forgetful(results)} rooms had forgotten their "
        f"conversation, and {_not_one_agent(results)} held more or fewer agents than one. "
        f"The times are the slowest seen.\n\n{table(heads, rows)}"
    )


def _lost(turns: list[dict]) -> int:
    return sum(turn["confirmed"] and not turn["effects"] for turn in turns)


def _doubled(turns: list[dict]) -> int:
    return sum(turn["effects"] > 1 for turn in turns)


def _effects(results: Results) -> str:
    every, rows = results.of("effect"), []
    for request in sorted({turn["request"] for turn in every}):
        turns = results.of("effect", request=request)
        unconfirmed = [turn["effects"] for turn in turns if not turn["confirmed"]]
        counts = [len(turns) - len(unconfirmed), sum(map(bool, unconfirmed)), unconfirmed.count(0)]
        rows.append([request, len(turns), *counts, _lost(turns), _doubled(turns)])
    heads = ["Request", "Turns", "Confirmed", "Done, unconfirmed", "Not done, unconfirmed", "Lost", "Doubled"]
    return (
        f"Over {len(every)} turns that change something, each with a kill: **{_lost(every)} lost after being "
        f"confirmed, {_doubled(every)} doubled**.\n\n{table(heads, rows)}"
    )


def _lan(results: Results) -> str:
    rows = [
        [
            visit["browser"].capitalize(),
            visit["condition"],
            visit["ready_s"] or "-",
            f"{visit['answered']} of {visit['turns']}",
            "yes" if any(".local" in candidate for candidate in visit["candidates"]) else "no",
            visit["problem"] or "-",
        ]
        for visit in results.of("lan")
    ]
    heads = [
        "Browser",
        "Network",
        "Listening after, s",
        "Turns answered",
        "Offered `.local` names",
        "Problem",
    ]
    return table(heads, rows)


def passed(results: Results) -> bool:
    unanswered = results.of("turn", outcome=NOTHING) + [
        visit for visit in results.of("lan") if visit["answered"] < visit["turns"]
    ]
    return not (
        unanswered
        or results.of("failure")
        or _deaf(results)
        or _lost(results.of("effect"))
        or _doubled(results.of("effect"))
        or any((each["answered_after_s"] or 0) > ANSWERED_WITHIN_S for each in results.of("recovery"))
        or _forgetful(results)
        or _not_one_agent(results)
    )


def write(results: Results, *, to_docs: bool) -> str:
    """Writes the report beside the raw results, and each part that was run in the docs if asked."""
    run = results.of("run")[0]
    seed = run["plan"]["seed"]
    when = f"Measured on {run['machine']}, on {run['date']}, at commit {run['commit']}, with seed {seed}."
    failures = [f"- Failed: {failure['error']}" for failure in results.of("failure")]
    parts = {
        "rooms": results.of("turn") and _rooms(results),
        "effects": results.of("effect") and _effects(results),
        "lan": results.of("lan") and _lan(results),
    }
    for name, figures in parts.items():
        if figures and to_docs:
            fill_in(README, name, f"{when}\n\n{figures}")
    text = "\n\n".join([when, *filter(None, parts.values()), *failures])
    (results.folder / "report.md").write_text(f"{text}\n")
    return text
