import asyncio
import io
import json
import sqlite3
import tarfile
from contextlib import closing

import pytest

from roomtone.keys import KEYS_FILE, load_keys
from roomtone.settings import Settings
from roomtone_cli.main import run
from token_server.network.authority import load_authority
from token_server.private_files import sole_use
from token_server.store.database import STORE_FILE, Database


def make_box(folder):
    async def create_store():
        async with Database(folder / STORE_FILE):
            pass

    load_keys(Settings(data_dir=folder))
    load_authority(folder, "127.0.0.1")
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(create_store())
    return folder


def contents(folder):
    return {
        path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.stat().st_size
    }


@pytest.fixture
def roomtone(tmp_path, monkeypatch, capsys):
    def command(data_dir, *arguments):
        monkeypatch.setenv("ROOMTONE_DATA_DIR", str(data_dir))
        return run([str(each) for each in arguments]), "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return command


@pytest.fixture
def old(tmp_path):
    return make_box(tmp_path / "old")


def test_a_backup_is_private_and_has_what_a_running_store_has_only_in_its_log(roomtone, old, tmp_path):
    with closing(sqlite3.connect(old / STORE_FILE, isolation_level=None)) as running, sole_use(old):
        running.execute("CREATE TABLE note AS SELECT 'kept' AS text")
        status, printed = roomtone(old, "backup", "--json")
    (archive,) = tmp_path.glob("*roomtone-*")
    assert (status, json.loads(printed)["file"], archive.stat().st_mode & 0o777) == (0, str(archive), 0o600)

    assert roomtone(tmp_path / "new", "restore", archive)[0] == 0
    with closing(sqlite3.connect(tmp_path / "new" / STORE_FILE)) as restored:
        assert restored.execute("SELECT text FROM note").fetchall() == [("kept",)]
    assert {path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()} == {0o600}


def test_a_backup_overwrites_nothing_and_leaves_nothing_when_it_fails(roomtone, old, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert roomtone(old, "backup", "notes")[0] == 2
    assert "nothing to back up" in roomtone(tmp_path / "empty", "backup")[1]
    assert "Cannot write" in roomtone(old, "backup", "no/such/folder.tar.gz")[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes", "old"]
    assert (tmp_path / "notes").read_text() == "mine"


def test_restore_waits_for_the_box_to_stop_and_keeps_what_was_there(roomtone, old, tmp_path):
    new = make_box(tmp_path / "new")
    before = contents(new)
    roomtone(old, "backup", "saved")
    with sole_use(new):
        assert "Stop it first" in roomtone(new, "restore", "saved")[1]

    replaced = json.loads(roomtone(new, "restore", "saved", "--json")[1])["replaced"]

    assert contents(new / replaced) == before
    assert contents(new)[KEYS_FILE] == contents(old)[KEYS_FILE] != before[KEYS_FILE]


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


SPOILT = {
    "not an archive": (lambda files: b"hello", "damaged or is not"),
    "cut short": (lambda files: tar_of(files)[:-200], "damaged or is not"),
    "wrong checksum": (lambda files: tar_of(files)[:-8] + bytes(8), "damaged or is not"),
    "foreign": (lambda files: tar_of({"../holiday.jpg": b"sea"}), "holds '../holiday.jpg'"),
    "incomplete": (lambda files: tar_of({KEYS_FILE: files[KEYS_FILE]}), "has no"),
    "damaged store": (lambda files: tar_of(files | {STORE_FILE: b"x" * 5000}), "damaged"),
}


@pytest.mark.parametrize("kind", SPOILT)
def test_a_spoilt_archive_is_refused_and_changes_nothing(roomtone, old, tmp_path, kind):
    spoil, says = SPOILT[kind]
    before = contents(old)
    (tmp_path / "archive").write_bytes(spoil(before))

    status, printed = roomtone(old, "restore", "archive")

    assert (status, says in printed, contents(old)) == (1, True, before), printed


def test_a_backup_is_restored_from_standard_input(roomtone, old, tmp_path, monkeypatch):
    roomtone(old, "backup", "saved")
    whole = (tmp_path / "saved").read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(whole[:-4])))
    status, printed = roomtone(tmp_path / "new", "restore", "-")
    assert status == 1 and "The input is damaged" in printed

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(whole)))
    assert roomtone(tmp_path / "new", "restore", "-")[0] == 0
    assert contents(tmp_path / "new")[KEYS_FILE] == contents(old)[KEYS_FILE]
