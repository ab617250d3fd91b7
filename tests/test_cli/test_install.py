import asyncio
import os

import pytest

from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.install import programs
from roomtone_cli.install.staging import Cost, install_once, is_being_installed

SMALL = Cost("a moment", peak_mb=1, kept_mb=1)


def visible(folder) -> list[str]:
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".lock")


async def write_program(draft, scratch):
    (draft / "program").write_text("whole")
    (scratch / "litter").touch()


async def test_an_interrupted_install_leaves_nothing(tmp_path):
    begun = asyncio.Event()

    async def hang(draft, scratch):
        await write_program(draft, scratch)
        begun.set()
        await asyncio.Event().wait()

    install = asyncio.create_task(install_once("it", tmp_path / "it", SMALL, hang))
    await begun.wait()
    assert not (tmp_path / "it").exists() and is_being_installed(tmp_path / "it")
    install.cancel()
    await asyncio.wait([install])
    assert visible(tmp_path) == [] and not is_being_installed(tmp_path / "it")


async def test_what_a_killed_install_left_is_cleared_and_the_cost_is_said(tmp_path, caplog):
    caplog.set_level("INFO")
    (tmp_path / ".it.partial/draft").mkdir(parents=True)
    (tmp_path / ".it.partial/draft/half").touch()
    await install_once("it", tmp_path / "it", SMALL, write_program)
    assert (visible(tmp_path), visible(tmp_path / "it")) == (["it"], ["program"])
    assert "a moment, with 1 MB" in caplog.text


async def test_two_at_once_install_once(tmp_path):
    drafts = []

    async def fill(draft, scratch):
        drafts.append(draft)
        await asyncio.sleep(0)

    await asyncio.gather(*(install_once("it", tmp_path / "it", SMALL, fill) for _ in range(2)))
    assert len(drafts) == 1


async def test_too_little_disk_is_said_before_anything_is_fetched(tmp_path):
    with pytest.raises(SetupError, match=r"are free.*ROOMTONE_CACHE_DIR"):
        await install_once("it", tmp_path / "it", Cost("long", 10**12, 1), write_program)


def put_on_path(monkeypatch, folder, name: str, script: str):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    return folder / name


async def test_a_program_on_path_is_used_as_it_is(tmp_path, monkeypatch):
    settings = Settings(cache_dir=tmp_path / "cache")
    for name, find in (("livekit-server", programs.livekit_server), ("ollama", programs.ollama)):
        own = put_on_path(monkeypatch, tmp_path, name, "")
        assert await find(settings) == own
    assert not os.path.exists(settings.cache_dir)


async def test_a_mac_stops_at_once_with_the_command_that_brings_livekit(tmp_path, monkeypatch):
    settings = Settings(cache_dir=tmp_path / "cache")
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="`brew install livekit`"):
        await programs.livekit_server(settings)
    assert not settings.cache_dir.exists()
    own = put_on_path(monkeypatch, tmp_path, "livekit-server", "")
    assert await programs.livekit_server(settings) == own


@pytest.mark.slow
async def test_a_failed_build_gives_gos_words_and_the_next_asks_for_the_pinned_version(tmp_path, monkeypatch):
    settings = Settings(cache_dir=tmp_path / "cache")
    version = '[ "$1" = version ] && echo go version go1.26.1 && exit'
    put_on_path(monkeypatch, tmp_path, "go", f"{version}\necho no such host >&2; exit 1")
    with pytest.raises(SetupError, match=r"no such host\n.*the connection.*on PATH"):
        await programs.livekit_server(settings)
    put_on_path(monkeypatch, tmp_path, "go", f"{version}\necho undefined: cpu.Get >&2; exit 1")
    with pytest.raises(SetupError, match=r"cpu.Get\nMend what Go reports"):
        await programs.livekit_server(settings)

    put_on_path(monkeypatch, tmp_path, "go", f'{version}\necho "$@" > "$GOBIN/server"')
    assert (await programs.livekit_server(settings)).read_text().endswith("/cmd/server@v1.13.5\n")
