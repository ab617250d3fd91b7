"""LiveKit's Deepgram plug-in, which roomtone does not ship, as two more rows of the table."""

import contextlib
import os
from unittest.mock import Mock

import numpy as np
import pytest
from livekit.agents.utils import http_context

from agent.services import speech
from agent.stt.engines import SttEngines, import_recognisers
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from agent.tts.voices import Voices, import_engines
from roomtone import backends
from roomtone.backends import Extra, Row
from roomtone.link import VoiceRequest
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from roomtone.settings_loader import load_settings
from roomtone_cli.doctor import services
from tests.support.azure_voice import HUM_S, is_hum
from tests.support.deepgram import KEY, Deepgram
from tests.support.speech_server import SpeechServer
from tests.support.waiting import until

# fmt: off
ROWS = (
    Row("hearing", "deepgram", "Deepgram", "livekit.plugins.deepgram:STT", "sound",
        needs=("DEEPGRAM_API_KEY",), extra=Extra("deepgram", "livekit.plugins.deepgram"),
        arguments={"model": "$model", "language": "$language", "base_url": "$DEEPGRAM_LISTEN_URL"}),
    Row("voice", "deepgram", "Deepgram", "livekit.plugins.deepgram:TTS", "words",
        needs=("DEEPGRAM_API_KEY",), extra=Extra("deepgram", "livekit.plugins.deepgram"),
        arguments={"model": "$voice", "speed": "$rate", "sample_rate": 16000,
                   "base_url": "$DEEPGRAM_SPEAK_URL"}),
)
# fmt: on
ONE_SECOND = np.full(16000, 0.1, np.float32)


@pytest.fixture
async def deepgram(monkeypatch):
    async with Deepgram() as server:
        monkeypatch.setattr(backends, "ROWS", (*backends.ROWS, *ROWS))
        monkeypatch.setenv("DEEPGRAM_API_KEY", KEY)
        monkeypatch.setenv("DEEPGRAM_LISTEN_URL", f"{server.url}/listen")
        monkeypatch.setenv("DEEPGRAM_SPEAK_URL", f"{server.url}/speak")
        yield server


def settings_with(**more):
    given = {"ROOMTONE_STT": "deepgram:nova-2", "ROOMTONE_TTS": "deepgram:@aura-luna-en"}
    settings = Settings.model_validate(given | more)
    import_recognisers(settings)
    import_engines(settings)
    return settings


def dictating(stt_engines, **room):
    return contextlib.closing(stt_engines.stt_stream(RoomSettings(**room), local_only=False))


async def speak(voices, text, **room):
    sound = voices.speak(Clause(text, text, False), RoomSettings(**room))
    return np.frombuffer(b"".join([pcm async for pcm in sound]), np.int16)


@pytest.mark.parametrize("hangs_up", [True, False], ids=["its stream ends", "it stays open"])
async def test_words_come_while_speaking_and_join_across_a_pause(deepgram, hangs_up):
    deepgram.phrases, deepgram.hangs_up = ["Allume la", "lampe."], hangs_up
    with dictating(SttEngines(settings_with()), language="fr") as stt_stream:

        async def so_far():
            return (reading := await stt_stream.interim()) and reading.text

        stt_stream.add(ONE_SECOND)
        assert await until(so_far, "an interim result") == "Allume"
        assert (await stt_stream.read()).text == "Allume la"
        stt_stream.add(ONE_SECOND)
        assert (await stt_stream.read()).text == "Allume la lampe."
    assert [(call["model"], call["language"]) for call in deepgram.listens] == [("nova-2", "fr")] * 2
    await until(lambda: not deepgram.open_sockets, "the sockets to close")


async def test_it_speaks_in_the_rooms_voice_and_at_its_rate(deepgram):
    voices = Voices(settings_with())
    samples = await speak(voices, "Tea is ready.")
    assert is_hum(samples, SAMPLE_RATE) and len(samples) / SAMPLE_RATE == pytest.approx(HUM_S, abs=0.04)
    await speak(voices, "Come down.", voice="deepgram:aura-orion-en", rate=1.25)

    assert deepgram.said == ["Tea is ready.", "Come down."]
    asked = [(call["model"], float(call["speed"])) for call in deepgram.speaks]
    assert asked == [("aura-luna-en", 1), ("aura-orion-en", 1.25)]
    listed = await voices.answer(VoiceRequest(request_id="1", action="list"))
    assert [voice.id for voice in listed.voices if voice.default] == ["deepgram:aura-luna-en"]
    assert not voices.is_local(RoomSettings())


async def test_a_room_keeps_one_connection_until_it_is_left(deepgram, monkeypatch):
    job, voices = Mock(), Voices(settings_with())
    monkeypatch.setattr(speech, "get_job_context", lambda required: job)
    async with http_context.open():
        await speak(voices, "One.")
        await speak(voices, "Two.")
        assert (deepgram.said, len(deepgram.speaks), deepgram.open_sockets) == (["One.", "Two."], 1, 1)
        await job.add_shutdown_callback.call_args.args[0]()
        await until(lambda: not deepgram.open_sockets, "the socket to close")


async def test_a_wrong_key_is_named_and_the_next_engine_takes_over(deepgram, monkeypatch):
    monkeypatch.setenv("DEEPGRAM_API_KEY", "a-wrong-key")
    named = "Deepgram refused the key. Check DEEPGRAM_API_KEY."
    async with SpeechServer() as server:
        both = "deepgram,openai"
        settings = settings_with(ROOMTONE_STT=both, ROOMTONE_TTS=both, **server.settings)
        stt_engines, voices, problems = SttEngines(settings), Voices(settings), []
        with dictating(stt_engines) as stt_stream:
            stt_stream.add(ONE_SECOND)
            assert (await stt_stream.read()).text == server.phrase
        assert (await speak(voices, "Hi")).any() and server.asked
        await services.check(settings, problems)
    assert (stt_engines.warnings, voices.warnings, problems) == ([named], [named], [named, named])


def test_its_key_may_stand_in_the_settings_file(deepgram, monkeypatch, tmp_path):
    monkeypatch.delenv("DEEPGRAM_API_KEY")
    assert "needs DEEPGRAM_API_KEY" in backends.why_not(ROWS[0], Settings())
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(f"DEEPGRAM_API_KEY={KEY}\n")
    assert not backends.why_not(ROWS[0], load_settings()) and os.environ["DEEPGRAM_API_KEY"] == KEY
