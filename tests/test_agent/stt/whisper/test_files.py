import shutil

import pytest

from agent.lang.words import words_of
from agent.stt.whisper.choice import load_whisper
from agent.stt.whisper.files import whisper_folder
from roomtone import hub
from roomtone.errors import SetupError
from roomtone.settings import Settings
from tests.support.recordings import small_settings, synthesise

pytestmark = pytest.mark.slow


@pytest.fixture
def earlier(tmp_path):
    """A cache as the releases without encoder.onnx left it."""
    made = whisper_folder(small_settings(), "base")
    folder = tmp_path / "whisper" / made.name
    folder.mkdir(parents=True)
    for name in ("model.bin", "config.json", "vocabulary.json"):
        (folder / name).symlink_to(made / name)
    (folder / "step.onnx").touch()
    return Settings(cache_dir=tmp_path, profile="small")


def test_an_earlier_releases_folder_is_converted_again(earlier, monkeypatch):
    monkeypatch.setattr(
        hub, "fetch", lambda _, repo, files, fetch=hub.fetch: fetch(small_settings(), repo, files)
    )

    whisper, _ = load_whisper(earlier, None)

    assert whisper.model.is_silence_cheap
    assert not (whisper.folder / "step.onnx").exists()
    assert "window" in words_of(whisper.read(synthesise("Is the kitchen window open?").samples).text)


def test_it_is_still_read_from_if_the_weights_cannot_be_had(earlier, monkeypatch, caplog):
    def offline(*_):
        raise SetupError("No network.")

    monkeypatch.setattr(hub, "fetch", offline)

    whisper, _ = load_whisper(earlier, None)

    assert "No network." in caplog.text
    assert "window" in words_of(whisper.read(synthesise("Is the kitchen window open?").samples).text)
    shutil.rmtree(whisper.folder)
    with pytest.raises(SetupError, match="No network"):
        load_whisper(earlier, None)


def test_a_damaged_graph_is_named_with_its_remedy(earlier):
    (earlier.cache_dir / "whisper" / "openai--whisper-base" / "encoder.onnx").write_bytes(b"cut short")
    with pytest.raises(SetupError, match=r"is damaged.*delete it"):
        load_whisper(earlier, None)
