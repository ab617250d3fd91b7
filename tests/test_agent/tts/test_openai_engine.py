import numpy as np
import pytest

from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE, VoiceError
from agent.tts.voices import Voices
from roomtone.link import VoiceRequest
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.azure_voice import HUM_S, AzureVoice, is_hum
from tests.support.speech_server import KEY, SpeechServer


@pytest.fixture
async def server():
    async with SpeechServer() as stand_in:
        yield stand_in


def voices_for(server, **more):
    return Voices(Settings.model_validate({"ROOMTONE_TTS": "openai", **server.settings, **more}))


async def speak(voices, text="Hi", **room):
    sound = voices.speak(Clause(text, text, False), RoomSettings(**room))
    return np.frombuffer(b"".join([pcm async for pcm in sound]), np.int16)


async def listed(voices):
    return [voice.id for voice in (await voices.answer(VoiceRequest(request_id="1", action="list"))).voices]


async def test_the_model_voice_and_rate_arrive(server):
    voices = voices_for(server, ROOMTONE_TTS="openai:kokoro@af_sky")
    await speak(voices, "Ça va", rate=1.25)
    await speak(voices, voice="openai:alloy")
    asked = [(each["model"], each["input"], each["voice"], each["speed"]) for each in server.asked]
    assert asked == [("kokoro", "Ça va", "af_sky", 1.25), ("kokoro", "Hi", "alloy", 1)]
    assert {"openai:af_sky", "openai:alloy"} <= set(await listed(voices))


@pytest.mark.parametrize(
    ("rate", "kind", "subtype"),
    [(24000, "WAV", "PCM_16"), (44100, "WAV", "FLOAT"), (22050, "FLAC", "PCM_16")],
)
async def test_sound_keeps_its_pitch_and_length_however_the_server_sends_it(server, rate, kind, subtype):
    server.sound = {"samplerate": rate, "format": kind, "subtype": subtype}
    samples = await speak(voices_for(server))
    assert is_hum(samples, SAMPLE_RATE)
    assert len(samples) / SAMPLE_RATE == pytest.approx(HUM_S, abs=0.04)


@pytest.mark.parametrize(
    ("fault", "says"),
    [(401, "ROOMTONE_TTS_KEY"), (429, "quota"), (500, "500"), ("page", "not sound"), ("cut", "broke off")],
)
async def test_each_fault_is_named_until_it_works_again(server, fault, says):
    voices = voices_for(server)
    server.voice_fault = fault
    with pytest.raises(VoiceError, match=says):
        await speak(voices)
    assert says in voices.warnings[0] and KEY not in voices.warnings[0]

    server.voice_fault = None
    assert (await speak(voices)).any() and not voices.warnings


async def test_a_server_without_openais_voices_speaks_in_its_first(server):
    server.voices = ["af_sky", "bf_emma"]
    assert (await speak(voices_for(server))).any()
    assert server.asked[0]["voice"] == "af_sky"


async def test_a_wrong_voice_or_address_is_named_at_the_start():
    async with SpeechServer() as server:
        voices = voices_for(server, ROOMTONE_TTS="openai:@nobody")
        await voices.check()
        assert "No voice nobody" in voices.warnings[0]
    await voices.check()
    assert "ROOMTONE_TTS_URL" in voices.warnings[0]


async def test_a_cloud_is_asked_nothing_until_a_room_chooses_it(server):
    async with AzureVoice() as azure:
        voices = voices_for(server, **azure.settings)
        await voices.check()
        server.voice_fault = 500
        with pytest.raises(VoiceError):
            await speak(voices)
        assert [each for each in await listed(voices) if "azure" in each] == ["azure:en-US-JennyNeural"]
        assert not azure.asked and voices.is_local(RoomSettings())

        assert (await speak(voices, voice="azure:en-US-JennyNeural")).any()
        assert "azure:en-GB-RyanNeural" in await listed(voices)
