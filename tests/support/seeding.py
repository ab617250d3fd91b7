"""Puts events into a running house's journal, for a past that would take hours to talk into being."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator

from roomtone.events import Event, Heard, Replied, new_id
from tests.support.house import House


def seed(house: House, room: str, events: Iterable[Event]) -> None:
    """The room must exist. An open page gets them only with the room's next real event, or a reload."""
    rows = [
        (room, one.id, one.type, one.turn_id, one.at.timestamp(), one.model_dump_json()) for one in events
    ]
    with contextlib.closing(sqlite3.connect(house.data_dir / "roomtone.db", timeout=10)) as store, store:
        store.executemany(
            "INSERT INTO events (room, id, type, turn_id, at_s, body) VALUES (?, ?, ?, ?, ?, ?)", rows
        )


def numbered_turns(count: int) -> Iterator[Event]:
    """ "Question 1" to "Question `count`", with answers of several lengths."""
    for number in range(1, count + 1):
        turn_id = new_id()
        answer = f"Answer {number}." + " Here is a little more about it." * (number % 4)
        yield Heard(turn_id=turn_id, text=f"Question {number}", speaker="Ada")
        yield Replied(turn_id=turn_id, text=answer, spoken=answer)
