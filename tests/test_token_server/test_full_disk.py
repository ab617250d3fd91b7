"""The token server, started on a real disk that is full."""

import asyncio
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from roomtone import link
from roomtone.events import Heard
from tests.support.front_door import FrontDoorProcess
from tests.support.small_disk import SmallDisk
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until
from token_server.store.database import STORE_FILE
from token_server.store.migrations import MIGRATIONS

pytestmark = pytest.mark.slow


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    with SmallDisk(tmp_path / "disk") as disk:
        yield disk


def door_on(disk, tmp_path, **settings):
    livekit = {"LIVEKIT_API_KEY": "key", "LIVEKIT_API_SECRET": "s" * 40}
    door = FrontDoorProcess(tmp_path, ROOMTONE_DATA_DIR=str(disk.folder / "data"), **livekit, **settings)
    door.under = disk.enter
    return door


async def notice(door):
    return (await door.api("GET", "/api/me"))["notice"]


async def recovered(door, disk):
    async def is_over():
        return await notice(door) is None

    disk.free()
    await until(is_over, "the notice to go", 30, every_s=0.1)


async def texts(door):
    return [event["text"] for event in await door.events("home")]


@pytest.mark.parametrize("how", ["stopped", "killed", "killed, and its index lost", "no inodes"])
async def test_it_starts_with_all_that_it_had_and_saves_again_when_it_can(disk, tmp_path, how):
    async with door_on(disk, tmp_path) as door:
        device = await door.pair()
        async with agent_in(door, "home") as agent:
            await agent.record(Heard(text="before", speaker="Ada"))
        await door.stop(signal.SIGKILL if how.startswith("killed") else signal.SIGTERM)
        if "index" in how:
            (disk.path / "data" / f"{STORE_FILE}-shm").unlink()
        disk.fill(inodes_too=how == "no inodes")
        await door.start()

        assert "is full" in await notice(door)
        assert await door.token("home", headers=device)
        assert await texts(door) == ["before"]
        async with agent_in(door, "home") as agent:
            await agent.send(link.Record(event=(during := Heard(text="during", speaker="Ada"))))
            await recovered(door, disk)
            assert await agent.receive() == link.Stored(event_id=during.id)
        await door.stop(signal.SIGKILL)
        await door.start()
        assert await texts(door) == ["before", "during"]


async def test_a_change_is_refused_and_a_backup_to_another_disk_works(disk, tmp_path):
    async with door_on(disk, tmp_path) as door:
        await door.pair()
        await door.stop()
        disk.fill()
        await door.start()
        assert await door.refusal("PATCH", "/api/rooms/den", {}) == (507, "disk_full")

        copy = (
            "import sys, pathlib, token_server.archive as a; a.copy_state(*map(pathlib.Path, sys.argv[1:]))"
        )
        command = [*disk.enter, sys.executable, "-c", copy, disk.folder / "data", disk.folder / "other"]
        await asyncio.to_thread(subprocess.run, command, check=True)
    (tmp_path / STORE_FILE).write_bytes((disk.path / "other" / STORE_FILE).read_bytes())
    with closing(sqlite3.connect(tmp_path / STORE_FILE)) as sql:
        assert sql.execute("SELECT name FROM devices").fetchall() == [("Ada",)]


async def test_a_certificate_that_is_due_is_served_from_memory_and_saved_later(disk, tmp_path):
    leaf = disk.path / "data" / "leaf.pem"
    async with door_on(disk, tmp_path) as door:
        tls = await door.trusting()
        await door.stop()
        leaf.unlink()
        disk.fill()
        await door.start()
        assert await door.api("GET", f"{door.https_url}/api/rooms", ssl=tls)
        assert not leaf.exists()
        disk.free()
        await until(leaf.exists, "the certificate to be saved", 30)


@pytest.mark.parametrize("left_bytes", [0, 40_960], ids=["no space", "space to begin"])
async def test_the_first_start_after_an_upgrade_serves_and_migrates_later(disk, tmp_path, left_bytes):
    store = disk.path / "data" / STORE_FILE
    with closing(sqlite3.connect(tmp_path / "old.db")) as sql:
        sql.executescript(f"PRAGMA journal_mode=WAL; {MIGRATIONS[0]}; PRAGMA user_version=1")
        said = Heard(text="before", speaker="Ada")
        sql.execute("INSERT INTO rooms VALUES ('home', '{}', 'on_call')")
        sql.execute(
            "INSERT INTO events VALUES (1, 'home', ?, 'heard', NULL, ?)", (said.id, said.model_dump_json())
        )
        sql.commit()
    async with door_on(disk, tmp_path) as door:
        await door.stop()
        store.write_bytes(old := (tmp_path / "old.db").read_bytes())
        disk.fill(leaving=left_bytes)
        await door.start()

        assert "is full" in await notice(door)
        assert await texts(door) == ["before"] and await door.token("home")
        assert await door.refusal("PATCH", "/api/rooms/den", {}) == (507, "disk_full")
        assert store.read_bytes() == old

        await recovered(door, disk)
        await door.api("PATCH", "/api/rooms/den", {})
        await door.stop()
        await door.start()
        assert await texts(door) == ["before"] and await door.room("den")


async def test_neither_a_dismissed_room_nor_a_new_one_in_the_settings_is_in_the_way(disk, tmp_path):
    async with door_on(disk, tmp_path) as door:
        await door.stop()
        with closing(sqlite3.connect(copy := tmp_path / "copy.db")) as sql:
            copy.write_bytes((store := disk.path / "data" / STORE_FILE).read_bytes())
            sql.executescript("UPDATE rooms SET posting = 'dismissed'")
        store.write_bytes(copy.read_bytes())
        door.variables["ROOMTONE_ROOMS"] = "home,attic"
        disk.fill()
        await door.start()
        assert await door.token("home")


async def test_with_no_retention_it_starts_and_no_word_reaches_the_disk_later(disk, tmp_path):
    async with door_on(disk, tmp_path) as door:
        async with agent_in(door, "home") as agent:
            await agent.record(Heard(text="before", speaker="Ada"))
        await door.stop()
        door.variables["ROOMTONE_RETENTION_DAYS"] = "0"
        disk.fill()
        await door.start()
        assert await texts(door) == []

        await recovered(door, disk)
        async with agent_in(door, "home") as agent:
            await agent.record(Heard(text="whisper", speaker="Ada"))
        assert await texts(door) == ["whisper"]
        assert not any(b"whisper" in file.read_bytes() for file in (disk.path / "data").iterdir())
