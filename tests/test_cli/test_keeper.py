"""Keeping the model loaded, measuring it, and changing from a fallback while the worker runs."""

import asyncio
import contextlib
from types import SimpleNamespace

import pytest

from agent.llm.client import LlmClient
from agent.llm.prompt import Message, Prompt
from roomtone import model_choice, quiet
from roomtone.model_choice import ModelChoice
from roomtone.model_record import running_choice
from roomtone.settings import Settings
from roomtone_cli.doctor.model import model_speed
from roomtone_cli.llm import fetching, manager
from roomtone_cli.llm.choosing import GEMMA
from roomtone_cli.llm.manager import ModelManager
from tests.support.fake_ollama import CURRENT, OFFLINE, OLD, FakeOllama
from tests.support.waiting import until

FALLBACK = "llama3.2:3b"


@pytest.fixture
def ollama(monkeypatch):
    for name in ("CHECK_S", "LOOK_FOR_BETTER_S", "IDLE_S"):
        monkeypatch.setattr(manager, name, 0.005)
    monkeypatch.setattr(manager, "FETCH_PAUSES_S", (0,))
    monkeypatch.setattr(manager.psutil, "virtual_memory", lambda: SimpleNamespace(total=16 * 10**9))
    monkeypatch.setattr(fetching, "RETRY_PAUSES_S", ())
    monkeypatch.setattr(model_choice, "_successors", {})
    monkeypatch.setattr(quiet, "wait_for_quiet", lambda *_: True)
    with FakeOllama() as fake:
        fake.install(FALLBACK)
        monkeypatch.setenv("OLLAMA_HOST", fake.url)
        yield fake


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path, cache_dir=tmp_path, profile="standard")


@contextlib.asynccontextmanager
async def keeping(one: ModelManager, choice: ModelChoice):
    """Gives the list of the models that were warmed."""
    warmed = []

    async def warm():
        warmed.append(choice.current.model)

    task = asyncio.create_task(one.keep(choice, warm))
    try:
        yield warmed
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


async def test_a_lost_model_is_warmed_again_but_pushes_out_nobodys_own(ollama, settings):
    ollama.loaded = ["theirs:70b"]
    async with keeping(ModelManager(settings), ModelChoice(ollama.url, FALLBACK)) as warmed:
        await until(lambda: len(ollama.asked("ps")) > 2, "a few checks")
        assert not ollama.asked("generate")
        ollama.loaded = []
        await until(lambda: warmed, "the model to be warmed")
    assert ollama.loaded == warmed == [FALLBACK]


@pytest.mark.parametrize("has_restarted", [False, True])
async def test_once_the_network_is_back_an_open_room_gets_gemma(ollama, settings, has_restarted):
    ollama.pull_error = OFFLINE
    if has_restarted:
        ModelManager(settings).choose()
    choice = (one := ModelManager(settings)).choose()
    async with keeping(one, choice) as warmed, contextlib.aclosing(LlmClient(choice)) as room:
        await until(lambda: len(ollama.asked("pull")) > 3, "further tries")
        assert room.model_name == FALLBACK and not warmed

        ollama.pull_error = None
        await until(lambda: warmed, "the change")
        assert [part async for part in room.reply(Prompt("", (Message("user", "Hi"),)))]

    assert ollama.asked("/v1/chat/completions")[-1]["model"] == GEMMA and ollama.loaded == warmed == [GEMMA]
    assert choice.current.full_notice is None and choice.current.speed
    assert await running_choice(settings) == choice.current


async def test_an_ollama_that_is_updated_brings_gemma_with_no_restart(ollama, settings):
    ollama.version = OLD
    choice = (one := ModelManager(settings)).choose()
    async with keeping(one, choice):
        await until(lambda: len(ollama.asked("ps")) > 5, "a few checks")
        assert not ollama.asked("pull")
        ollama.version = CURRENT
        await until(lambda: choice.current.model == GEMMA, "the change")
    assert choice.current.notice is None and ollama.loaded == [GEMMA]


def test_the_speed_is_measured_once_for_each_ollama_and_never_on_a_cached_prompt(ollama, settings):
    choice = (one := ModelManager(settings)).choose()
    assert one.known_speed(choice).speed is None
    one.measured(choice)
    measured = one.measured(choice)
    assert (measured.speed.reads_per_s, measured.speed.writes_per_s) == pytest.approx((200, 20))
    assert measured.full_notice is None and one.known_speed(choice) == measured
    assert len({asked["prompt"].split()[0] for asked in ollama.asked("generate")[-2:]}) == 2
    assert model_speed(settings, choice).status == "ok"
    ollama.version = CURRENT
    assert one.known_speed(choice).speed is None


@pytest.mark.parametrize(("reads", "writes"), [(300, 3), (12, 20)])
def test_a_model_too_slow_to_talk_with_is_named_and_measured_again_next_time(ollama, settings, reads, writes):
    ollama.reads_per_s, ollama.writes_per_s = reads, writes
    choice = (one := ModelManager(settings)).choose()
    notice, finding = one.measured(choice).full_notice, model_speed(settings, choice)
    assert f"too slow to talk with here: it reads {reads} tokens a second and writes {writes}.0" in notice
    assert "ROOMTONE_LLM_URL" in notice and one.known_speed(choice).speed is None
    assert (finding.status, f"{finding.detail} {finding.remedy}") == ("warning", notice)


async def test_slowness_on_a_busy_box_is_taken_back_once_the_box_is_idle(ollama, settings, monkeypatch):
    monkeypatch.setattr(quiet, "wait_for_quiet", lambda *_: False)
    monkeypatch.setattr(quiet.Watch, "was_quiet", lambda _: True)
    ollama.writes_per_s = 1
    choice = (one := ModelManager(settings)).measured(one.choose())
    ollama.writes_per_s = 20
    async with keeping(one, choice) as warmed:
        await until(lambda: warmed, "a second measurement")
    assert "too slow" in choice.full_notice and choice.current.full_notice is None
