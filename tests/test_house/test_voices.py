"""Speech engines through the real agent. Azure is a stand-in behind the real plug-in; the others are real."""

import pytest

from tests.support.azure_voice import KEY, AzureVoice, is_hum
from tests.support.house import House
from tests.support.recordings import RATE
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def azure(every_backend):
    every_backend.azure.asked.clear()
    return every_backend.azure


@pytest.fixture
async def box(every_backend, room):
    yield every_backend.house
    await every_backend.house.hang_up()
    await every_backend.house.request("DELETE", f"/api/rooms/{room}")


async def test_voices_are_listed_and_previewed(box):
    for voice in ("piper:en_US-ljspeech-medium", "azure:en-US-JennyNeural"):
        preview = await box.request("POST", "/api/voices/preview", {"voice": voice})
        assert (preview.status, preview.body[:4]) == (200, b"RIFF")
    listed = {voice["id"]: voice for voice in (await box.api("GET", "/api/voices"))["voices"]}
    assert listed["azure:en-GB-RyanNeural"]["styles"] and listed["piper:en_US-ljspeech-medium"]["installed"]
    assert "kokoro:af_heart" in listed and "openai:af_sky" in listed


@pytest.mark.real_time_sound
async def test_a_change_of_voice_and_rate_takes_effect_within_the_reply(box, azure, llm, room):
    sentences = [f"The {animal} sleeps. " for animal in ("cat", "dog", "owl", "fox", "hen", "cow", "pig")]
    llm.will_stream(*sentences, gap_s=0.4)
    await box.api("PATCH", f"/api/rooms/{room}", {"voice": "azure:en-US-JennyNeural"})
    phone = await box.join(room)
    (agent,) = phone.agents

    await phone.type("Go on for a while.")
    await phone.wait_for_sound()
    await box.api(
        "PATCH", f"/api/rooms/{room}", {"voice": "azure:en-GB-RyanNeural", "rate": 1.5, "style": "chat"}
    )
    sound = await phone.listen()

    used = [(asked.voice, asked.rate, asked.style) for asked in azure.asked]
    assert (used[0], used[-1]) == (("en-US-JennyNeural", None, None), ("en-GB-RyanNeural", "1.5", "chat"))
    assert is_hum(sound.samples, RATE)
    assert [each.identity for each in phone.agents] == [agent.identity]


@pytest.mark.real_time_sound
async def test_with_no_voice_the_text_shows_and_with_no_recogniser_it_says_so(llm, room):
    llm.responder = lambda body: "Seven days. That is a week."
    azure = AzureVoice()
    azure.fault = azure.stt.fault = 401
    async with azure, House(llm, ROOMTONE_TTS="azure", ROOMTONE_STT="azure", **azure.settings) as box:

        async def both_are_named():
            return (
                sum("AZURE_SPEECH_KEY" in each for each in (await box.api("GET", "/api/status"))["warnings"])
                == 2
            )

        await until(both_are_named, "the key to be named before anybody speaks", 30, every_s=0.2)
        phone = await box.join(room)
        await phone.type("How long?")

        fault = await box.wait_for_event(room, "fault")
        await box.wait_for_event(room, "replied", text="Seven days. That is a week.")
        await until(lambda: "Seven days. That is a week." in phone.shown(from_agent=True), "the text")
        await phone.wait_for_state("listening")
        assert "AZURE_SPEECH_KEY" in fault["remedy"]

        azure.fault = None
        await phone.speak("what-time-is-it.flac")
        assert is_hum((await phone.listen()).samples, RATE)
        notice = await box.wait_for_event(room, "replied", kind="notice")
        assert azure.asked[-1].text in notice["spoken"]
        assert "401" in (await box.wait_for_event(room, "fault", code="cannot_hear"))["message"]

        azure.stt.fault = None
        await phone.speak("what-time-is-it.flac")
        await box.wait_for_event(room, "heard", text="Describe a window.")
        assert KEY not in box.output
