"""Which timings of Whisper are kept for later starts."""

import json
from types import SimpleNamespace

import pytest

from agent import prefetch
from agent.stt.whisper import choice
from roomtone import quiet
from roomtone.errors import SetupError
from roomtone.settings import Settings


@pytest.fixture
def box(tmp_path, monkeypatch):
    box = SimpleNamespace(is_busy=False, is_online=True, timed=[])
    box.settings = Settings(cache_dir=tmp_path, profile="standard")

    def folder(_, size):
        if size != "base" and not box.is_online:
            raise SetupError("Cannot download it.")
        return size

    def time_ms(size):
        box.timed.append(size)
        return {"tiny": 30, "base": 60, "small": 200}[size] * (10 if box.is_busy else 1)

    def start():
        monkeypatch.setattr(choice, "_chosen_by_this_process", {})
        size = choice.whisper_size(box.settings, None)
        box.timed.clear()
        assert choice.whisper_size(box.settings, None) == size and not box.timed
        return size

    (tmp_path / "whisper").mkdir()
    for name, stand_in in {
        "whisper_folder": folder,
        "_warm": str,
        "_time_ms": time_ms,
        "_has_gpu": bool,
    }.items():
        monkeypatch.setattr(choice, name, stand_in)
    monkeypatch.setattr(quiet, "wait_for_quiet", lambda *_: not box.is_busy)
    monkeypatch.setattr(quiet.Watch, "was_quiet", lambda _: not box.is_busy)
    box.start = start
    return box


def test_a_size_chosen_on_a_busy_box_lasts_one_start_and_one_chosen_in_quiet_stays(box):
    sizes = []
    for box.is_busy in (True, False, True):
        sizes.append(box.start())
    assert sizes == ["tiny", "small", "small"]


def test_a_failed_download_does_not_decide_for_good(box):
    box.is_online = False
    assert box.start() == "base"
    box.is_online = True
    assert box.start() == "small"


def test_a_choice_from_before_timings_were_watched_is_made_again(box):
    box.start()
    record = box.settings.cache_dir / "whisper" / "choice.json"
    record.write_text(json.dumps({"box": json.loads(record.read_text())["box"], "size": "tiny"}))
    assert box.start() == "small"


def test_a_record_that_cannot_be_written_stops_nothing(box):
    (box.settings.cache_dir / "whisper").rmdir()
    assert box.start() == "small"


def test_nothing_is_timed_while_the_other_models_are_fetched(box, monkeypatch):
    fetched = []
    monkeypatch.setattr(prefetch, "whisper_folder", lambda _, size: fetched.append(size))
    monkeypatch.setattr(prefetch, "fetch_default_voice", lambda _: None)
    monkeypatch.setattr(prefetch, "fetch_encoder", lambda _: None)
    prefetch.fetch_models(box.settings)
    assert (fetched, box.timed) == (["base"], [])
    prefetch.fetch_fitting_whisper(box.settings)
    assert fetched == ["base", "small"]
