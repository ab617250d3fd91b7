"""The choice of the model, and keeping it loaded. The real Ollama is in test_house/test_up.py."""

import asyncio
import hashlib

import pytest

from cli.llm import fetching, keeper, running_choice, tuning
from cli.llm.api import Ollama
from cli.llm.choosing import GEMMA, Chooser
from cli.llm.daemon import environment_for, needs_own_ollama, usual_url
from cli.llm.fetching import SMALL_MODEL
from cli.llm.keeper import Keeper
from roomtone import hub
from roomtone.errors import SettingsError, SetupError
from roomtone.model_record import record_choice
from roomtone.settings import Settings
from tests.support.fake_ollama import FakeOllama
from tests.support.waiting import until

OFFLINE = "pull model manifest: dial tcp: no such host"


@pytest.fixture
def ollama(monkeypatch):
    with FakeOllama() as fake:
        monkeypatch.setenv("OLLAMA_HOST", fake.url)
        yield fake


@pytest.fixture
def fetches(tmp_path, monkeypatch):
    """The repositories that the hub was asked for."""
    asked = []

    def fetch(_, repo, files):
        asked.append(repo)
        for name in files:
            (tmp_path / name).write_text(name)
        return tmp_path

    monkeypatch.setattr(hub, "fetch", fetch)
    return asked


@pytest.fixture
def choose(ollama, fetches, tmp_path):
    def choose(gigabytes=16, **settings):
        return Chooser(
            Settings(cache_dir=tmp_path, **settings), Ollama(ollama.url), gigabytes * 10**9
        ).choose()

    return choose


def test_gemma_is_pulled_once_with_its_size_shown(choose, ollama, caplog):
    caplog.set_level("INFO")
    first, second = choose(), choose()
    assert first == second and (first.url, first.model, first.notice) == (f"{ollama.url}/v1", GEMMA, None)
    assert len(ollama.asked("pull")) == 1 and ollama.loaded == [GEMMA]
    assert "0 % of 7.2 GB" in caplog.text


def test_progress_says_the_time_left():
    assert fetching.progress(1_200_000_000, 7_200_000_000, 10e6) == "16 % of 7.2 GB, about 10 min left"


def test_without_gemma_the_best_installed_chat_model_answers_with_a_notice(choose, ollama, fetches):
    ollama.pull_error = "412: The model requires a newer version of Ollama."
    ollama.install("llama3.2:1b", "1.2B")
    ollama.install("llama3.2:3b", "3.2B")
    ollama.install("qwen2.5-coder:7b", "7.6B")
    ollama.install("phi4:14b", "14.7B", gigabytes=9)
    ollama.install("bge:8b", "8B", can=["embedding"])
    ollama.install("mistral:7b-text", "7B")
    ollama.install("gemma4:cloud", "8B", remote_host="https://cloud.example")

    choice = choose()

    assert choice.model == "llama3.2:3b" and not fetches
    assert all(
        part in choice.notice for part in ("llama3.2:3b", "newer version", f"ROOMTONE_LLM_MODEL={GEMMA}")
    )
    assert {"model": "gemma4:cloud"} not in ollama.asked("show")


def test_a_model_that_cannot_be_loaded_gives_way_to_the_next(choose, ollama):
    for name, size in ((GEMMA, "5B"), ("big:8b", "8B"), ("little:1b", "1B")):
        ollama.install(name, size)
    ollama.load_errors = dict.fromkeys((GEMMA, "big:8b"), "model requires more system memory")
    choice = choose()
    assert choice.model == "little:1b" and "more system memory" in choice.notice


def test_a_box_with_little_memory_downloads_no_gemma_and_runs_nothing_too_large(choose, ollama):
    ollama.install("llama3.1:8b", "8B", gigabytes=4.9)
    choice = choose(gigabytes=4)
    assert choice.model == SMALL_MODEL and "4.0 GB" in choice.notice and not ollama.asked("pull")


def test_a_failed_pull_is_not_tried_again_until_asked_for(choose, ollama, fetches):
    ollama.pull_error = OFFLINE
    first = choose()
    ollama.pull_error = None
    assert choose() == first and first.model == SMALL_MODEL and OFFLINE in first.notice
    assert (len(ollama.asked("pull")), len(fetches)) == (1, 1)

    assert choose(llm_model=GEMMA).model == GEMMA
    assert (choose().model, choose().notice) == (GEMMA, None)


def test_a_newer_ollama_gets_another_try(choose, ollama):
    ollama.pull_error = "412: The model requires a newer version of Ollama."
    choose()
    ollama.pull_error, ollama.version = None, "0.25.0"
    assert choose().model == GEMMA


def test_a_first_start_with_no_network_fails_clearly_and_costs_nothing_later(choose, ollama, monkeypatch):
    def offline(*_):
        raise SetupError("Cannot download it.")

    ollama.pull_error = OFFLINE
    monkeypatch.setattr(hub, "fetch", offline)
    with pytest.raises(SetupError, match=r"no such host\.\n.*Cannot download it"):
        choose()
    ollama.pull_error = None
    assert choose().model == GEMMA


def test_the_small_profile_imports_at_q8_with_chatml_and_no_notice(choose, ollama):
    ollama.install(GEMMA)
    choice = choose(profile="small")
    [recipe] = ollama.asked("create")
    assert (choice.model, choice.notice, recipe["quantize"]) == (SMALL_MODEL, None, "q8_0")
    assert "<|im_end|>" in recipe["parameters"]["stop"]
    assert ollama.blobs[recipe["files"]["model.safetensors"]] == b"model.safetensors"


def test_a_named_model_needs_no_tag_and_a_misspelt_one_gets_a_notice(choose, ollama):
    ollama.install("mistral:latest")
    ollama.pull_error = "file does not exist"
    assert (choose(llm_model="mistral").model, ollama.asked("pull")) == ("mistral:latest", [])
    assert "mistrl cannot be used: file does not exist" in choose(llm_model="mistrl").notice


def test_the_users_folder_is_imported_once_and_again_when_it_changes(choose, ollama, tmp_path):
    weights = tmp_path / "My Model" / "Mine.Q4.gguf"
    weights.parent.mkdir()
    weights.write_bytes(b"one")
    first = choose(llm_model=str(weights.parent))
    assert choose(llm_model=str(weights)) == first and first.model.startswith("mine-q4:")
    [recipe] = ollama.asked("create")
    assert recipe["files"] == {weights.name: f"sha256:{hashlib.sha256(b'one').hexdigest()}"}
    assert "quantize" not in recipe
    weights.write_bytes(b"other")
    assert choose(llm_model=str(weights)) != first


def test_a_folder_without_a_model_is_a_wrong_setting(choose, tmp_path):
    with pytest.raises(SettingsError, match=r"ROOMTONE_LLM_MODEL.*no model is there"):
        choose(llm_model=str(tmp_path / "absent"))


def test_our_own_ollama_runs_the_model_with_our_options_for_ever(choose, ollama):
    assert choose(ollama_url=ollama.url).model == f"roomtone/{GEMMA}"
    assert ollama.asked("create")[0]["parameters"] == tuning.runner_options()
    assert ollama.asked("generate")[0]["keep_alive"] == -1


def test_an_ollama_that_runs_is_used_and_lets_the_model_go_after_us(choose, ollama):
    assert not needs_own_ollama(Settings())
    choose()
    assert not ollama.asked("create") and ollama.asked("generate")[0]["keep_alive"] > 0


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("", "127.0.0.1:11434"),
        ("0.0.0.0", "127.0.0.1:11434"),
        (":9", "127.0.0.1:9"),
        ("http://[::1]:9", "[::1]:9"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(typed, url):
    assert usual_url({"OLLAMA_HOST": typed}) == f"http://{url}"


@pytest.mark.parametrize(
    ("profile", "folder", "platform", "typed", "given"),
    [
        ("small", "cache", "linux", "", "0"),
        ("small", "cache", "linux", "1", "1"),
        ("small", "cache", "darwin", "", None),
        ("small", "usr", "linux", "", None),
        ("standard", "cache", "linux", "", None),
    ],
)
def test_flash_attention_is_off_only_for_the_small_model_on_a_cpu(
    tmp_path, monkeypatch, profile, folder, platform, typed, given
):
    settings = Settings(data_dir=tmp_path, cache_dir=tmp_path / "cache", profile=profile)
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setenv("OLLAMA_FLASH_ATTENTION", typed)
    assert environment_for(settings, tmp_path / folder / "ollama").get("OLLAMA_FLASH_ATTENTION") == given


async def test_a_pull_that_breaks_off_is_resumed_and_the_choice_recorded(ollama, tmp_path):
    settings = Settings(data_dir=tmp_path, cache_dir=tmp_path, llm_model="mistral:7b")
    with pytest.raises(SetupError, match="roomtone up"):
        await running_choice(settings)
    ollama.breaks_off_pulls = 1
    choice = Keeper(settings).choose()
    record_choice(settings, choice)
    assert choice.model == "mistral:7b" and await running_choice(settings) == choice


async def test_a_lost_model_is_warmed_again_but_pushes_out_nobodys_own(ollama, monkeypatch):
    monkeypatch.setattr(keeper, "CHECK_S", 0.001)
    ollama.install(GEMMA)
    ollama.loaded = ["theirs:70b"]
    warmed = asyncio.Queue()
    keeping = asyncio.create_task(Keeper(Settings()).keep_loaded(GEMMA, lambda: warmed.put(ollama.loaded)))
    try:
        await until(lambda: len(ollama.asked("ps")) > 2, "a few checks", 10, every_s=0.005)
        assert not ollama.asked("generate")
        ollama.loaded = []
        assert await asyncio.wait_for(warmed.get(), 10) == [GEMMA]
    finally:
        keeping.cancel()
        await asyncio.wait([keeping])
