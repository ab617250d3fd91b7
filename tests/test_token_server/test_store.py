"""The store under a full disk, damage, kill -9 and erasure; and its backup."""

import asyncio
import math
import random
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from roomtone import link
from roomtone.errors import SetupError
from roomtone.events import Heard
from tests.support.front_door import FrontDoorProcess
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until
from token_server import archive
from token_server.server import serve
from token_server.store import database as database_module
from token_server.store import full_disk
from token_server.store.database import STORE_FILE, Database, StoreError
from token_server.store.journal import Journal
from token_server.store.migrations import MIGRATIONS
from token_server.store.rooms import Rooms


def heard(text: str) -> Heard:
    return Heard(text=text, speaker="Ada")


def contents(folder: Path) -> bytes:
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file())


@pytest.fixture
async def database(tmp_path):
    async with Database(tmp_path / STORE_FILE) as database:
        for room in ("home", "den"):
            await Rooms(database).save(room)
        yield database


@pytest.mark.parametrize("how", ["clear", "delete"])
async def test_erased_history_is_in_no_file(database, tmp_path, how):
    journal, chance = Journal(database), random.Random(1)
    await database.execute("PRAGMA synchronous=OFF")
    for _ in range(150):
        await journal.record("den", heard("whisper " * chance.choice([1, 30, 900])))
        await journal.record("home", heard("keepsake"))
    assert b"whisper" in contents(tmp_path)

    await (journal.clear("den") if how == "clear" else Rooms(database).delete("den"))

    assert b"whisper" not in contents(tmp_path)
    assert len(await journal.page("home", after=0, limit=1000)) == 150


async def test_events_wait_unacknowledged_for_space_and_keep_their_order(database):
    journal, acknowledged = Journal(database), []
    await database.execute("PRAGMA max_page_count=1")
    for text in ("a" * 9000, "b"):
        await journal.record("home", heard(text), lambda text=text: acknowledged.append(text[0]))
    assert acknowledged == []
    assert "is full" in database.problem
    assert len(await journal.history("home")) == 2

    await database.execute("PRAGMA max_page_count=100000")
    await journal.record("home", heard("c"))
    assert acknowledged == ["a", "b"]
    assert [event["text"][0] for event in await journal.page("home", after=0, limit=9)] == ["a", "b", "c"]
    assert database.problem is None


async def test_events_that_wait_together_share_a_transaction(database):
    journal, statements = Journal(database), []
    await database.run(lambda sql: sql.set_trace_callback(statements.append))

    async def write(room: str) -> None:
        for number in range(10):
            await journal.record(room, heard(str(number)))

    await asyncio.gather(*map(write, ["home"] * 15 + ["den"]))

    assert statements.count("COMMIT") <= 40
    stored = await journal.page("den", after=0, limit=99)
    assert [event["text"] for event in stored] == list("0123456789")


async def test_a_stalled_disk_does_not_stall_the_loop(database):
    released = threading.Event()
    stalled = asyncio.create_task(database.run(lambda _: released.wait(10)))
    await asyncio.sleep(0.01)
    released.set()
    assert await stalled


async def test_a_migration_runs_once_and_one_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / STORE_FILE
    async with Database(path) as database:
        await Rooms(database).save("den")
    step = "UPDATE rooms SET name = name || '!'"

    monkeypatch.setattr(database_module, "MIGRATIONS", (*MIGRATIONS, f"{step}; nonsense"))
    with pytest.raises(StoreError):
        await Database(path).__aenter__()
    monkeypatch.setattr(database_module, "MIGRATIONS", (*MIGRATIONS, step))
    for _ in range(2):
        async with Database(path) as database:
            assert [row["name"] for row in await database.execute("SELECT name FROM rooms")] == ["den!"]

    monkeypatch.undo()
    with pytest.raises(StoreError, match="newer roomtone"):
        await Database(path).__aenter__()


@pytest.fixture
def no_space(monkeypatch):
    """As a full disk answers at the start, until `monkeypatch.undo()`. test_full_disk.py has a real one."""

    def refuse(_):
        raise StoreError("disk_full", "It is full.")

    return lambda: monkeypatch.setattr(database_module, "_open_for_writing", refuse)


async def test_a_store_too_large_to_upgrade_in_memory_stops_the_start_unchanged(
    tmp_path, monkeypatch, no_space
):
    async with Database(path := tmp_path / STORE_FILE) as database:
        await Rooms(database).save("den")
    before = path.read_bytes()
    no_space()
    monkeypatch.setattr(database_module, "MIGRATIONS", (*MIGRATIONS, "CREATE TABLE more (name)"))
    monkeypatch.setattr(full_disk, "LARGEST_COPY_BYTES", len(before) - 1)
    with pytest.raises(StoreError, match=r"must first upgrade the store\. Free \d+ MB and start again"):
        await Database(path).__aenter__()
    assert path.read_bytes() == before


async def test_what_was_prepared_outlasts_the_return_of_space(tmp_path, monkeypatch, no_space):
    no_space()
    monkeypatch.setattr(database_module, "REOPEN_AFTER_S", 0)
    async with Database(tmp_path / STORE_FILE) as database:
        await database.prepare(lambda sql: sql.execute("CREATE TEMP TABLE scratch (name)"))
        with pytest.raises(StoreError, match="is full"):
            await Rooms(database).save("den")
        monkeypatch.undo()
        await until(lambda: database.problem is None, "the store to open for writing", 30)
        await Rooms(database).save("den")
        assert await database.execute("SELECT * FROM temp.scratch") == []


async def test_a_store_of_the_first_schema_keeps_its_history_and_gains_the_rest(tmp_path, monkeypatch):
    path, said = tmp_path / STORE_FILE, heard("keepsake")
    with monkeypatch.context() as patch:
        patch.setattr(database_module, "MIGRATIONS", MIGRATIONS[:1])
        async with Database(path) as database:
            await database.execute("INSERT INTO rooms VALUES ('den', '{}', 'on_call')")
            body = said.model_dump_json(exclude={"reason", "scores"})
            await database.execute("INSERT INTO events VALUES (7, 'den', ?, 'heard', NULL, ?)", said.id, body)

    async with Database(path) as database:
        journal = Journal(database)
        assert await journal.delete_before(said.at.timestamp() - 2, math.inf) == 0
        assert await journal.page("den", after=0, limit=9) == [{"offset": 7, **said.model_dump(mode="json")}]
        assert await journal.delete_before(said.at.timestamp() + 2, math.inf) == 1
        await journal.keep_in_memory()
        await journal.record("den", heard("next"))
        assert await journal.last_offset() == 8
        assert await database.execute("SELECT * FROM timers, list_items, memories") == []


DAMAGE = {
    "overwritten": lambda whole: b"not a database" * 99,
    "cut short": lambda whole: whole[: len(whole) // 2],
    "a page lost": lambda whole: whole[:8192] + b"\xff" * 4096 + whole[12288:],
}


@pytest.mark.parametrize(
    ("name", "damage"),
    [*((STORE_FILE, how) for how in DAMAGE), ("ca.pem", "cut short"), ("ca.pem", "overwritten")],
)
async def test_a_damaged_file_stops_the_start_with_a_remedy_and_is_left_alone(new_door, name, damage):
    await new_door.stop()
    path = new_door.settings.data_dir / name
    path.write_bytes(damaged := DAMAGE[damage](path.read_bytes()))

    with pytest.raises(SetupError, match=r"damaged.*roomtone restore"):
        await serve(new_door.settings)
    assert path.read_bytes() == damaged


async def test_every_file_is_private(door):
    modes = {path.name: path.stat().st_mode & 0o777 for path in door.settings.data_dir.iterdir()}
    assert {"ca.pem", "leaf.pem", "keys.json", STORE_FILE, f"{STORE_FILE}-wal"} <= set(modes)
    assert set(modes.values()) == {0o600}


async def test_a_second_server_is_told_what_is_in_its_way(door, tmp_path):
    with pytest.raises(SetupError, match="A running roomtone is using"):
        await serve(door.settings)
    with pytest.raises(SetupError, match=r"in use.*ROOMTONE_PORT"):
        await serve(door.settings.model_copy(update={"data_dir": tmp_path}))


async def test_a_backup_of_a_running_box_keeps_phones_paired_on_another(door, new_door, tmp_path_factory):
    backup, data_dir = tmp_path_factory.mktemp("backup"), new_door.settings.data_dir
    device, tls = await door.pair(), await door.trusting()
    assert [path.name for path in archive.copy_state(door.settings.data_dir, backup)] == list(
        archive.STATE_FILES
    )
    with pytest.raises(SetupError, match="Stop it first"):
        archive.restore_state(backup, data_dir)

    await new_door.stop()
    old_ca = (data_dir / "ca.pem").read_bytes()
    replaced = archive.restore_state(backup, data_dir)
    await new_door.start()

    assert (await new_door.api("GET", "/api/me", headers=device))["device"]["name"] == "Ada"
    assert await new_door.api("GET", f"{new_door.https_url}/api/rooms", ssl=tls)
    assert (replaced / "ca.pem").read_bytes() == old_ca


@pytest.mark.parametrize("name", archive.STATE_FILES)
async def test_a_damaged_backup_changes_nothing(door, tmp_path, name):
    archive.copy_state(door.settings.data_dir, tmp_path)
    (tmp_path / name).write_bytes(DAMAGE["cut short"]((tmp_path / name).read_bytes()))
    with pytest.raises(SetupError, match="damaged"):
        archive.restore_state(tmp_path, tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.slow
async def test_what_was_acknowledged_survives_kill_9(tmp_path):
    async with FrontDoorProcess(tmp_path) as door:
        device, acknowledged = await door.pair(), []
        async with agent_in(door, "home") as agent:
            for number in range(400):
                await agent.send(link.Record(event=heard(str(number))))
            for _ in range(100):
                acknowledged.append((await agent.receive()).event_id)
            await door.stop(signal.SIGKILL)
        await door.start()
        assert [event["id"] for event in await door.events("home", headers=device)][:100] == acknowledged


@pytest.mark.slow
async def test_a_disk_that_really_fills_loses_nothing_and_heals(tmp_path):
    small_disk = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=2m disk "$0" && exec "$@"',
        str(tmp_path / "data"),
    ]
    (tmp_path / "data").mkdir()
    try:
        subprocess.run([*small_disk, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs a mount namespace, for a small disk")
    door = FrontDoorProcess(tmp_path, LIVEKIT_API_KEY="key", LIVEKIT_API_SECRET="s" * 40)
    door.under = small_disk

    async with door, agent_in(door, "home") as agent:
        disk = Path(f"/proc/{door.process.pid}/root{tmp_path}/data")
        device = await door.pair()
        await agent.record(heard("before"))
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(3_000_000))

        assert await door.refusal("PATCH", "/api/rooms/den", {}) == (507, "disk_full")
        await agent.send(link.Record(event=(during := heard("during"))))
        assert "is full" in (await door.api("GET", "/api/me", headers=device))["notice"]
        assert await door.token("home", headers=device)
        assert [event["text"] for event in await door.events("home")] == ["before"]

        (disk / "filler").unlink()
        assert await agent.receive() == link.Stored(event_id=during.id)
        assert [event["text"] for event in await door.events("home")] == ["before", "during"]
        assert (await door.api("GET", "/api/me"))["notice"] is None
