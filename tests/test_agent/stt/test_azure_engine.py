"""Microsoft's native SDK, against a stand-in for the service."""

import asyncio
import contextlib

import numpy as np
import pytest

from agent.stt import azure_engine, plugin_engine
from agent.stt.fallback import Candidate, FallbackStream
from agent.stt.stream import HearingError
from roomtone import backends
from roomtone.errors import SettingsError
from roomtone.settings import Settings
from tests.support.azure_voice import KEY, AzureVoice
from tests.support.waiting import until

pytestmark = pytest.mark.slow
ONE_SECOND = np.full(16000, 0.1, np.float32)


@pytest.fixture
async def azure():
    async with AzureVoice() as stand_in:
        yield stand_in


def dictating(azure, language="en", locale=None):
    engine = azure_engine.AzureEngine(Settings.model_validate(azure.settings), locale)
    return contextlib.closing(engine.stt_stream(language))


async def test_words_come_while_speaking_and_join_across_a_pause(azure):
    azure.stt.phrases = ["Turn on", "the lamp."]
    with dictating(azure) as stt_stream:

        async def so_far():
            return (reading := await stt_stream.interim()) and reading.text

        stt_stream.add(ONE_SECOND)
        assert await until(so_far, "a partial reading") == "turn"
        assert (await stt_stream.read()).text == "Turn on"
        stt_stream.add(ONE_SECOND)
        assert (await stt_stream.read()).text == "Turn on the lamp."
    assert [len(call.audio) for call in azure.stt.calls] == [32000, 32000]


@pytest.mark.parametrize(
    ("language", "named", "sent"),
    [
        *(
            (locale.partition("-")[0], None, locale)
            for locale in ("sv-SE", "et-EE", "sl-SI", "sr-RS", "ta-IN")
        ),
        ("no", None, "nb-NO"),
        ("tl", None, "fil-PH"),
        ("en", "en-GB", "en-GB"),
        ("en", "en_gb", "en-GB"),
        ("zh", "zh-CN-sichuan", "zh-CN-sichuan"),
        ("de", "en-GB", "de-DE"),
    ],
)
async def test_the_locale_follows_the_rooms_language(azure, language, named, sent):
    with dictating(azure, language, named) as stt_stream:
        stt_stream.add(ONE_SECOND)
        await stt_stream.read()
    assert azure.stt.calls[0].locale == sent


async def test_a_language_or_locale_that_azure_lacks_is_named_and_no_sound_is_sent(azure):
    with dictating(azure, "la") as stt_stream, pytest.raises(HearingError, match="language 'la'"):
        stt_stream.add(ONE_SECOND)
        await stt_stream.read()
    with pytest.raises(SettingsError, match="such as en-GB"):
        dictating(azure, locale="British")
    assert not azure.stt.calls


async def test_one_rooms_language_does_not_cost_the_others_the_recogniser(azure):
    candidate = Candidate(backends.find("hearing", "azure"), Settings.model_validate(azure.settings), None)
    with contextlib.closing(FallbackStream([candidate], "la")) as stt_stream, pytest.raises(HearingError):
        await stt_stream.read()
    assert not candidate.is_resting


async def test_one_rooms_failure_leaves_another_rooms_utterance_alone(azure):
    azure.stt.refused_locales = {"fr-FR"}
    with dictating(azure) as kitchen, dictating(azure, "fr") as study:
        kitchen.add(ONE_SECOND)
        study.add(ONE_SECOND)
        with pytest.raises(HearingError, match="language"):
            await study.read()
        assert (await kitchen.read()).text == "Describe a window."


async def test_on_the_free_tier_a_second_room_is_heard_whole_after_the_first(azure):
    azure.stt.at_once, azure.stt.phrases = 1, ["Lights on.", "Lights off."]
    with dictating(azure) as kitchen, dictating(azure) as study:
        kitchen.add(ONE_SECOND)
        await until(lambda: azure.stt.calls, "the first call")
        study.add(ONE_SECOND)
        await until(lambda: azure.stt.turned_away, "the second to be turned away")
        study.add(ONE_SECOND)
        readings = await asyncio.gather(kitchen.read(), study.read())
    assert [reading.text for reading in readings] == ["Lights on.", "Lights off."]
    assert [len(call.audio) for call in azure.stt.calls] == [32000, 64000]


async def test_a_quota_that_stays_used_up_is_named(azure, monkeypatch):
    azure.stt.at_once = 0
    monkeypatch.setattr(plugin_engine, "PATIENCE_S", 0.01)
    with dictating(azure) as stt_stream:
        stt_stream.add(ONE_SECOND)

        async def is_named():
            with pytest.raises(HearingError) as raised:
                await stt_stream.read()
            return "one microphone at a time" in str(raised.value)

        await until(is_named, "the quota to be named")


async def test_sound_without_words_is_no_failure(azure):
    azure.stt.phrases = [""]
    with dictating(azure) as stt_stream:
        stt_stream.add(ONE_SECOND)
        assert (await stt_stream.read()).text == ""


@pytest.mark.parametrize("pause_s", [0, 0.5], ids=["after the last sound", "before it"])
async def test_a_refusal_is_an_error_whenever_it_comes(azure, monkeypatch, pause_s):
    monkeypatch.setattr(plugin_engine, "REAL_PAUSE_S", pause_s)
    azure.stt.fault = 401
    with dictating(azure) as stt_stream, pytest.raises(HearingError, match="401") as raised:
        stt_stream.add(ONE_SECOND)
        await stt_stream.read()
    assert KEY not in str(raised.value)


async def test_a_service_that_hangs_is_given_up_on(azure, monkeypatch):
    monkeypatch.setattr(plugin_engine, "PATIENCE_S", 0.5)
    azure.stt.fault = "hang"
    with dictating(azure) as stt_stream:
        stt_stream.add(ONE_SECOND)
        with pytest.raises(HearingError, match="no words within"):
            await stt_stream.read()

        # Closed while it hangs, the SDK would take many seconds to let go.
        azure.stt.fault = None
        monkeypatch.undo()
        assert (await stt_stream.read()).text == "Describe a window."
