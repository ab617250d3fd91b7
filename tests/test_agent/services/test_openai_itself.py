"""The stand-in in OpenAI's place, as it answers once the old models are gone; and as a server on the LAN."""

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agent.stt.openai_engine import OpenAIEngine
from agent.stt.stream import HearingError
from agent.tts.voices import Voices
from roomtone import openai_models
from roomtone.settings import Settings
from tests.support.speech_server import KEY, OPENAIS_MODELS, SpeechServer, Upload

ONE_SECOND = np.full(16000, 0.1, np.float32)
SETTINGS = Settings.model_validate({"OPENAI_API_KEY": KEY, "ROOMTONE_TTS": "openai"})


async def heard(engine, language):
    stt_stream = engine.stt_stream(language)
    stt_stream.add(ONE_SECOND)
    return (await stt_stream.read()).text


@pytest.fixture
async def openai(monkeypatch):
    async with SpeechServer() as server:
        server.models = OPENAIS_MODELS
        monkeypatch.setattr(openai_models, "OPENAI_URL", server.url)
        yield server


async def test_the_successor_hears_and_is_told_the_language_in_its_own_way(openai):
    assert await heard(OpenAIEngine(SETTINGS, None), "fr") == openai.phrase
    assert openai.uploads == [Upload("gpt-transcribe", "fr", 1.0)]


async def test_a_model_that_is_gone_is_refused_with_its_successors_name(openai):
    with pytest.raises(HearingError, match=r"404.*Name gpt-transcribe"):
        await heard(OpenAIEngine(SETTINGS, "whisper-1"), "en")


async def test_the_end_of_the_voices_is_told_at_the_start_and_when_they_fail(openai, caplog):
    voices = Voices(SETTINGS)
    assert "no successor" in caplog.text and "no successor" in voices.warnings[0]
    assert not openai.asked
    await voices.check()
    assert "404" in voices.warnings[1] and "no successor" in voices.warnings[1]


async def test_a_server_on_the_lan_is_asked_by_the_old_names():
    async with SpeechServer() as server:
        settings = Settings.model_validate({"ROOMTONE_TTS": "openai", **server.settings})
        await heard(OpenAIEngine(settings, None), "fr")
        await (voices := Voices(settings)).check()
    assert (server.uploads[0].model, server.asked[0]["model"], voices.warnings) == ("whisper-1", "tts-1", [])


async def test_the_successor_is_known_behind_a_gateway_too(openai):
    openai.models = ("openai/gpt-transcribe",)
    assert await heard(OpenAIEngine(SETTINGS, "openai/gpt-transcribe"), "fr") == openai.phrase


async def test_a_redirect_is_not_followed():
    async with SpeechServer() as elsewhere:

        async def redirect(_):
            raise web.HTTPTemporaryRedirect(f"{elsewhere.url}/audio/transcriptions")

        async with RawTestServer(redirect, host="127.0.0.1") as server:
            settings = Settings.model_validate({"ROOMTONE_STT_URL": str(server.make_url("/v1"))})
            with pytest.raises(HearingError, match="307"):
                await heard(OpenAIEngine(settings, None), "en")
    assert not elsewhere.keys
