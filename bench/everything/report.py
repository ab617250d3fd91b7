"""The tables in bench/README.md."""

from statistics import median

from bench.everything.run import REQUESTS
from bench.results import README, Results, fill_in, measured_on, table

_WAYS = {"first": "API, first use", "api": "API", "typing": "Typed", "voice": "Spoken"}


def _is_right(record: dict) -> bool:
    return record["skill"] == REQUESTS[record["text"]] if "text" in record else record["status"] == 0


def passed(results: Results) -> bool:
    """Whether the right skill answered each request through the API, and each command worked."""
    return all(map(_is_right, results.of("request", way="api") + results.of("command")))


def write(results: Results, *, to_docs: bool) -> str:
    def both(kind: str, **fields: str) -> str:
        states = (filter(_is_right, results.of(kind, state=one, **fields)) for one in ("empty", "full"))
        times = ([record["ms"] for record in records] for records in states)
        return " / ".join(f"{median(some):,.0f}" if some else "-" for some in times)

    requests: list[list[object]] = [
        [text, *(both("request", text=text, way=way) for way in _WAYS)] for text in REQUESTS
    ]
    names = dict.fromkeys(one["name"] for one in results.of("command"))
    commands: list[list[object]] = [[f"`{name}`", both("command", name=name)] for name in names]
    figures = "\n\n".join(
        [
            f"{measured_on(results)} Each cell is in ms, on an empty box and then a full one.",
            table(["Request", *_WAYS.values()], requests),
            table(["Command", "Until it ends, or is ready"], commands),
        ]
    )
    if to_docs:
        fill_in(README, "everything", figures)
    return figures
