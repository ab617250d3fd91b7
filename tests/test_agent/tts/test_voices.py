"""With the real Piper."""

import asyncio
import base64
import gc
import io
import shutil
import wave

import numpy as np
import pytest

from agent.tts import piper_engine
from agent.tts.clauses import Clause, ClauseStream
from agent.tts.engine import SAMPLE_RATE
from agent.tts.piper_catalogue import CATALOGUE, DEFAULT_VOICE
from agent.tts.piper_library import PiperLibrary
from agent.tts.piper_model import PiperModel
from agent.tts.voices import REST_S, Voices
from roomtone.link import VoiceRequest
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.azure_voice import AzureVoice, is_hum
from tests.support.recordings import piper_voice_path, transcribe, words
from tests.support.waiting import until

pytestmark = pytest.mark.slow
COPIES = list(CATALOGUE)[1:3]
DAMAGED = list(CATALOGUE)[3]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """The default voice, the same again under two other names, and a damaged one."""
    cache = tmp_path_factory.mktemp("cache")
    library = PiperLibrary(Settings(cache_dir=cache), None)
    for name in (DEFAULT_VOICE, *COPIES, DAMAGED):
        path = library.model_path(name)
        path.parent.mkdir(parents=True)
        shutil.copy(f"{piper_voice_path()}.json", f"{path}.json")
        if name == DAMAGED:
            path.write_text("not a model")
        else:
            path.symlink_to(piper_voice_path())
    return cache


@pytest.fixture(scope="module")
def voices(cache):
    return Voices(Settings(cache_dir=cache))


async def speak(voices, *clauses, **room):
    clauses = [Clause(each, each, False) if isinstance(each, str) else each for each in clauses]
    pcm = [pcm for each in clauses async for pcm in voices.speak(each, RoomSettings(**room))]
    return np.frombuffer(b"".join(pcm), np.int16)


async def test_a_reply_said_clause_by_clause_is_understood(voices):
    stream = ClauseStream("en")
    clauses = [
        c for letter in "The **red** house is on the other side of the river." for c in stream.feed(letter)
    ]
    samples = await speak(voices, *clauses, *stream.flush())

    heard = words(transcribe(samples, SAMPLE_RATE))
    assert clauses
    assert len({"red", "house", "other", "side", "river"} & set(heard)) >= 4, heard
    assert np.flatnonzero(np.abs(samples) > 260)[0] < 0.01 * SAMPLE_RATE


async def test_the_rate_changes_how_long_it_takes(voices):
    text = "The kettle is boiling in the kitchen"
    assert len(await speak(voices, text, rate=0.6)) > 1.4 * len(await speak(voices, text, rate=1.6))


async def test_cancelling_stops_the_computation(voices, monkeypatch):
    render, steps = PiperModel.render, []

    def watched(*arguments):
        steps.append("began")
        try:
            for pcm in render(*arguments):
                steps.append("sound")
                yield pcm
        except Exception as error:
            steps.append("stopped" if "terminate" in str(error) else repr(error))
            raise

    monkeypatch.setattr(PiperModel, "render", watched)
    speaking = asyncio.create_task(speak(voices, "this goes on and on and " * 30))
    await until(lambda: steps, "the voice to begin")
    speaking.cancel()
    await until(lambda: len(steps) == 2, "the voice to stop")
    assert steps[1] == "stopped"


async def test_rooms_on_threads_of_their_own_share_the_voice(voices):
    rooms = [asyncio.to_thread(asyncio.run, speak(voices, "Good morning")) for _ in range(4)]
    assert all(samples.any() for samples in await asyncio.gather(*rooms))


async def test_only_so_many_voices_stay_in_memory(voices, monkeypatch):
    def loaded():
        gc.collect()
        return sum(type(each) is PiperModel for each in gc.get_objects())

    monkeypatch.setattr(piper_engine, "MAX_LOADED_VOICES", 2)
    before = loaded()
    for name in COPIES:
        await speak(voices, "Hello", voice=f"piper:{name}")
    assert loaded() == before + 1


@pytest.mark.parametrize("voice", [f"piper:{DAMAGED}", "azure:en-GB-RyanNeural", "../nonsense"])
async def test_a_voice_that_cannot_be_had_gives_way_to_the_default(voices, voice):
    assert (await speak(voices, "Hello", voice=voice)).any()


async def test_a_check_finds_fault_only_with_an_unknown_voice(voices):
    async def problem(voice):
        request = VoiceRequest(request_id="1", action="check", settings=RoomSettings(voice=voice))
        return (await voices.answer(request)).problem

    assert await problem("piper:de_DE-thorsten-medium") is None
    assert "no voice" in await problem("piper:nobody")


async def test_a_preview_is_in_the_voice_asked_for_or_says_why_not(voices):
    def preview(voice):
        return voices.answer(
            VoiceRequest(request_id="1", action="preview", settings=RoomSettings(voice=voice))
        )

    with wave.open(io.BytesIO(base64.b64decode((await preview(f"piper:{DEFAULT_VOICE}")).wav_base64))) as wav:
        assert wav.getnframes() > wav.getframerate() == SAMPLE_RATE
    assert "Download it first" in (await preview("piper:de_DE-thorsten-medium")).problem
    assert "no voice" in (await preview("piper:nobody")).problem
    assert "does not load" in (await preview(f"piper:{DAMAGED}")).problem


async def test_piper_takes_over_from_azure_which_is_tried_again_after_a_rest(cache):
    now_s = 0.0
    async with AzureVoice() as azure:
        given = {"ROOMTONE_TTS": "azure,piper", "ROOMTONE_CACHE_DIR": str(cache), **azure.settings}
        voices = Voices(Settings.model_validate(given), clock=lambda: now_s)

        async def azure_speaks(**room):
            return is_hum(await speak(voices, "Good morning", **room), SAMPLE_RATE)

        assert not await azure_speaks(voice="azure:en-US-NobodyNeural")
        assert not await azure_speaks(voice=f"piper:{DEFAULT_VOICE}")
        assert await azure_speaks()
        azure.fault = 500
        assert not await azure_speaks()
        azure.fault = None
        assert not await azure_speaks()
        now_s += REST_S
        assert await azure_speaks()
