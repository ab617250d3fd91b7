"""How Whisper is loaded and shared, with a stand-in for the model."""

import asyncio
import json
import threading

import numpy as np
import pytest

from agent.runtime import scheduler
from agent.stt.stream import HearingError, Transcription
from agent.stt.whisper import choice
from agent.stt.whisper import engine as whisper_engine
from agent.stt.whisper.encoder import Abandoned
from roomtone.settings import Settings
from tests.support.waiting import until


class SlowWhisper:
    def __init__(self):
        self.let_go, self.calls = threading.Event(), 0

    def read(self, samples, language, *, partial, abandoned, **_):
        self.calls += 1
        while not self.let_go.wait(0.002):
            if abandoned.is_set():
                raise Abandoned
        return Transcription("one pass" if partial else "every pass")


@pytest.fixture
def whisper():
    whisper = SlowWhisper()
    yield whisper
    whisper.let_go.set()


@pytest.fixture
def speech(whisper, monkeypatch):
    monkeypatch.setattr(whisper_engine, "load_whisper", lambda *_: (whisper, "slow"))
    queue = scheduler.InferenceQueue("whisper", 1, scheduler.Scheduler())
    monkeypatch.setattr(whisper_engine, "InferenceQueue", lambda *_: queue)
    engine = whisper_engine.WhisperEngine(Settings(), None)

    def speech():
        stt_stream = engine.stt_stream("en")
        stt_stream.add(np.zeros(16000, np.float32))
        return stt_stream

    return speech


async def test_a_interim_gives_way_to_a_request_and_background_talk_waits_its_turn(whisper, speech):
    interim = asyncio.create_task(speech().interim())
    await until(lambda: whisper.calls, "the glance to begin")
    talk = asyncio.create_task(speech().read(background=True))
    request = asyncio.create_task(speech().read())

    assert await interim is None
    assert await speech().interim() is None
    whisper.let_go.set()
    assert ((await request).text, (await talk).text) == ("every pass", "one pass")


async def test_a_request_beyond_the_queue_is_told_the_cause_and_the_remedy(whisper, speech, monkeypatch):
    monkeypatch.setattr(scheduler, "MOST_WAITING_PER_SLOT", 1)
    taken = [asyncio.create_task(speech().read()) for _ in range(3)]
    await asyncio.sleep(0)

    with pytest.raises(HearingError, match=r"Whisper slow is overloaded.*add a worker"):
        await speech().read()
    whisper.let_go.set()
    assert all(reading.text for reading in await asyncio.gather(*taken))


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu_and_to_its_size(tmp_path, monkeypatch, caplog):
    has_cublas = False

    class OnEither:
        def __init__(self, folder, threads=1, device="cpu", at_once=1):
            self.device = device

    def time_ms(whisper, readings=4):
        if whisper.device == "cuda" and not has_cublas:
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")
        return 20 if whisper.device == "cuda" else 120

    def load():
        whisper, size = choice.load_whisper(Settings(cache_dir=tmp_path, profile="standard"), None)
        remembered = json.loads((tmp_path / "whisper" / "choice.json").read_text())
        return whisper.device, remembered["box"]["device"], size

    (tmp_path / "whisper").mkdir()
    monkeypatch.setattr(choice.ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(choice, "whisper_folder", lambda _, size: tmp_path / size)
    monkeypatch.setattr(choice, "Whisper", OnEither)
    monkeypatch.setattr(choice, "_time_ms", time_ms)
    monkeypatch.setattr(choice.quiet, "wait_for_quiet", lambda *_: True)

    assert load() == ("cpu", "cpu", "base")
    assert caplog.text.count("Whisper runs on the CPU") == 1
    has_cublas = True
    assert load() == ("cuda", "cuda", "large-v3-turbo")
    has_cublas = False
    assert load() == ("cpu", "cpu", "base")
