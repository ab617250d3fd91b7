"""The table in bench/README.md."""

from statistics import median

from bench.results import README, Results, fill_in, measured_on, table


def passed(results: Results) -> bool:
    """Whether plain talk called no tool."""
    return not any(one["calls"] for one in results.of("talk"))


def write(results: Results, *, to_docs: bool) -> str:
    def compared(what: str, these: list[dict], those: list[dict], field: str = "ms") -> list[object]:
        if not (these and those):
            return [what, "not measured"]
        this, that = (median(one[field] for one in each) for each in (these, those))
        return [what, f"{this / that:.2f} ({this:,.0f} ms over {that:,.0f} ms)"]

    of, calls, talk = results.of, results.of("call"), results.of("talk")
    rows = [
        [
            "Requests for a tool that get the right call",
            f"{sum(one['is_right'] for one in calls)} of {len(calls)}",
        ],
        ["Plain talk that calls a tool", f"{sum(bool(one['calls']) for one in talk)} of {len(talk)}"],
        compared("A whole answer with a tool, over one of plain talk, p50", calls, talk),
        compared(
            'The first token of the first request after "ready", over the p50',
            talk[:1],
            talk,
            "first_token_ms",
        ),
        compared(
            "The wait in spoken plain talk, over stock's with the same tools, p50",
            of("spoken", system="roomtone"),
            of("spoken", system="stock"),
        ),
        compared(
            "SmolLM2-360M, two rooms taking turns: the first token, over one room's, p50",
            of("turn", rooms=2),
            of("turn", rooms=1),
            "first_token_ms",
        ),
    ]
    figures = f"{measured_on(results)}\n\n{table(['', 'Result'], rows)}"
    if to_docs:
        fill_in(README, "tools", figures)
    return figures
