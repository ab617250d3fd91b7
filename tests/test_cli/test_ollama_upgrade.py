"""Which Ollama roomtone installs and runs, by what conda-forge and the cache folder have."""

import asyncio
import contextlib

import pytest

from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.install import programs
from roomtone_cli.llm import daemon, tuning
from roomtone_cli.llm.versions import GEMMA_NEEDS, is_before
from tests.support.fake_ollama import OLD, PINNED
from tests.support.waiting import until


class Box:
    def __init__(self, settings):
        self.settings = settings
        self.offered, self.asked, self.started, self.running = set(), [], [], []
        self.line = asyncio.Event()  # An install hangs while it is not set.
        self.line.set()

    async def install_package(self, spec, draft, *_):
        self.asked.append(version := spec.split()[1].removeprefix("=="))
        await self.line.wait()
        if version not in self.offered:
            raise SetupError(f"Cannot install {spec} from conda-forge")
        (draft / "bin").mkdir()
        (draft / "bin" / "ollama").touch()

    async def keep_running(self, name, command, *_):
        assert not self.running  # Both would want the one port.
        self.started.append(command.argv[-2].split("/")[-3].removeprefix("ollama-"))
        self.running.append(command)
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.01)
            self.running.clear()

    async def has_cached(self, version):
        self.offered = {version}
        await programs.install_ollama(self.settings, version)
        self.offered, self.asked = set(), []

    @contextlib.asynccontextmanager
    async def up(self, **settings):
        task = asyncio.create_task(daemon.run_ollama(self.settings.model_copy(update=settings), "", bool))
        try:
            await until(lambda: self.running, "an Ollama to run")
            yield
        finally:
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task


@pytest.fixture
def box(tmp_path, monkeypatch):
    box = Box(Settings(cache_dir=tmp_path, profile="standard"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(programs, "install_package", box.install_package)
    monkeypatch.setattr(daemon, "keep_running", box.keep_running)
    monkeypatch.setattr(daemon, "UPGRADE_PAUSES_S", (0.01,))
    return box


async def test_a_fresh_box_runs_the_pinned_one_which_can_fetch_gemma_with_its_cache_bounded(box):
    box.offered = {OLD, PINNED}
    async with box.up():
        assert box.started == box.asked == [PINNED] and not is_before(PINNED, GEMMA_NEEDS)
        assert box.running[0].env["LLAMA_ARG_CACHE_RAM"] == str(tuning.PROMPT_CACHE_MIB)


async def test_a_mirror_without_it_gives_the_older_one_and_no_network_a_clear_error(box):
    with pytest.raises(SetupError, match=PINNED):
        await programs.ollama(box.settings)
    box.offered = {OLD}
    assert f"ollama-{OLD}" in str(await programs.ollama(box.settings))


async def test_an_earlier_install_gives_way_to_the_pinned_one(box):
    await box.has_cached(OLD)
    box.offered = {PINNED}
    for _ in range(2):
        async with box.up():
            pass
    assert (box.started, box.asked) == ([PINNED, PINNED], [PINNED])


@pytest.mark.parametrize("hangs", [False, True])
async def test_offline_the_earlier_install_serves_until_the_network_is_back(box, monkeypatch, hangs):
    await box.has_cached(OLD)
    monkeypatch.setattr(daemon, "UPGRADE_WAIT_S", 0.01 if hangs else 600)
    if hangs:
        box.line.clear()
    async with box.up():
        assert box.started == [OLD]
        box.offered = {PINNED}
        box.line.set()
        await until(lambda: box.started == [OLD, PINNED], "the pinned one to take over")


async def test_the_small_profile_needs_no_newer_one_and_tries_no_internet(box):
    await box.has_cached(OLD)
    async with box.up(profile="small"):
        assert (box.started, box.asked) == ([OLD], [])
