"""Speaking, typing and interrupting, through the real processes."""

import asyncio
from contextlib import aclosing

import numpy as np
import pytest
from livekit import rtc

from tests.support.recordings import RATE, Clip, joined, likeness, recording_or_voice, synthesise, words
from tests.support.scripted_model import last_user_text
from tests.support.waiting import until

STORY = (
    "Once there was a lighthouse on a rock. Its keeper painted it every spring. "
    "One night a storm put out the lamp. He climbed the stairs with a candle. The ships came safely home."
)


@pytest.mark.real_time_sound
async def test_a_spoken_question_gets_a_spoken_answer(house, llm, room):
    llm.responder = lambda _: "The bridge is very old, and it is still standing."
    phone = await house.join(room)

    await phone.speak("how-old-is-the-brooklyn-bridge.flac")
    sound = await phone.listen()

    assert "bridge" in llm.last_user_text.lower()
    assert "standing" in sound.words
    assert likeness(sound.text, llm.responder(None)) > 0.9, sound.text  # Without "The bridge" it is 0.87.
    replied = await house.wait_for_event(room, "replied")
    (heard,) = await house.events(room, "heard")
    assert (heard["speaker"], heard["turn_id"]) == ("Ada", replied["turn_id"])
    assert phone.shown(from_agent=False) == [heard["text"]]
    assert phone.shown(from_agent=True) == [replied["text"]] == [llm.responder(None)]
    stages = replied["stages_ms"]
    assert stages["words"] <= stages["first_token"] <= stages["first_clause"] <= replied["latency_ms"]
    assert [state for _, state in phone.states][-2:] == ["speaking", "listening"]


@pytest.mark.real_time_sound
async def test_words_show_while_the_person_is_still_speaking(house, room):
    phone = await house.join(room)

    speech = await phone.speak("Please tell me a long story about a lighthouse keeper and his very old dog.")
    await house.wait_for_event(room, "heard")

    early = [each for each in phone.transcripts if not each.from_agent and each.at < speech.ended_at]
    assert early and not early[0].final
    assert {each.identity for each in early} == {phone.identity}


@pytest.mark.real_time_sound
async def test_two_rooms_talk_at_once_and_neither_hears_of_the_other(house, llm, room):
    llm.responder = lambda body: (
        "Bridges are old." if "ridge" in last_user_text(body) else "Lamps are bright."
    )
    kitchen, study = await asyncio.gather(house.join(f"{room}-a"), house.join(f"{room}-b", "Ben"))

    await asyncio.gather(
        kitchen.speak("how-old-is-the-brooklyn-bridge.flac"), study.speak("turn-on-the-lamp.flac")
    )
    in_kitchen, in_study = await asyncio.gather(kitchen.listen(), study.listen())
    await asyncio.gather(house.ask(f"{room}-a", "And then?"), house.ask(f"{room}-b", "What else?"))

    assert "old" in in_kitchen.words and "bright" in in_study.words
    prompts = [str(body["messages"][1:]).lower() for body in llm.requests]
    assert any("bridge" in prompt and "and then" in prompt for prompt in prompts)
    assert any("lamp" in prompt and "what else" in prompt for prompt in prompts)
    assert not any("bridge" in prompt and "lamp" in prompt for prompt in prompts)


@pytest.mark.real_time_sound
async def test_anyone_may_type(house, llm, room):
    llm.responder = lambda _: "There are seven days in a week."
    await house.join(room)
    ben = await house.join(room, "Ben", microphone=False)

    await ben.type("How long is a week?")

    assert "days" in (await ben.listen()).words
    heard = await house.wait_for_event(room, "heard")
    assert (heard["speaker"], heard["source"]) == ("Ben", "typed")
    assert "Ben" in llm.last_user_text


@pytest.mark.real_time_sound
async def test_speaking_over_it_stops_it_and_history_keeps_only_what_was_heard(house, llm, room):
    llm.responder = lambda body: STORY if "story" in last_user_text(body) else "Here they are."
    phone = await house.join(room)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()
    await asyncio.sleep(1.5)

    await phone.speak("play-the-beatles.flac")
    await house.wait_for_event(room, "replied", text="Here they are.")

    cut, _ = await house.events(room, "replied")
    assert cut["interrupted"] and await house.events(room, "interrupted")
    assert cut["text"].startswith("Once there was") and "storm" not in cut["text"]
    remembered = [
        message["content"] for message in llm.requests[-1]["messages"] if message["role"] == "assistant"
    ]
    assert remembered == [cut["text"]]


async def test_a_tap_interrupts(house, llm, room):
    llm.responder = lambda _: STORY
    phone = await house.join(room)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.rpc("roomtone.interrupt")

    assert (await house.wait_for_event(room, "replied"))["interrupted"]
    await phone.wait_for_state("listening")


@pytest.mark.real_time_sound
async def test_words_right_after_a_tap_are_a_new_request(house, llm, room):
    llm.responder = lambda body: "Here they are." if "eatles" in last_user_text(body) else STORY
    phone = await house.join(room)
    await phone.speak("turn-on-the-lamp.flac")
    await phone.wait_for_sound()

    await phone.rpc("roomtone.interrupt")
    await phone.speak(joined(recording_or_voice("play-the-beatles.flac")))
    await house.wait_for_event(room, "replied", text="Here they are.")

    assert "lamp" not in (await house.events(room, "heard"))[-1]["text"]


@pytest.mark.real_time_sound
async def test_stop_ends_the_reply_without_asking_the_model(house, llm, room):
    llm.responder = lambda _: STORY
    phone = await house.join(room)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.speak("stop.flac")
    await house.wait_for_event(room, "ignored", reason="stop")

    assert (await house.wait_for_event(room, "replied"))["interrupted"]
    assert len(llm.requests) == 1


@pytest.mark.real_time_sound
async def test_a_nod_only_pauses_the_reply(house, llm, room):
    llm.responder = lambda _: "Once there was a lighthouse on a rock. Its keeper painted it every spring."
    phone = await house.join(room)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.speak("Okay, I see.")

    replied = await house.wait_for_event(room, "replied")
    assert (replied["text"], replied["interrupted"]) == (llm.responder(None), False)


@pytest.mark.real_time_sound
async def test_a_pause_after_an_unfinished_phrase_makes_no_sound(house, llm, room):
    llm.responder = lambda _: "Done."
    phone = await house.join(room)

    speech = await phone.speak(
        joined(synthesise("Could you switch on the"), 0.9, synthesise("living room lights?"))
    )

    assert await phone.wait_for_sound() > speech.ended_at
    (heard,) = await house.events(room, "heard")
    assert {"switch", "living", "lights"} <= set(words(heard["text"]))


@pytest.mark.real_time_sound
async def test_both_halves_are_one_request_when_it_answered_too_soon(house, llm, room):
    llm.first_token_s = 0
    llm.responder = lambda body: "It is dark there." if "door" in words(last_user_text(body)) else STORY
    phone = await house.join(room)
    # Recordings, since a first word in the assistant's own voice can be damped as its echo.
    first = joined(recording_or_voice("how-old-is-the-brooklyn-bridge.flac"))
    second = joined(recording_or_voice("is-the-front-door-locked.flac"))

    await phone.speak(first)
    await house.wait_for_event(room, "heard")
    await phone.speak(second)
    final = await house.wait_for_event(room, "replied", text="It is dark there.")

    # A pause within either half may end it once more, and each part then replaces the one before.
    early, *later = await house.events(room, "heard")
    assert "door" not in words(early["text"]) and later
    assert {event["turn_id"] for event in (early, *later)} == {final["turn_id"]}
    (request,) = llm.requests[-1]["messages"][1:]
    assert {"old", "bridge", "front", "door"} <= set(words(request["content"]))


@pytest.mark.real_time_sound
async def test_holding_the_button_outlasts_a_pause_and_an_empty_press_is_no_turn(house, llm, room):
    llm.responder = lambda _: "Done."
    await house.api("PATCH", f"/api/rooms/{room}", {"attention": "push"})
    phone = await house.join(room)

    await phone.speak("turn-on-the-lamp.flac")
    await asyncio.sleep(0.7)
    for payload in ("down", "up", "down"):
        await phone.rpc("roomtone.hold", payload)
    await phone.speak("what-time-is-it.flac")
    assert (await phone.listen_for(2)).silent
    assert not await house.events(room, "heard") and not phone.shown(from_agent=True)
    await phone.rpc("roomtone.hold", "up")

    await house.wait_for_event(room, "replied")
    assert [words(event["text"]) for event in await house.events(room, "heard")] == [words("what time is it")]


@pytest.mark.real_time_sound
async def test_two_microphones_that_hear_the_same_words_make_one_turn(house, llm, room):
    llm.responder = lambda _: "Noted."
    ada, ben = await house.join(room), await house.join(room, "Ben")

    await asyncio.gather(*(phone.speak("how-old-is-the-brooklyn-bridge.flac") for phone in (ada, ben)))
    await house.wait_for_event(room, "ignored", reason="duplicate")
    await house.wait_for_event(room, "replied")
    await asyncio.sleep(1.5)
    await ben.speak("play-the-beatles.flac")
    await house.wait_for_event(room, "replied", count=2)

    _, second = await house.events(room, "heard")
    assert second["speaker"] == "Ben" and "Ben" in llm.last_user_text


@pytest.mark.real_time_sound
async def test_a_microphone_beside_a_television_does_not_hold_the_floor(house, llm, room):
    llm.responder = lambda _: "Here they are."
    ada, television = await house.join(room), await house.join(room, "Lounge")
    # With a pause in it, its own words would be a request.
    frames = np.resize(synthesise(STORY).samples, (2500, 160))
    breathless = frames[frames.std(axis=1) > 0.012].ravel()
    talk = television.start_speaking(Clip("television", breathless, 0, len(breathless) / RATE))
    await until(lambda: television.shown(from_agent=False), "the television's words")

    await ada.speak("play-the-beatles.flac")
    replied = await house.wait_for_event(room, "replied")

    assert not talk.finished
    assert (replied["text"], replied["interrupted"]) == ("Here they are.", False)
    assert (await house.events(room, "heard"))[0]["speaker"] == "Ada"


async def test_a_program_is_answered_in_an_empty_room_but_nothing_is_heard(house, llm, room):
    llm.responder = lambda _: "It costs **$4**."
    await house.api("PATCH", f"/api/rooms/{room}", {})

    assert (await house.ask(room, "How much?"))["reply"] == "It costs **$4**."
    assert await house.say(room, "Dinner is ready.") == {"heard": False}


@pytest.mark.real_time_sound
async def test_an_announcement_is_spoken(house, room):
    phone = await house.join(room)

    assert await house.say(room, "Dinner is ready.") == {"heard": True}
    assert "dinner" in (await phone.listen()).words


async def feed_back(device):
    """Sends what the device receives back as its microphone, at half the level."""
    source = rtc.AudioSource(16000, 1, queue_size_ms=300)
    track = rtc.LocalAudioTrack.create_audio_track("microphone", source)
    options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
    await device.room.local_participant.publish_track(track, options)
    (voice,) = device.agents[0].track_publications.values()
    async with aclosing(rtc.AudioStream(voice.track, sample_rate=16000, frame_size_ms=150)) as frames:
        async for event in frames:
            samples = np.frombuffer(event.frame.data, np.int16) // 2
            await source.capture_frame(rtc.AudioFrame(samples.tobytes(), 16000, 1, len(samples)))


@pytest.mark.real_time_sound
async def test_its_own_voice_from_a_loudspeaker_starts_no_turn_and_a_person_is_still_heard(house, llm, room):
    llm.responder = lambda body: "Here they are." if "eatles" in last_user_text(body) else STORY
    phone = await house.join(room)
    loudspeaker = asyncio.create_task(feed_back(await house.join(room, "Tablet", microphone=False)))
    await asyncio.sleep(1)

    await phone.type("Tell me a story.")
    await phone.wait_for_sound()
    await asyncio.sleep(5)
    assert len(await house.events(room, "heard")) == 1 and not await house.events(room, "interrupted")
    await phone.speak("play-the-beatles.flac")

    await house.wait_for_event(room, "replied", text="Here they are.")
    await asyncio.sleep(1.5)
    assert [event["speaker"] for event in await house.events(room, "heard")] == ["Ada", "Ada"]
    assert not loudspeaker.done()
    loudspeaker.cancel()


async def test_a_message_past_its_limit_gets_a_notice_and_the_next_turn_works(house, llm, room):
    llm.responder = lambda _: "Still here."
    phone = await house.join(room, microphone=False)

    await phone.type("word " * 1000)
    await house.wait_for_event(room, "fault", code="too_long")
    await phone.type("Hello?")

    await house.wait_for_event(room, "replied", text="Still here.")
    assert await house.events(room, "replied", kind="notice")
