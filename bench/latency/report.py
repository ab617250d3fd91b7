"""The tables, from however much of a run there is."""

from bench.latency.figures import Pauses, Turns, percentile, words_never_played
from bench.results import README, Results, fill_in, table

SYSTEM_NAMES = {
    "roomtone": "roomtone",
    "tuned": "LiveKit Agents, tuned",
    "pipecat": "Pipecat",
    "stock": "LiveKit Agents, stock",
}
MODEL_NAMES = {"paced": "Paced model", "real": "SmolLM2-360M"}
STAGES = {
    "words": "Final words",
    "model_asked": "Model asked",
    "first_token": "First token",
    "sound": "Sound",
}
# Whisper may leave out the word that was cut in the middle, which the history may fairly keep.
WORDS_CUT_IN_HALF = 1

Cells = dict[tuple[str, str], Turns]


def _shown(value: float | None, form: str = "{:.0f}") -> str:
    return "-" if value is None else form.format(value)


def _cut_offs(pauses: Pauses) -> str:
    return f"{len(pauses.cut)} of {len(pauses.played)}" if pauses.played else "-"


def _by_cell(cells: Cells, heads: list[str], row) -> str:
    rows = [
        [MODEL_NAMES[model], SYSTEM_NAMES[system], *row(system, turns)]
        for (model, system), turns in cells.items()
    ]
    return table(["Model", "System", *heads], rows)


def _latency(cells: Cells, pauses: dict[str, Pauses]) -> str:
    def row(system: str, turns: Turns) -> list[str]:
        reasons = "; ".join(f"{count}: {reason}" for reason, count in turns.reasons.items())
        return [
            _shown(turns.latency_ms(50)),
            _shown(turns.latency_ms(90)),
            _cut_offs(pauses[system]),
            f"{len(turns.counted)} of {len(turns.played)}",
            f"{_shown(turns.latency_of_all_ms(50))} / {_shown(turns.latency_of_all_ms(90))}",
            reasons or "-",
        ]

    heads = ["p50 ms", "p90 ms", "False cut-offs", "Turns counted", "p50 / p90 of all", "Not counted"]
    return _by_cell(cells, heads, row)


def _stages(cells: Cells) -> str:
    outside = _by_cell(
        cells, list(STAGES.values()), lambda _, turns: [_shown(turns.stage_ms(s)) for s in STAGES]
    )
    ours = {model: turns for (model, system), turns in cells.items() if system == "roomtone"}
    own = list(
        dict.fromkeys(s for turns in ours.values() for turn in turns.counted for s in turn["own_stages_ms"])
    )
    rows = [
        [MODEL_NAMES[m], *(_shown(turns.stage_ms(s, "own_stages_ms")) for s in own)]
        for m, turns in ours.items()
    ]
    inside = "\n\nroomtone's own journal, counted from the end of speech as the agent heard it:\n\n"
    inside += table(["Model", *(f"`{stage}`" for stage in own)], rows)
    return f"The median ms from the end of speech to each point.\n\n{outside}{inside if own else ''}"


def _steadiness(cells: Cells) -> str:
    def row(_: str, turns: Turns) -> list[str]:
        times = (turns.nth_ms(1), turns.first_clip_later_ms(), turns.nth_ms(2), turns.nth_ms(30))
        worst_gap = max(turn["gap_ms"] for turn in turns.played)
        cpu = (f"{turns.cpu_s(part):.2f}" for part in ("system", "model", "machine"))
        return [*map(_shown, times), str(worst_gap), *cpu]

    heads = ["Turn 1 ms", "Its recording, later", "Turn 2", "Turn 30", "Worst gap ms"]
    return _by_cell(cells, [*heads, "CPU s: system", "model", "whole machine"], row)


def _word_errors(results: Results) -> str:
    everyone = {name: Turns(results.of("turn", system=system)) for system, name in SYSTEM_NAMES.items()}
    rates = (("said", "heard"), ("said", "reading"), ("reading", "heard"))
    rows = [
        [name, *(_shown(turns.word_error_rate(*pair), "{:.1%}") for pair in rates), turns.doubled]
        for name, turns in everyone.items()
        if turns.played
    ]
    heads = ["Word errors", "The 30 s window's, on the files", "Words that differ from it", "Doubled phrases"]
    return table(["System", *heads], rows)


def _pauses(everyone: dict[str, Pauses]) -> str:
    rows = [
        [
            SYSTEM_NAMES[system],
            _cut_offs(pauses.only(after_whole_request=False)),
            _cut_offs(pauses.only(after_whole_request=True)),
            _cut_offs(pauses.only(spliced=True)),
            _cut_offs(pauses.only(spliced=False)),
            _shown(pauses.talked_over_ms),
            f"{len(pauses.only(answered_as_one=True).played)} of {len(pauses.played)}",
        ]
        for system, pauses in everyone.items()
        if pauses.played
    ]
    heads = ["After no whole request", "After a whole one", "Spliced", "Natural", "Talked over, p50 ms"]
    return table(["System", *heads, "Answered as one request"], rows)


def _barge_in(trials: list[dict]) -> str:
    p50, p90 = (
        _shown(percentile((trial["silent_after_ms"] for trial in trials), share)) for share in (50, 90)
    )
    answered = sum(trial["answered"] for trial in trials)
    untrue = sum(words_never_played(trial) > WORDS_CUT_IN_HALF for trial in trials)
    return (
        f"Over {len(trials)} interruptions, the phone fell silent {p50} ms (p50) and {p90} ms (p90) after "
        f"the person's first word. The interrupting request was answered in {answered}, and in {untrue} the "
        "history held words that were never played."
    )


def _shortfall(results: Results, cells: Cells) -> str:
    plan = results.of("run")[0]["plan"]
    counts = {
        f"{SYSTEM_NAMES[system]} ({MODEL_NAMES[model]})": len(cells[model, system].counted)
        for model in plan["models"]
        for system in plan["systems"]
        if "latency" in plan["parts"]
    }
    short = "; ".join(f"{name}: {count}" for name, count in counts.items() if count < plan["turns"])
    return short and f" These have fewer counted turns than the {plan['turns']} planned: {short}."


def passed(results: Results) -> bool:
    return not results.of("failure")


def write(results: Results, *, to_docs: bool) -> str:
    """Writes the report beside the raw results, and in the docs if asked. Returns its text."""
    every_cell = {
        (m, s): Turns(results.of("turn", system=s, model=m)) for m in MODEL_NAMES for s in SYSTEM_NAMES
    }
    cells = {cell: turns for cell, turns in every_cell.items() if turns.played}
    pauses = {system: Pauses(results.of("pause", system=system)) for system in SYSTEM_NAMES}
    runs = results.of("run")
    sections = {
        "The wait": cells and _latency(cells, pauses),
        "Stages": cells and _stages(cells),
        "False cut-offs": results.of("pause") and _pauses(pauses),
        "Word errors": cells and _word_errors(results),
        "First turn, turn 30, gaps and CPU": cells and _steadiness(cells),
        "Barge-in": results.of("barge-in") and _barge_in(results.of("barge-in")),
    }
    commits = " and ".join(dict.fromkeys(run["commit"] for run in runs))
    resumed = f", in {len(runs)} sittings" if len(runs) > 1 else ""
    text = "\n\n".join(
        [
            f"Measured on {runs[0]['machine']}, on {runs[0]['date']}, at commit {commits}{resumed}."
            + _shortfall(results, every_cell),
            *(f"### {title}\n\n{body}" for title, body in sections.items() if body),
        ]
    )
    if to_docs:
        fill_in(README, "latency", text)
    failures = [f"Failed: {failure['error'].splitlines()[0]}" for failure in results.of("failure")]
    whole = "\n\n".join([text, *failures])
    (results.folder / "report.md").write_text(f"{whole}\n")
    return whole
