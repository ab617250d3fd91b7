"""The real plug-in and Microsoft's native SDK, against a stand-in for the service."""

import contextlib

import numpy as np
import pytest

from agent.hearing import azure_engine
from agent.hearing.dictation import HearingError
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
    return contextlib.closing(engine.dictation(language))


async def test_words_come_while_speaking_and_join_across_a_pause(azure):
    azure.ears.phrases = ["Turn on", "the lamp."]
    with dictating(azure) as dictation:

        async def so_far():
            return (await dictation.glance()).text

        dictation.add(ONE_SECOND)
        assert await until(so_far, "a partial reading") == "turn"
        assert (await dictation.read()).text == "Turn on"
        dictation.add(ONE_SECOND)
        assert (await dictation.read()).text == "Turn on the lamp."
    assert [len(call.audio) for call in azure.ears.calls] == [32000, 32000]


@pytest.mark.parametrize(
    ("language", "named", "sent"), [("sv", None, "sv-SE"), ("en", "en-GB", "en-GB"), ("de", "en-GB", "de-DE")]
)
async def test_the_locale_follows_the_rooms_language(azure, language, named, sent):
    with dictating(azure, language, named) as dictation:
        dictation.add(ONE_SECOND)
        await dictation.read()
    assert sent in azure.ears.calls[0].context


async def test_sound_without_words_is_no_failure(azure):
    azure.ears.phrases = [""]
    with dictating(azure) as dictation:
        dictation.add(ONE_SECOND)
        assert (await dictation.read()).text == ""


@pytest.mark.parametrize("pause_s", [0, 0.5], ids=["after the last sound", "before it"])
async def test_a_refusal_is_an_error_whenever_it_comes(azure, monkeypatch, pause_s):
    monkeypatch.setattr(azure_engine, "REAL_PAUSE_S", pause_s)
    azure.ears.fault = 401
    with dictating(azure) as dictation, pytest.raises(HearingError, match="401") as raised:
        dictation.add(ONE_SECOND)
        await dictation.read()
    assert KEY not in str(raised.value)


async def test_a_service_that_hangs_is_given_up_on(azure, monkeypatch):
    monkeypatch.setattr(azure_engine, "PATIENCE_S", 0.5)
    azure.ears.fault = "hang"
    with dictating(azure) as dictation:
        dictation.add(ONE_SECOND)
        with pytest.raises(HearingError, match="no words within"):
            await dictation.read()

        # Closed while it hangs, the SDK would take many seconds to let go.
        azure.ears.fault = None
        monkeypatch.undo()
        assert (await dictation.read()).text == "Open the window."
