"""Which recogniser gets a room's sound. Whisper is real; the services are stand-ins."""

import asyncio
import contextlib
import json
import shutil
from difflib import SequenceMatcher

import numpy as np
import pytest

from agent.stt import fallback, plugin_engine
from agent.stt.engines import SttEngines, import_recognisers
from agent.stt.stream import HearingError, Keyword
from agent.stt.turn_detector.judge import AudioDetector, Detector, TurnDetector
from agent.stt.whisper.files import whisper_folder
from roomtone.errors import SetupError
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings
from tests.support.azure_voice import AzureVoice
from tests.support.recordings import recording, recording_or_voice, small_settings, words
from tests.support.speech_server import KEY, SpeechServer, Upload

ONE_SECOND = np.full(16000, 0.1, np.float32)


@pytest.fixture
async def server(monkeypatch):
    monkeypatch.setattr(plugin_engine, "REAL_PAUSE_S", 0)
    async with SpeechServer() as stand_in:
        yield stand_in


def stt_engines_with(**given):
    small = {"ROOMTONE_PROFILE": "small", "ROOMTONE_CACHE_DIR": small_settings().cache_dir}
    settings = Settings.model_validate(small | given)
    import_recognisers(settings)
    return SttEngines(settings)


async def heard(stt_engines, samples=ONE_SECOND, *, local_only=False, **room):
    with contextlib.closing(
        stt_engines.stt_stream(RoomSettings(**room), local_only=local_only)
    ) as stt_stream:
        for half in np.array_split(samples, 2):
            stt_stream.add(half)
        text = (await stt_stream.read()).text
    assert np.array_equal(stt_stream.sound(), samples)
    return text


async def test_a_server_gets_the_whole_utterance_with_the_model_and_the_rooms_language(server):
    stt_engines = stt_engines_with(ROOMTONE_STT="openai:parakeet", **server.settings)
    assert await heard(stt_engines, language="fr") == server.phrase
    assert server.uploads == [Upload("parakeet", "fr", 1.0)]


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (401, "ROOMTONE_STT_KEY"),
        (429, "quota"),
        (503, "503"),
        ("page", "no transcript"),
        ("hang", "no words"),
    ],
)
async def test_each_fault_of_a_server_is_named_until_it_works_again(server, monkeypatch, fault, says):
    stt_engines = stt_engines_with(ROOMTONE_STT="openai", **server.settings)
    server.hearing_fault = fault
    with monkeypatch.context() as patch, pytest.raises(HearingError, match=says) as raised:
        patch.setattr(plugin_engine, "PATIENCE_ON_THE_LAN_S", -0.9 if fault == "hang" else 5)
        await heard(stt_engines)
    assert stt_engines.warnings == [str(raised.value)] and KEY not in stt_engines.warnings[0]

    server.hearing_fault = None
    assert await heard(stt_engines) == server.phrase and not stt_engines.warnings


async def test_a_wrong_model_is_named_at_the_start_and_openais_key_goes_to_nobody_else(server):
    stt_engines = stt_engines_with(ROOMTONE_STT="openai:parrot", **server.settings)
    await stt_engines.check()
    assert "`parrot` does not exist" in stt_engines.warnings[0]

    await stt_engines_with(
        ROOMTONE_STT="openai", ROOMTONE_STT_URL=server.url, OPENAI_API_KEY="sk-private"
    ).check()
    assert server.keys[-1] is None


@pytest.mark.slow
async def test_the_next_recogniser_reads_the_same_utterance_and_the_first_is_tried_later(server, monkeypatch):
    stt_engines = stt_engines_with(ROOMTONE_STT="openai,whisper", **server.settings)
    clip = recording_or_voice("what-time-is-it.flac").samples
    server.hearing_fault = 500
    assert "time" in words(await heard(stt_engines, clip))
    server.hearing_fault = None
    assert "time" in words(await heard(stt_engines, clip)) and not server.uploads

    monkeypatch.setattr(fallback.Candidate, "is_resting", False)
    assert await heard(stt_engines, clip) == server.phrase


@pytest.mark.slow
async def test_sound_that_must_stay_on_the_lan_is_read_here_though_only_a_cloud_is_listed():
    async with AzureVoice() as azure:
        stt_engines = stt_engines_with(ROOMTONE_STT="azure", **azure.settings)
        clip = recording_or_voice("what-time-is-it.flac").samples
        assert "time" in words(await heard(stt_engines, clip, local_only=True, hearing="azure"))
        assert "time" in words(await heard(stt_engines, clip, hearing="whisper"))
        assert not azure.stt.calls and not stt_engines.is_local(RoomSettings())

        await stt_engines.check()
        assert not stt_engines.warnings
        azure.stt.fault = 401
        await stt_engines.check()
        assert "AZURE_SPEECH_KEY" in stt_engines.warnings[0]


@pytest.fixture(scope="module")
def own_stt_engines(tmp_path_factory):
    """With a folder laid out like faster-whisper's."""
    made, own = whisper_folder(small_settings(), "base"), tmp_path_factory.mktemp("whisper")
    (own / "model.bin").symlink_to(made / "model.bin")
    shutil.copy(made / "config.json", own)
    tokens = json.loads((made / "vocabulary.json").read_bytes())
    (own / "vocabulary.txt").write_text("".join(f"{token}\n" for token in tokens), "utf-8")
    return stt_engines_with(ROOMTONE_STT=f"whisper:{own}")


@pytest.mark.slow
async def test_a_whisper_folder_of_ones_own(own_stt_engines):
    assert "time" in words(await heard(own_stt_engines, recording_or_voice("what-time-is-it.flac").samples))


@pytest.mark.slow
async def test_a_second_reading_that_expects_a_name_keeps_the_words(own_stt_engines):
    with contextlib.closing(own_stt_engines.stt_stream(RoomSettings(), local_only=True)) as stt_stream:
        stt_stream.add(recording_or_voice("what-time-is-it.flac").samples)
        heard = words((await stt_stream.read_expecting(Keyword("Juniper", is_hinted=True))).text)
    assert "time" in heard and "juniper" not in heard


@pytest.mark.parametrize("files", [[], ["config.json", "model.bin"]], ids=["empty", "damaged"])
def test_a_folder_without_a_model_is_named(tmp_path, files):
    for name in files:
        (tmp_path / name).write_text("{}")
    with pytest.raises(SetupError, match=str(tmp_path)):
        stt_engines_with(ROOMTONE_STT=f"whisper:{tmp_path}")


@pytest.mark.slow
async def test_french_german_and_spanish_are_understood_here():
    stt_engines = stt_engines_with()
    for language, name in {"fr": "fr-allume-la-lumiere", "de": "de-sentence", "es": "es-sentence"}.items():
        clip = recording(name)
        said, read = words(clip.transcript), words(await heard(stt_engines, clip.samples, language=language))
        assert SequenceMatcher(None, "".join(said), "".join(read)).ratio() > 0.85, read


async def test_a_rooms_turn_detector_changes_at_once_and_sound_stands_in_for_a_broken_one():
    class Sure(Detector):
        async def predict(self, text, language):
            return 0.9

    class Broken(Detector):
        async def predict(self, text, language):
            raise TimeoutError

    room = RoomSettings()
    judge = TurnDetector({"audio": Sure, "silence": Detector, "text": Broken}, "silence", lambda: room)
    assert await judge.predict("Hello.") is None
    for name in ("audio", "text"):
        room = RoomSettings(turn_detector=name)
        assert await judge.predict("Hello.") == 0.9


@pytest.mark.slow
async def test_the_audio_detector_judges_a_whole_utterance_as_it_does_its_pieces():
    speech, beliefs = recording_or_voice("how-old-is-the-brooklyn-bridge").samples, []
    async with contextlib.aclosing(AudioDetector()) as detector:
        for pieces in (1, 20):
            detector.flush()
            for piece in np.array_split(speech, pieces):
                detector.push(piece)
            await asyncio.sleep(0.05)
            beliefs.append(await detector.predict("", "en"))
        detector.flush()
        await asyncio.sleep(0.05)
        on_nothing = await detector.predict("", "en")
    assert beliefs[0] == pytest.approx(beliefs[1]) != on_nothing
