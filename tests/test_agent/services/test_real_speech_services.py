"""Against the real services, when their keys are set. Each says a sentence, and then hears it."""

import contextlib
import os

import pytest

from agent.stt.engines import SttEngines, import_recognisers
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from agent.tts.voices import Voices
from roomtone import backends
from roomtone.rooms import RoomSettings
from roomtone.settings import VARIABLES, Settings
from tests.support.recordings import from_pcm, resample, words

pytestmark = pytest.mark.slow
SENTENCE = "The garden is full of flowers."


@pytest.mark.parametrize("service", ["azure", "openai"])
async def test_a_real_service_understands_its_own_voice(service):
    given = {name: os.environ[name] for name in VARIABLES if os.environ.get(name)}
    for name in ("ROOMTONE_STT", "ROOMTONE_TTS"):
        named = given.get(name, "").partition(",")[0]
        given[name] = named if named.startswith(service) else service
    settings, room = Settings.model_validate(given), RoomSettings()
    if problems := backends.problems(settings, "hearing", "voice"):
        pytest.skip(problems[0])
    import_recognisers(settings)
    stt_engines, voices = SttEngines(settings), Voices(settings)
    await stt_engines.check()
    await voices.check()
    assert stt_engines.warnings == voices.warnings == []

    pcm = b"".join([pcm async for pcm in voices.speak(Clause(SENTENCE, SENTENCE, True), room)])
    with contextlib.closing(stt_engines.stt_stream(room, local_only=False)) as stt_stream:
        stt_stream.add(resample(from_pcm(pcm), SAMPLE_RATE))
        assert {"garden", "flowers"} <= set(words((await stt_stream.read()).text))
