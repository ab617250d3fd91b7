"""Makes a store that holds a month of events."""

import sqlite3
import time
from pathlib import Path

from roomtone.events import Heard, Ignored, Replied
from token_server.store.database import Database
from token_server.store.retention import DAY_S
from token_server.store.rooms import Rooms

# These two hold only the store's oldest talk. After that `quiet` has nothing, and `tv` only ignored sound.
QUIET, TV = "quiet", "tv"
BUSY = "busy"  # half of all events
_OLD_TALK = 1600
_OTHER_ROOMS = 13
_ID, _ANSWER = "0" * 16, "About seven minutes for a soft yolk, and ten for a hard one."
_STAGES_MS = {"words": 210, "turn": 260, "first_token": 380, "first_clause": 520, "first_audio": 640}
_SAMPLES = (
    Heard(id=_ID, turn_id=_ID, text="How long do I boil an egg?", speaker="Ada", reason="named"),
    Replied(id=_ID, turn_id=_ID, text=_ANSWER, spoken=_ANSWER, latency_ms=640, stages_ms=_STAGES_MS),
    Ignored(id=_ID, reason="not_addressed", speaker="Ada", scores={"name": 0.31, "clarity_db": 12.5}),
)

_FILL = f"""
INSERT INTO events (room, id, type, at_s, body)
WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :count),
placed(n, room, type) AS (
    SELECT n,
        CASE WHEN n % 2 = 0 THEN '{BUSY}' WHEN n % 4 = 1 THEN '{TV}' WHEN n < {_OLD_TALK} THEN '{QUIET}'
            ELSE 'room-' || (n % {_OTHER_ROOMS}) END,
        CASE WHEN n % 4 = 1 AND n >= {_OLD_TALK} THEN 'ignored'
            WHEN n / 4 % 2 = 0 THEN 'heard' ELSE 'replied' END
    FROM numbers
)
SELECT room, lower(hex(randomblob(8))), type, :first_s + n * :every_s,
    CASE type WHEN 'heard' THEN :heard WHEN 'replied' THEN :replied ELSE :ignored END
FROM placed
"""


async def make_store(path: Path, events: int) -> None:
    span_s = 29 * DAY_S
    values = {"count": events, "first_s": time.time() - span_s, "every_s": span_s / events}
    values |= {sample.type: sample.model_dump_json() for sample in _SAMPLES}

    def fill(sql: sqlite3.Connection) -> None:
        for pragma in ("journal_mode=OFF", "foreign_keys=OFF", "cache_size=-200000"):
            sql.execute(f"PRAGMA {pragma}").fetchall()
        sql.execute(_FILL, values)

    path.parent.mkdir(parents=True)
    async with Database(path) as database:
        for room in (BUSY, QUIET, TV, *(f"room-{number}" for number in range(_OTHER_ROOMS))):
            await Rooms(database).save(room)
        await database.run(fill)
