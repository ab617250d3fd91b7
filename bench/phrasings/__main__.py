"""python -m bench.phrasings FILE...: scores the templates on labelled phrasings."""

import argparse
from pathlib import Path
from statistics import median, quantiles

from bench.phrasings.scoring import score
from bench.results import circumstances, table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.phrasings", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines, as bench/README.md describes")
    parser.add_argument("--misses", action="store_true", help="also print each line that went wrong")
    options = parser.parse_args()
    rows = []
    for path in options.files:
        try:
            scored = score(path)
        except (OSError, ValueError, KeyError) as error:
            parser.error(f"{path} is not a file of JSON lines, each with text and action: {error!r}")
        if len(scored) < 2:
            parser.error(f"{path} needs at least two lines.")
        requests = [one for one in scored if one.wanted]
        near_misses = [one for one in scored if not one.wanted]
        times = [one.ms for one in scored]
        rows.append(
            [
                path.name,
                f"{sum(one.is_right for one in requests)} of {len(requests)}",
                sum(one.got is None for one in requests),
                sum(one.got is not None and not one.is_right for one in requests),
                f"{sum(not one.is_right for one in near_misses)} of {len(near_misses)}",
                f"{median(times):.1f} / {quantiles(times, n=20)[-1]:.1f}",
            ]
        )
        for one in scored:
            if options.misses and not one.is_right:
                print(f"{one.text}\n    wanted {one.wanted}\n    got    {one.got}")
    heads = ["Set", "Right", "Left to the model", "Misread", "Near misses taken", "CPU ms, p50 / p95"]
    print(table(heads, rows))
    print(", ".join(circumstances().values()))


if __name__ == "__main__":
    main()
