"""The choice of the model. The real Ollama is in test_house/test_up.py."""

import hashlib

import pytest

from roomtone import advice, hub
from roomtone.errors import SettingsError, SetupError
from roomtone.model_choice import SMALL_MODEL
from roomtone.model_record import record_choice, running_choice
from roomtone.settings import Settings
from roomtone_cli.llm import fetching, tuning
from roomtone_cli.llm.api import Ollama
from roomtone_cli.llm.choosing import GEMMA, Chooser
from roomtone_cli.llm.daemon import environment_for, needs_own_ollama, usual_url
from roomtone_cli.llm.importing import local_files, local_name
from roomtone_cli.llm.manager import ModelManager
from tests.support.fake_ollama import CURRENT, NO_SUCH_MODEL, OFFLINE, OLD, PINNED, TOO_OLD, FakeOllama
from tests.support.tiny_checkpoint import write_checkpoint

on_every_ollama = pytest.mark.parametrize("ollama", [OLD, PINNED, CURRENT], indirect=True)


@pytest.fixture
def ollama(request, monkeypatch):
    monkeypatch.setattr(fetching, "RETRY_PAUSES_S", (0, 0))
    with FakeOllama(getattr(request, "param", PINNED)) as fake:
        monkeypatch.setenv("OLLAMA_HOST", fake.url)
        yield fake


@pytest.fixture
def fetches(tmp_path, monkeypatch):
    """The repositories that the hub was asked for."""
    asked = []

    def fetch(_, repo, files):
        asked.append(repo)
        write_checkpoint(tmp_path / "hub")
        return tmp_path / "hub"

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
    assert "0 % of 4.6 GB" in caplog.text


@pytest.mark.parametrize("ollama", ["0.30.9", PINNED, CURRENT], indirect=True)
@pytest.mark.parametrize("is_ours", [False, True])
def test_a_fresh_start_ends_on_gemma_with_tools_and_vision(choose, ollama, fetches, is_ours):
    choice = choose(ollama_url=ollama.url if is_ours else None)
    assert (choice.model.removeprefix("roomtone/"), choice.notice, fetches) == (GEMMA, None, [])
    assert ollama.loaded == [choice.model]
    assert {"tools", "vision"} <= set(Ollama(ollama.url).show(choice.model)["capabilities"])


@pytest.mark.parametrize("ollama", [OLD, "0.30.8", "0.9.6-rc0"], indirect=True)
@pytest.mark.parametrize(
    ("way", "remedy"),
    [
        ("theirs", "Update Ollama from https://ollama.com/download."),
        ("ours", "Install the current Ollama from https://ollama.com/download, and restart roomtone."),
        ("compose", f"the image ollama/ollama:{PINNED} or a later one, and run `docker compose pull ollama`"),
    ],
)
def test_an_old_ollama_is_named_with_the_remedy_for_how_it_runs(
    choose, ollama, monkeypatch, tmp_path, way, remedy
):
    if way == "compose":
        monkeypatch.setenv(advice.PROJECT, "roomtone")
        monkeypatch.setattr(advice, "PODMAN_MARK", tmp_path / "absent")
    choice = choose(ollama_url=None if way == "theirs" else ollama.url)
    assert choice.model.endswith(SMALL_MODEL) and not ollama.asked("pull")
    assert f"needs Ollama 0.30.9 or later, and this one is {ollama.version}." in choice.notice
    assert remedy in choice.notice and "ROOMTONE_LLM_MODEL" not in choice.notice


@pytest.mark.parametrize("ollama", [OLD], indirect=True)
def test_an_old_ollama_runs_the_gemma_that_it_fetched_but_not_a_newer_ones(choose, ollama):
    ollama.install(GEMMA)
    assert (choose().model, choose().notice) == (GEMMA, None)
    ollama.install(GEMMA, has_projector=True)
    assert choose().model == SMALL_MODEL and "Update Ollama" in choose().notice


@pytest.mark.parametrize("ollama", [OLD, "0.0.0"], indirect=True)
def test_the_registry_has_the_last_word_on_what_is_too_old(choose, ollama):
    notice = choose(llm_model="gemma4:e4b").notice
    assert "gemma4:e4b needs a newer Ollama" in notice and "Update Ollama" in notice
    assert len(ollama.asked("pull")) == 1


def test_progress_says_the_time_left():
    assert fetching.progress(1_200_000_000, 7_200_000_000, 10e6) == "16 % of 7.2 GB, about 10 min left"


def test_without_gemma_the_best_installed_chat_model_answers_with_a_notice(choose, ollama, fetches):
    ollama.pull_error = TOO_OLD
    ollama.install("llama3.2:1b", "1.2B")
    ollama.install("llama3.2:3b", "3.2B")
    ollama.install("qwen2.5-coder:7b", "7.6B")
    ollama.install("phi4:14b", "14.7B", gigabytes=9)
    ollama.install("bge:8b", "8B", can=["embedding"])
    ollama.install("mistral:7b-text", "7B")
    ollama.install("gemma4:cloud", "8B", remote_host="https://cloud.example")

    choice = choose()

    assert choice.model == "llama3.2:3b" and not fetches
    assert all(part in choice.notice for part in ("llama3.2:3b", "a newer Ollama", "Update Ollama"))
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


def test_a_download_that_keeps_dropping_goes_on_while_it_gains(choose, ollama):
    ollama.drops_pulls = 6
    assert (choose().model, len(ollama.asked("pull"))) == (GEMMA, 7)


def test_after_a_failed_download_the_next_start_does_not_wait_for_the_network(choose, ollama, fetches):
    ollama.pull_error = OFFLINE
    first = choose()
    assert first.model == SMALL_MODEL and "no such host" in first.notice and "keeps trying" in first.notice
    assert choose() == first
    assert (len(ollama.asked("pull")), len(fetches)) == (3, 1)


@pytest.mark.parametrize("ollama", [OLD], indirect=True)
def test_a_newer_ollama_gets_another_try(choose, ollama):
    choose()
    ollama.version = PINNED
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


@on_every_ollama
def test_the_small_profile_imports_a_gguf_with_chatml_and_no_notice(choose, ollama, tmp_path):
    ollama.install(GEMMA)
    choice = choose(profile="small")
    assert choose(profile="small") == choose(llm_model=SMALL_MODEL) == choice
    [recipe] = ollama.asked("create")
    assert (choice.model, choice.notice, list(recipe["files"])) == (SMALL_MODEL, None, ["model.gguf"])
    assert "<|im_end|>" in recipe["parameters"]["stop"] and ollama.models[SMALL_MODEL]["pre"] == "smollm"
    assert not list(tmp_path.rglob("*.gguf"))


@on_every_ollama
@pytest.mark.parametrize("settings", [{"profile": "small"}, {"gigabytes": 4}])
def test_a_small_model_with_the_wrong_tokenizer_is_replaced(choose, ollama, settings):
    ollama.install(SMALL_MODEL, "361.82M", 0.4, pre="default")
    choice = choose(ollama_url=ollama.url, **settings)
    assert ollama.models[choice.model]["pre"] == ollama.models[SMALL_MODEL]["pre"] == "smollm"


def test_on_a_full_disk_the_model_that_is_there_still_runs(choose, ollama):
    ollama.install(SMALL_MODEL, pre="default")
    ollama.create_error = "write /root/.ollama/models/blobs/sha256-1: no space left on device"
    assert choose(profile="small", ollama_url=ollama.url).model == SMALL_MODEL


@on_every_ollama
def test_the_users_safetensors_are_converted_here_and_an_earlier_guess_is_replaced(choose, ollama, tmp_path):
    write_checkpoint(folder := tmp_path / "mine")
    name = local_name(local_files(str(folder)))
    ollama.install(name, pre="default")
    for _ in range(2):
        choice = choose(llm_model=str(folder))
        assert (choice.model, choice.notice, ollama.models[name]["pre"]) == (name, None, "smollm")
    assert len(ollama.asked("create")) == 1


@on_every_ollama
def test_another_architecture_is_left_to_an_ollama_that_still_converts(choose, ollama, tmp_path):
    write_checkpoint(folder := tmp_path / "mine", model_type="phi3")
    choice = choose(llm_model=str(folder))
    if ollama.version == CURRENT:
        assert (
            choice.model == SMALL_MODEL and "phi3" in choice.notice and "convert_hf_to_gguf" in choice.notice
        )
    else:
        assert choice.model.startswith("mine:") and choose(llm_model=str(folder)) == choice
        assert [recipe["quantize"] for recipe in ollama.asked("create")] == ["q8_0"]


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_damaged_file_in_the_users_folder_gets_a_notice(choose, tmp_path, name):
    write_checkpoint(folder := tmp_path / "mine")
    (folder / name).write_bytes((folder / name).read_bytes()[:-50])
    assert "damaged or incomplete" in choose(llm_model=str(folder)).notice


def test_a_named_model_needs_no_tag_and_a_misspelt_one_gets_a_notice(choose, ollama):
    ollama.install("mistral:latest")
    ollama.pull_error = NO_SUCH_MODEL
    assert (choose(llm_model="mistral").model, ollama.asked("pull")) == ("mistral:latest", [])
    assert f"mistrl cannot be used: {NO_SUCH_MODEL}" in choose(llm_model="mistrl").notice
    assert len(ollama.asked("pull")) == 1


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
    choice = ModelManager(settings).choose()
    record_choice(settings, choice)
    assert choice.model == "mistral:7b" and await running_choice(settings) == choice
