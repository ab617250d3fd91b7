"""The public requests in ../shared/requests, and the fifth of them that is only ever scored."""

import hashlib
import json
from pathlib import Path
from typing import Literal, NamedTuple

FOLDER = Path(__file__).parents[3] / "shared" / "requests"


class Labelled(NamedTuple):
    text: str
    label: str  # with its set in front: "home/alarm_set", "clinc/timer"
    slots: str  # the text with its slots marked, in the home set


def requests(part: Literal["tuning", "held_out"]) -> list[Labelled]:
    found = []
    for name in ("home", "clinc"):
        for line in (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            row = json.loads(line)
            if _is_held_out(row["text"]) == (part == "held_out"):
                found.append(Labelled(row["text"], f"{name}/{row['label']}", row.get("slots", "")))
    return found


def _is_held_out(text: str) -> bool:
    """By its words, so that a sentence which both sets have falls on one side."""
    return int.from_bytes(hashlib.sha256(text.lower().encode()).digest()[:4]) % 5 == 0
