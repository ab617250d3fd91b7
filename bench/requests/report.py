"""The table in bench/README.md."""

from statistics import median

from agent.meaning.classifier import topic_of
from agent.skills.unavailable import SENTENCES
from bench.requests.run import TIMED, is_everyday
from bench.results import README, Results, fill_in, measured_on, table


def passed(results: Results) -> bool:
    """Whether every part that was asked for has figures."""
    kinds = {"routing": "routed", "slots": "slot", "media": "media", "speed": "added", "spoken": "spoken"}
    return all(results.of(kinds[part]) for part in results.of("run")[0]["plan"]["parts"])


def _share(marks: list[bool]) -> str:
    return (
        f"{100 * sum(marks) / len(marks):.1f} % ({sum(marks):,} of {len(marks):,})"
        if marks
        else "not measured"
    )


def _is_right(record: dict) -> bool:
    return record["skill"] == topic_of(record["intent"])


def _routing(results: Results) -> list[list[object]]:
    routed = results.of("routed")
    others = [one for one in routed if topic_of(one["intent"]) not in ("timers", "lists", "control")]
    slots = [one for one in results.of("slot") if _is_right(one)]
    marks = {
        "Alarms, lists, the clock, sums and volume that the right skill answers": [
            _is_right(one) for one in routed if is_everyday(one["intent"])
        ],
        "Of those that name a time, length, amount or item, carried out with the right one": [
            one["right"] for one in slots
        ],
        "Other requests that store, change or delete anything": [one["changed"] for one in others],
        "Requests for something not connected that reach the model": [
            one["skill"] == "talk" for one in routed if topic_of(one["intent"]) in SENTENCES
        ],
        "Questions and talk that reach the model": [
            one["skill"] == "talk" for one in results.of("routed", intent="talk")
        ],
        "Music, radio and podcasts that reach their skill, once a music folder is set": [
            one["skill"] == "media" for one in results.of("media")
        ],
        "Everyday requests, spoken in a room, that the right skill answers": [
            _is_right(one) for one in results.of("spoken") if one["intent"] != "talk"
        ],
    }
    return [[name, _share(some)] for name, some in marks.items()]


def _speed(results: Results) -> list[list[object]]:
    def p50(state: str, name: str) -> float:
        return median(one["ms"] for one in results.of("timed", state=state, name=name))

    if not results.of("timed", state="full"):
        return []
    added = median(one["ms"] for one in results.of("added"))
    waits = [one["wait_ms"] for one in results.of("spoken", intent="talk", skill="talk") if one["wait_ms"]]
    of_wait = f", {100 * added / median(waits):.1f} % of its {median(waits):.0f} ms" if waits else ""
    long = max(p50("long", "talk"), p50("long", "requests")) / p50("empty", "Talk")
    ratio, name = max((p50("full", name) / p50("empty", name), name) for name in TIMED)
    return [
        ["What routing adds to the paced wait", f"{added:.1f} ms{of_wait}"],
        ["A request of 4,000 characters, over a short one", f"{long:.1f}"],
        [
            f"A full box over an empty one, for the worst of {len(TIMED)} requests",
            f"{ratio:.1f} ({name.lower()})",
        ],
    ]


def write(results: Results, *, to_docs: bool) -> str:
    figures = f"{measured_on(results)}\n\n{table(['', 'Result'], _routing(results) + _speed(results))}"
    if to_docs:
        fill_in(README, "requests", figures)
    return figures
