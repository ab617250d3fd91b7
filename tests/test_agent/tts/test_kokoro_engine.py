"""With the real model."""

import numpy as np
import pytest

from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE, VoiceError
from agent.tts.kokoro_engine import KokoroEngine
from agent.tts.voices import Voices
from roomtone import hub
from roomtone.errors import SetupError
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.kokoro import kokoro_folder
from tests.support.recordings import transcribe, words
from tests.support.waiting import until


@pytest.fixture(scope="module")
def voices():
    return Voices(Settings.model_validate({"ROOMTONE_TTS": f"kokoro:{kokoro_folder()}"}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("room", "text"),
    [
        ({}, "The orange chair is outside."),
        ({"voice": "kokoro:bm_george"}, "Go home and change your coat."),
        ({"language": "fr"}, "La maison est très grande."),
    ],
)
async def test_it_is_understood_in_the_rooms_voice_or_language(voices, room, text):
    settings = RoomSettings(**room)
    pcm = b"".join([pcm async for pcm in voices.speak(Clause(text, text, True), settings)])
    heard = words(transcribe(np.frombuffer(pcm, np.int16), SAMPLE_RATE, language=settings.language))
    assert len(set(words(text)) - set(heard)) <= 2, heard


@pytest.mark.parametrize(("named", "says"), [("nobody", "af_heart"), ("/no/such", "tokenizer.json")])
def test_a_wrong_voice_or_folder_is_named(named, says):
    with pytest.raises(SetupError, match=says):
        Voices(Settings.model_validate({"ROOMTONE_TTS": f"kokoro:{named}"}))


async def test_a_voice_that_is_not_here_is_fetched_once_and_a_failure_is_told(tmp_path, monkeypatch):
    wanted = []

    def offline(_settings, _repo, files, _on_progress):
        wanted.append(files[0])
        raise SetupError("Cannot download it.")

    monkeypatch.setattr(hub, "fetch", offline)
    engine = KokoroEngine(Settings(cache_dir=tmp_path), None)

    async def is_told():
        with pytest.raises(VoiceError) as raised:
            await anext(engine.synthesize("Hola", None, RoomSettings(language="es"), due_at=0))
        return "Cannot download" in raised.value.remedy

    await until(is_told, "the download to fail")
    assert wanted == ["voices/ef_dora.bin"] and not engine.speaks("de")
