"""The stand-in in OpenAI's place, as it answers once the old models are gone; and as a server on the LAN."""

import numpy as np
import pytest

from agent.hearing.dictation import HearingError
from agent.hearing.openai_engine import OpenAIEngine
from agent.speaking import Voices
from roomtone import openai_models
from roomtone.settings import Settings
from tests.support.speech_server import KEY, OPENAIS_MODELS, SpeechServer, Upload

ONE_SECOND = np.full(16000, 0.1, np.float32)
SETTINGS = Settings.model_validate({"OPENAI_API_KEY": KEY, "ROOMTONE_TTS": "openai"})


@pytest.fixture
async def openai(monkeypatch):
    async with SpeechServer() as server:
        server.models = OPENAIS_MODELS
        monkeypatch.setattr(openai_models, "OPENAI_URL", server.url)
        yield server


async def test_the_successor_hears_and_is_told_the_language_in_its_own_way(openai):
    assert await OpenAIEngine(SETTINGS, None).transcribe(ONE_SECOND, "fr") == openai.phrase
    assert openai.uploads == [Upload("gpt-transcribe", "fr", 1.0)]


async def test_a_model_that_is_gone_is_refused_with_its_successors_name(openai):
    with pytest.raises(HearingError, match=r"404.*Name gpt-transcribe"):
        await OpenAIEngine(SETTINGS, "whisper-1").transcribe(ONE_SECOND, "en")


async def test_the_end_of_the_voices_is_told_at_the_start_and_when_they_fail(openai, caplog):
    voices = Voices(SETTINGS)
    assert "no successor" in caplog.text and "no successor" in voices.warnings[0]
    assert not openai.asked
    await voices.check()
    assert "404" in voices.warnings[1] and "no successor" in voices.warnings[1]


async def test_a_server_on_the_lan_is_asked_by_the_old_names():
    async with SpeechServer() as server:
        settings = Settings.model_validate({"ROOMTONE_TTS": "openai", **server.settings})
        await OpenAIEngine(settings, None).transcribe(ONE_SECOND, "fr")
        await (voices := Voices(settings)).check()
    assert (server.uploads[0].model, server.asked[0]["model"], voices.warnings) == ("whisper-1", "tts-1", [])
