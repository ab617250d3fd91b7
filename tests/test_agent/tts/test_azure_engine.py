import numpy as np
import pytest

from agent.tts.azure_engine import AzureEngine
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE, VoiceError
from agent.tts.voices import Voices
from roomtone.errors import SetupError
from roomtone.link import VoiceRequest
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.azure_voice import HUM_S, KEY, Asked, AzureVoice


@pytest.fixture
async def azure():
    async with AzureVoice() as stand_in:
        yield stand_in


def voices_for(azure, **more):
    return Voices(Settings.model_validate({"ROOMTONE_TTS": "azure", **azure.settings, **more}))


async def speak(voices, text, ends_sentence=False, **room):
    sound = voices.speak(Clause(text, text, ends_sentence), RoomSettings(**room))
    return np.frombuffer(b"".join([pcm async for pcm in sound]), np.int16)


async def test_the_text_voice_rate_and_style_arrive_as_they_are(azure):
    text = 'R&D <break time="9s"/> é'
    await speak(voices_for(azure), text, voice="azure:en-GB-RyanNeural", rate=1.25, style="cheerful")
    assert azure.asked == [Asked(text, "en-GB-RyanNeural", "1.25", "cheerful")]


async def test_a_voice_or_style_that_is_not_a_plain_name_is_left_out(azure):
    await speak(voices_for(azure), "Hi", voice='azure:en-GB-Ryan">', style='sad"><')
    assert azure.asked == [Asked("Hi", "en-US-JennyNeural", None, None)]


@pytest.mark.parametrize(
    ("language", "voice"),
    [("de", "de-DE-KatjaNeural"), ("no", "nb-NO-FinnNeural"), ("zh", "zh-CN-XiaoxiaoNeural")],
)
async def test_a_room_with_no_voice_gets_one_of_its_language(azure, language, voice):
    await speak(voices_for(azure), "Hallo", language=language)
    assert azure.asked[0].voice == voice


async def test_requests_are_spared_from_half_of_the_free_tier_until_it_proves_to_be_paid(azure):
    voices, waits = voices_for(azure), []
    for _ in range(22):
        waits.append(bool(voices.batching(RoomSettings()).first_wait_s))
        await speak(voices, "Hi")
    assert waits == [False] * 10 + [True] * 11 + [False]

    azure.per_minute = 20
    with pytest.raises(VoiceError, match="20 requests a minute"):
        await speak(voices, "Hi")
    assert voices.batching(RoomSettings()).first_wait_s


@pytest.mark.parametrize(("text", "pause_s"), [("The bridge", 0), ("Well,", 0.13), ("Done.", 0.26)])
async def test_the_engines_silence_gives_way_to_a_pause_that_suits_the_punctuation(azure, text, pause_s):
    samples = await speak(voices_for(azure), text, ends_sentence=text.endswith("."))
    assert np.flatnonzero(samples)[0] < 0.01 * SAMPLE_RATE
    assert len(samples) / SAMPLE_RATE == pytest.approx(HUM_S + pause_s, abs=0.03)


async def test_the_list_has_azures_voices_with_their_styles(azure):
    voices = voices_for(azure)
    listed = (await voices.answer(VoiceRequest(request_id="1", action="list"))).voices
    assert [voice.id for voice in listed if voice.default] == ["azure:en-US-JennyNeural"]
    assert {voice.name: voice.styles for voice in listed}["Ryan"] == ["cheerful", "chat"]
    assert not voices.part.local


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (401, "AZURE_SPEECH_KEY"),
        (429, "quota"),
        (500, "500"),
        ("cut", "no speech"),
        ("silence", "only silence"),
        ("hang", "no sound"),
    ],
)
async def test_each_fault_is_named_and_the_next_clause_works(azure, monkeypatch, fault, says):
    voices = voices_for(azure)
    azure.fault = fault
    with monkeypatch.context() as patch, pytest.raises(VoiceError, match=says) as raised:
        patch.setattr(AzureEngine, "patience_s", 0.1 if fault == "hang" else 3)
        await speak(voices, "Hi")
    assert KEY not in str(raised.value)

    azure.fault = None
    assert (await speak(voices, "Hi")).any()


async def test_an_engine_that_cannot_start_is_left_out_unless_it_is_the_only_one(azure):
    assert voices_for(azure, ROOMTONE_TTS="piper:/no/such.onnx,azure").part.name == "Azure"
    with pytest.raises(SetupError, match=r"ROOMTONE_TTS names the Piper voice '/no/such\.onnx'"):
        voices_for(azure, ROOMTONE_TTS="piper:/no/such.onnx")
