"""A longer journal makes no more work, counted in the steps of SQLite's own machine."""

import math

import pytest

from roomtone.events import Fault, Heard, Ignored
from token_server.store.database import STORE_FILE, Database
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

NOISE = Ignored(reason="not_addressed")
USES = {
    "the newest page": lambda journal: journal.page("den", after=0, limit=5, newest=True),
    "the oldest page": lambda journal: journal.page("den", after=0, limit=5),
    "an earlier page": lambda journal: journal.page("den", after=0, before=15, limit=5, newest=True),
    "a quiet room": lambda journal: journal.page("home", after=0, limit=5, newest=True),
    "a rare type": lambda journal: journal.page("den", after=0, limit=5, types={"fault", "timer"}),
    "an agent's history": lambda journal: journal.history("den"),
    "the last offset": lambda journal: journal.last_offset(),
    "a new event": lambda journal: journal.record("den", Ignored(reason="own_echo")),
    "the retention sweep": lambda journal: journal.delete_before(0, math.inf),
}


@pytest.fixture(params=["on the disk", "in memory"])
async def store(request, tmp_path):
    async with Database(tmp_path / STORE_FILE) as database:
        journal = Journal(database)
        if request.param == "in memory":
            await journal.keep_in_memory()
        for room in ("home", "den"):
            await Rooms(database).save(room)
            await journal.record(room, Heard(text="Hello", speaker="Ada"))
            await journal.record(room, Fault(code="llm_down", message="Down.", remedy="Start it."))
        yield database, journal


async def overhear(database: Database, count: int) -> None:
    await database.execute(
        "INSERT INTO events (room, id, type, at_s, body) "
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
        "SELECT 'den', hex(randomblob(8)), 'ignored', 1, ? FROM n",
        count,
        NOISE.model_dump_json(),
    )


async def steps_of_each_use(database: Database, journal: Journal) -> dict[str, int]:
    steps, counts = [], {}
    await database.run(lambda sql: sql.set_progress_handler(lambda: steps.append(1), 1))
    for name, use in USES.items():
        steps.clear()
        await use(journal)
        counts[name] = len(steps)
    await database.run(lambda sql: sql.set_progress_handler(None, 1))
    return counts


async def test_no_use_of_the_journal_reads_through_it(store):
    database, journal = store
    await overhear(database, 20)
    short = await steps_of_each_use(database, journal)
    await overhear(database, 5000)
    long = await steps_of_each_use(database, journal)

    assert all(short.values())
    assert {name: steps for name, steps in long.items() if steps > 2 * short[name]} == {}


async def test_a_page_of_several_types_is_in_the_order_of_writing(store):
    database, journal = store
    await overhear(database, 2)
    await journal.record("den", Heard(text="Again", speaker="Ada"))

    async def types(**query) -> list[str]:
        return [event["type"] for event in await journal.page("den", after=0, **query)]

    assert await types(limit=9) == ["heard", "fault", "ignored", "ignored", "heard"]
    assert await types(limit=2, newest=True, types={"heard", "fault"}) == ["fault", "heard"]
    assert await types(limit=9, types=set()) == []
