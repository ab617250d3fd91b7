"""Events as lines for a person, and turns as rows for a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TextIO

Json = dict[str, Any]

_STAGES = ("words", "turn", "first_token", "first_clause", "first_audio")
_COLUMNS = ("at", "turn_id", "speaker", "source", "request", "reply", "kind", "interrupted", "latency_ms")
_LONGEST_DETAIL_CHARS = 200
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TAKEN_AS_TEXT = re.compile(rf"[\W\d_].*|true|false|{_MONTH}\W*\d[\W\d]*", re.IGNORECASE)


def event_line(event: Json) -> str:
    at = datetime.fromisoformat(event["at"]).astimezone()
    detail = one_line(_detail(event))
    return f"{event['offset']:>5}  {at:%Y-%m-%d %H:%M:%S}  {event['type']:11}  {detail}".rstrip()


def one_line(text: str) -> str:
    """Others typed this, so its control characters must not reach the terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _detail(event: Json) -> str:
    match event["type"]:
        case "heard":
            return f"{event['speaker']}: {event['text']}{_aside(event.get('reason'), *_scores(event))}"
        case "replied":
            wait = None if event["latency_ms"] is None else f"{event['latency_ms']} ms"
            return f"{event['text']}{_aside('interrupted' if event['interrupted'] else None, wait)}"
        case "ignored":
            words = f": {event['text']}" if event["text"] else ""
            return f"{event['reason']}{words}{_aside(event['speaker'], *_scores(event))}"
        case "fault":
            return f"{event['message']} {event['remedy']}"
        case "tool":
            about = event["result"] or event["question"] or _as_json(event["arguments"])
            return f"{event['name']} {event['status']} {_cut(about)}"
        case "timer":
            timer = event["timer"]
            due = f"due {datetime.fromisoformat(timer['due']).astimezone():%Y-%m-%d %H:%M:%S}"
            return f"{timer['kind']} {event['action']}{_aside(timer['label'], due)}"
        case "shown":
            sources = (source["url"] for source in event["sources"])
            holds = _aside(event["image"] and "a picture", _as_json(event["data"]), *sources)
            return f"{event['title']}{holds}"
        case "context":
            return str(event["text"])
        case "provider":
            return f"{event['backend']} {event['name']} {_cut(event['detail'])}"
    return ""


def _aside(*notes: str | None) -> str:
    given = [_cut(note) for note in notes if note]
    return f" ({', '.join(given)})" if given else ""


def _scores(event: Json) -> list[str]:
    return [f"{name} {score:.3g}" for name, score in event.get("scores", {}).items() if score is not None]


def _as_json(value: object) -> str:
    return "" if value in (None, {}) else json.dumps(value, ensure_ascii=False)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_DETAIL_CHARS else f"{text[:_LONGEST_DETAIL_CHARS]}…"


def write_turns(events: Iterable[Json], output: TextIO) -> None:
    """One row for each request, with the first answer to it, or else the notice that it got."""
    requests: dict[str, Json] = {}
    replies: dict[str, Json] = {}
    for event in events:
        turn_id = event["turn_id"]
        if event["type"] == "heard":
            requests[turn_id] = event
            replies.pop(turn_id, None)  # The person had not finished.
        elif event["type"] == "replied" and replies.get(turn_id, {}).get("kind") != "answer":
            replies[turn_id] = event
    # Quoted throughout: where the separator is a semicolon, one in the text would start a cell of its own.
    table = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow([*_COLUMNS, *(f"{stage}_ms" for stage in _STAGES)])
    for turn_id, request in requests.items():
        reply = replies.get(turn_id, {})
        table.writerow(
            [
                request["at"],
                *map(_as_text, (turn_id, request["speaker"])),
                request["source"],
                *map(_as_text, (request["text"], reply.get("text"))),
                *map(reply.get, ("kind", "interrupted", "latency_ms")),
                *map(reply.get("stages_ms", {}).get, _STAGES),
            ]
        )


def _as_text(text: str | None) -> str:
    """An apostrophe keeps a spreadsheet from running "=1+1", and from making a date of "1/2" or "May 3"."""
    line = one_line(text or "")
    return f"'{line}" if _NOT_TAKEN_AS_TEXT.fullmatch(line) else line
