"""The table in bench/README.md."""

from statistics import median

from bench.results import README, Results, fill_in, measured_on, table


def passed(results: Results) -> bool:
    """Whether the music started no turn."""
    return not any(one["turns"] for one in results.of("unasked"))


def write(results: Results, *, to_docs: bool) -> str:
    rows: list[list[object]] = []
    if unasked := results.of("unasked"):
        turns, minutes = (
            sum(len(one["turns"]) for one in unasked),
            sum(one["seconds"] for one in unasked) / 60,
        )
        rows.append(
            ["Turns started by music and a spoken programme, in `open`", f"{turns} in {minutes:.0f} minutes"]
        )
    if named := results.of("named"):
        rows.append(
            [
                "Named requests over them that are answered, in `wake`",
                f"{sum(not one['miss'] for one in named)} of {len(named)}",
            ]
        )
    if results.of("finished", part="cost"):
        silent, playing = (results.of("cores", state=state)[-1]["cores"] for state in ("silent", "playing"))
        rows.append(
            [
                "What playing adds to a room, as a share of one core",
                f"{playing - silent:.1%} (from {silent:.1%})",
            ]
        )
        waits = [
            [one["wait_ms"] for one in results.of("wait", state=state) if one["wait_ms"]]
            for state in ("playing", "silent")
        ]
        over, under = map(median, waits)
        rows.append(
            [
                "The wait with music, over that without, p50",
                f"{over / under:.2f} ({over:.0f} ms over {under:.0f} ms)",
            ]
        )
    for indexed in results.of("indexed"):
        found = results.of("found")
        rows.append([f"Indexing {indexed['tracks']:,} tracks", f"{indexed['seconds']:.1f} s"])
        right = sum(one["is_right"] for one in found)
        rows.append(
            [
                "Finding one by its title, p50",
                f"{median(one['ms'] for one in found):.1f} ms; {right} of {len(found)} right",
            ]
        )
    figures = f"{measured_on(results)}\n\n{table(['', 'Result'], rows)}"
    if to_docs:
        fill_in(README, "music", figures)
    return figures
