"""A running box, asked through its API, and what it stores."""

import asyncio
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from tests.support.house import House
from token_server import limits
from token_server.store.database import STORE_FILE

_THINGS = [
    "milk",
    "bread",
    "apples",
    "rice",
    "soap",
    "candles",
    "batteries",
    "lemons",
    "coffee",
    "tape",
    "string",
    "paint",
    "nails",
    "glue",
    "seeds",
]
_KINDS = [
    "red",
    "small",
    "large",
    "fresh",
    "frozen",
    "spare",
    "cheap",
    "green",
    "organic",
    "plain",
    "dark",
    "soft",
    "long",
    "round",
]


class Box:
    def __init__(self, house: House, room: str = "home") -> None:
        self.house, self.room = house, room

    async def api(self, method: str, path: str, body: Any = None) -> Any:
        await asyncio.sleep(1 / limits.REQUESTS.per_s)
        return await self.house.api(method, path, body)

    async def ask(self, text: str) -> dict:
        await asyncio.sleep(1 / limits.REQUESTS.per_s)
        began = time.perf_counter()
        return await self.house.ask(self.room, text) | {"ms": 1000 * (time.perf_counter() - began)}

    def stored(self) -> dict[str, list]:
        """Read from the file, so that it can be looked at after every request."""
        with closing(sqlite3.connect(self.house.data_dir / STORE_FILE)) as sql:
            tables = {name: f"SELECT * FROM {name}" for name in ("timers", "list_items", "memories")}
            tables["rooms"] = "SELECT settings FROM rooms"
            return {name: sql.execute(query).fetchall() for name, query in tables.items()}

    async def empty(self) -> None:
        with closing(sqlite3.connect(self.house.data_dir / STORE_FILE)) as sql, sql:
            sql.executescript("DELETE FROM list_items; DELETE FROM memories; DELETE FROM changes")
        for timer in (await self.api("GET", "/api/timers"))["timers"]:
            await self.api("DELETE", f"/api/rooms/{timer['room']}/timers/{timer['id']}")
        await self.api("PATCH", f"/api/rooms/{self.room}", {"volume": 1, "rate": 1})

    async def furnish(self) -> None:
        """With one of each thing that a request could wrongly change or delete."""
        await self.empty()
        for kind in ("timer", "alarm", "reminder"):
            await self.api("POST", f"/api/rooms/{self.room}/timers", {"kind": kind, "seconds": 20_000})
        await self.api("POST", "/api/lists/shopping", {"text": "milk"})
        await self.api("POST", "/api/memories", {"text": "the spare key is in the shed"})

    def fill(self) -> None:
        """To its limits, less a place for what is added."""
        names = ["shopping", *(f"list-{number}" for number in range(1, limits.LISTS))]
        items = [
            (f"{name}-{n}", name, f"{_KINDS[n % len(_KINDS)]} {_THINGS[n % len(_THINGS)]}")
            for name in names
            for n in range(limits.ITEMS_PER_LIST - 2)
        ]
        now = datetime.now(UTC).isoformat()
        facts = [
            (f"m{n}", f"the {_KINDS[n % len(_KINDS)]} {_THINGS[n % len(_THINGS)]} is in box {n}", now)
            for n in range(limits.MEMORIES - 2)
        ]
        with closing(sqlite3.connect(self.house.data_dir / STORE_FILE)) as sql, sql:
            sql.executemany("INSERT INTO list_items (id, list, text, done) VALUES (?, ?, ?, 0)", items)
            sql.executemany("INSERT INTO memories VALUES (?, ?, 'Ada', ?)", facts)
