import threading
from pathlib import Path

import pytest

from agent.lang.voice_samples import sample_sentence
from agent.tts.piper_catalogue import CATALOGUE, DEFAULT_VOICE
from agent.tts.piper_library import PiperLibrary
from roomtone import hub
from roomtone.errors import SetupError
from roomtone.settings import Settings
from tests.support.waiting import until

GERMAN = "de_DE-thorsten-medium"


class SlowHub:
    """Stops half-way through each download until it is told to finish."""

    def __init__(self):
        self.finish, self.calls, self.problem = threading.Event(), 0, None

    def fetch(self, settings, repo, files, on_progress):
        self.calls += 1
        on_progress(0.5)
        self.finish.wait(5)
        if self.problem:
            raise SetupError(self.problem)
        for name in files:
            path = hub.folder_for(settings, repo) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


@pytest.fixture
def slow_hub(monkeypatch):
    slow_hub = SlowHub()
    monkeypatch.setattr(hub, "fetch", slow_hub.fetch)
    return slow_hub


@pytest.fixture
def library(tmp_path, slow_hub):
    return PiperLibrary(Settings(cache_dir=tmp_path), None)


def german(library):
    return next(voice for voice in library.voices() if voice.id == GERMAN)


async def test_a_rooms_language_gets_its_voice_once_that_has_downloaded(library, slow_hub):
    assert library.choose(None, "de") == DEFAULT_VOICE
    await until(lambda: german(library).progress == 0.5, "progress")
    assert library.choose(None, "de") == DEFAULT_VOICE

    slow_hub.finish.set()
    await until(lambda: german(library).progress is None, "the download to end")

    assert (library.choose(None, "de"), german(library).installed, slow_hub.calls) == (GERMAN, True, 1)


async def test_a_failed_download_says_why_and_is_tried_again_only_when_asked(library, slow_hub):
    slow_hub.problem = "No internet."
    slow_hub.finish.set()
    library.choose(GERMAN, "de")
    await until(lambda: german(library).progress is None, "the download to end")
    library.choose(GERMAN, "de")
    assert (german(library).problem, slow_hub.calls) == ("No internet.", 1)

    slow_hub.problem = None
    library.download(GERMAN)
    await until(lambda: german(library).installed, "the voice")
    assert german(library).problem is None


def test_only_settings_may_name_a_file(tmp_path):
    for name in ("mine.onnx", "mine.onnx.json"):
        (tmp_path / name).touch()
    library = PiperLibrary(Settings(cache_dir=tmp_path), str(tmp_path))

    assert library.model_path(library.choose(None, "en")) == tmp_path / "mine.onnx"
    assert not library.knows(str(tmp_path / "mine.onnx"))


def test_every_voice_on_offer_has_its_licence_written_down_and_a_sentence_to_preview():
    licences = (Path(__file__).parents[3] / "docs/licences.md").read_text()
    assert [name for name in CATALOGUE if name not in licences] == []
    assert [name for name in CATALOGUE if sample_sentence(name[:2]) == sample_sentence("xx")] == []
