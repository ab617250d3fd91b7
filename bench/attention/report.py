"""The table of a run, and the misses behind it."""

from collections import Counter
from statistics import median

from bench.results import README, Results, fill_in, table

Row = tuple[str, str]  # What was played, and what was measured.


def _replies(records: list[dict]) -> int:
    return sum(len(record["replies"]) for record in records)


def _seconds(records: list[dict]) -> float:
    return sum(record["seconds"] for record in records)


def _deaf(records: list[dict]) -> str:
    deaf = sum(not record["still_hears"] for record in records)
    return f"; the room was deaf in {deaf} of {len(records)} recordings" if deaf else ""


def _unaddressed(what: str, records: list[dict]) -> Row:
    return f"{_seconds(records):.0f} s of {what}", f"{_replies(records)} replies{_deaf(records)}"


def _answered(records: list[dict]) -> int:
    return sum(not record["miss"] for record in records)


def _requests(what: str, records: list[dict]) -> Row:
    answered, count = _answered(records), len(records)
    right = [record["words_right"] for record in records if not record["miss"]]
    half, every = sum(share >= 0.5 for share in right), right.count(1)
    return (
        f"{count} {what}",
        f"{answered / count * 100:.0f} % ({answered}; {half} with half of the words right, {every} with all)",
    )


def _mentions(records: list[dict]) -> Row:
    replies, unheard = _replies(records), sum(not record["decisions"] for record in records)
    return (
        f"{len(records)} sentences that mention the name or a word like it, in `wake`",
        f"{replies} replies" + (f"; {unheard} got no decision" if unheard else ""),
    )


def _wait(records: list[dict]) -> Row:
    pairs = [(each["open"]["wait_ms"], each["wake"]["wait_ms"]) for each in records]
    pairs = [pair for pair in pairs if None not in pair]
    played = f"The wait in `wake` over that in `open`, {len(pairs)} pairs"
    if not pairs:
        return played, "no request was answered in both"
    extras = [wake - open_ for open_, wake in pairs]
    open_ms, wake_ms = (median(waits) for waits in zip(*pairs, strict=True))
    measured = (
        f"{median(extras):+.0f} ms, from {min(extras):+} to {max(extras):+} "
        f"(medians: {wake_ms:.0f} ms against {open_ms:.0f} ms)"
    )
    return played, measured


def _echo(records: list[dict]) -> Row:
    turns = [record for record in records if record["answered"]]
    self_replies, cut = (sum(turn[field] for turn in turns) for field in ("self_replies", "cut_short"))
    delays = [turn["late_ms"] for turn in turns if turn["late_ms"]]
    late = f"{median(delays):.0f} ms late" if delays else "none of which came back"
    unechoed = f"; {len(turns) - len(delays)} had no echo" if len(delays) < len(turns) else ""
    return (
        f"{len(turns)} turns with its own output fed back at half volume, {late}",
        f"{self_replies} self-replies, {cut} cut short{unechoed}",
    )


def _barge_ins(records: list[dict]) -> Row:
    worked = sum(record["worked"] for record in records)
    return f"{len(records)} barge-ins over that echo", f"{worked} worked"


def _ambient_talk(records: list[dict], model: str) -> Row:
    rate, deaf = _replies(records) * 300 / _seconds(records), _deaf(records)
    return (
        f"{_seconds(records):.0f} s of talk, in `ambient` on {model}",
        f"{rate:.1f} in 5 minutes ({_replies(records)} in all){deaf}",
    )


def rows(results: Results) -> list[Row]:
    model = next((record["name"] for record in reversed(results.of("model"))), "")
    named = "named requests, in `wake`"
    makers = {
        "background-wake": lambda r: _unaddressed("talk, in `wake`", r),
        "noise-wake": lambda r: _unaddressed("noise and music, in `wake`", r),
        "noise-open": lambda r: _unaddressed("noise and music, in `open`", r),
        "quiet": lambda r: _requests(f"{named}, in quiet", r),
        "talk": lambda r: _requests(f"{named}, with talk 15 dB below", r),
        "mention": _mentions,
        "wait": _wait,
        "echo": _echo,
        "barge-in": _barge_ins,
        "background-ambient": lambda r: _ambient_talk(r, model),
        "unnamed": lambda r: _requests(f"unnamed requests, in `ambient` on {model}", r),
    }
    return [make(records) for kind, make in makers.items() if (records := results.of(kind))]


def unfinished(results: Results) -> list[str]:
    return [part for part in results.of("run")[0]["plan"]["parts"] if not results.of("finished", part=part)]


def passed(results: Results) -> bool:
    return not unfinished(results)


def what_went_wrong(record: dict) -> str | None:
    match record:
        case {"miss": str(miss)}:
            return miss
        case {"replies": [_, *_] as replies}:
            return f"replied to {replies}"
        case {"still_hears": False}:
            return "deaf"
        case {"kind": "echo", "answered": False}:
            return "not answered"
        case {"kind": "echo"} if record["self_replies"] or record["cut_short"]:
            return (
                f"{record['self_replies']} self-replies, and said {record['replied']} of {record['reply']!r}"
            )
        case {"worked": False}:
            return "stopped, but what followed was wrong" if record["stopped"] else "did not stop"
    return None


def progress_line(record: dict) -> str:
    if record["kind"] == "wait":
        waits = "  ".join(f"{mode} {record[mode]['wait_ms']} ms" for mode in ("open", "wake"))
        return f"{'wait':10} {waits}  {record['open']['said']!r}"
    line = f"{record['kind']:10} {record.get('mode', '')} {record.get('said') or record['id']!r}"
    if not (wrong := what_went_wrong(record)):
        return f"{line}  ok"
    # The decisions on a long recording are too many for a line. They are in results.jsonl.
    decisions = [] if "seconds" in record else record["decisions"]
    heard = "; ".join(f"{each['type']} ({each['reason']}) {each['text']!r}" for each in decisions)
    return f"{line}  WRONG: {wrong}  {record.get('voice', '')}  {heard}"


def _counted(things: Counter) -> str:
    return ", ".join(f"{thing} {count}" for thing, count in things.most_common())


def _breakdown(results: Results) -> list[str]:
    lines = []
    for kind, title in (("quiet", "In quiet"), ("talk", "With talk"), ("unnamed", "Unnamed")):
        if not (records := results.of(kind)):
            continue
        groups = {form: results.of(kind, form=form) for form in sorted({each["form"] for each in records})}
        forms = "; ".join(f"{form} {_answered(group)} of {len(group)}" for form, group in groups.items())
        misses = Counter(record["miss"] for record in records if record["miss"])
        waits_ms = [record["decided_ms"] for record in records if not record["miss"]]
        wait = f" It began to speak after {median(waits_ms) / 1000:.1f} s (median)." if waits_ms else ""
        lines.append(f"- {title}: {forms}.{wait}" + (f" Missed as: {_counted(misses)}." if misses else ""))
    talk = results.of("background-ambient")
    if reasons := Counter(d["reason"] for each in talk for d in each["decisions"] if d["type"] == "ignored"):
        lines.append(f"- Talk in `ambient` was ignored as: {_counted(reasons)}.")
    return lines


def figures(results: Results) -> str:
    run = results.of("run")[0]
    plan, cells = run["plan"], [list(row) for row in rows(results)]
    notes = [
        f"Measured on {run['machine']}, {run['date']}, commit {run['commit']}, with the small profile.",
        "Sentences are model-written and spoken by Piper voices, over a real room's noise or real talk.",
        f"Up to {plan['rooms']} rooms played at once; one for the requests and the wait.",
        *(["These are the sentences that were tuned on."] if "tuning" in plan["sentences"] else []),
        *([f"Only {plan['limit']} of each kind were played."] if plan["limit"] else []),
        *(f"**The part `{part}` did not finish.**" for part in unfinished(results)),
    ]
    blocks = [table(["Played", "Measured"], cells), "\n".join(notes)]
    return "\n\n".join(filter(None, [*blocks, "\n".join(_breakdown(results))]))


def write(results: Results, *, to_docs: bool) -> str:
    text = figures(results)
    if to_docs:
        fill_in(README, "attention", text)
    misses = [progress_line(record) for record in results.records if what_went_wrong(record)]
    errors = [f"{record['part']} broke: {record['error']}" for record in results.of("failure")]
    whole = "\n\n".join(filter(None, ["\n".join(misses + errors), text]))
    (results.folder / "report.md").write_text(f"{whole}\n")
    return whole
