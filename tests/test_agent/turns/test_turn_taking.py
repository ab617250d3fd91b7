"""Speaking, typing and interrupting, through one room's whole agent in virtual time."""

import asyncio

import numpy as np

from tests.support.recordings import RATE, Clip, joined, recording_or_voice, synthesise, words
from tests.support.scripted_model import last_user_text
from tests.support.simulation import simulated
from tests.support.waiting import until

STORY = (
    "Once there was a lighthouse on a rock. Its keeper painted it every spring. "
    "One night a storm put out the lamp. He climbed the stairs with a candle. The ships came safely home."
)


@simulated
async def test_words_show_while_the_person_is_still_speaking(room, llm):
    phone = await room.join()

    speech = await phone.speak("Please tell me a long story about a lighthouse keeper and his very old dog.")
    await room.wait_for_event("heard")

    early = [each for each in phone.transcripts if not each.from_agent and each.at < speech.ended_at]
    assert early and not early[0].final
    assert {each.identity for each in early} == {phone.identity}


@simulated
async def test_anyone_may_type(room, llm):
    llm.responder = lambda _: "There are seven days in a week."
    await room.join()
    ben = await room.join("Ben", microphone=False)

    await ben.type("How long is a week?")

    assert "days" in (await ben.listen()).words
    heard = await room.wait_for_event("heard")
    assert (heard["speaker"], heard["source"]) == ("Ben", "typed")
    assert "Ben" in llm.last_user_text


@simulated
async def test_speaking_over_it_stops_it_and_history_keeps_only_what_was_heard(room, llm):
    llm.responder = lambda body: STORY if "story" in last_user_text(body) else "Here they are."
    phone = await room.join()
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()
    await asyncio.sleep(1.5)

    await phone.speak("play-the-beatles.flac")
    await room.wait_for_event("replied", text="Here they are.")

    cut, _ = room.events("replied")
    assert cut["interrupted"] and room.events("interrupted")
    assert cut["text"].startswith("Once there was") and "storm" not in cut["text"]
    remembered = [
        message["content"] for message in llm.requests[-1]["messages"] if message["role"] == "assistant"
    ]
    assert remembered == [cut["text"]]


@simulated
async def test_words_right_after_a_tap_are_a_new_request(room, llm):
    llm.responder = lambda body: "Here they are." if "eatles" in last_user_text(body) else STORY
    phone = await room.join()
    await phone.speak("turn-on-the-lamp.flac")
    await phone.wait_for_sound()

    await phone.rpc("roomtone.interrupt")
    await phone.speak(joined(recording_or_voice("play-the-beatles.flac")))
    await room.wait_for_event("replied", text="Here they are.")

    assert "lamp" not in room.events("heard")[-1]["text"]


@simulated
async def test_stop_ends_the_reply_without_asking_the_model(room, llm):
    llm.responder = lambda _: STORY
    phone = await room.join()
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.speak("stop.flac")
    await room.wait_for_event("ignored", reason="stop")

    assert (await room.wait_for_event("replied"))["interrupted"]
    assert len(llm.requests) == 1


@simulated
async def test_a_backchannel_only_pauses_the_reply(room, llm):
    llm.responder = lambda _: "Once there was a lighthouse on a rock. Its keeper painted it every spring."
    phone = await room.join()
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.speak("Okay, I see.")

    replied = await room.wait_for_event("replied")
    assert (replied["text"], replied["interrupted"]) == (llm.responder(None), False)


@simulated
async def test_a_pause_after_an_unfinished_phrase_makes_no_sound(room, llm):
    llm.responder = lambda _: "Done."
    phone = await room.join()

    speech = await phone.speak(
        joined(synthesise("Could you switch on the"), 0.9, synthesise("living room lights?"))
    )

    assert await phone.wait_for_sound() > speech.ended_at
    (heard,) = room.events("heard")
    assert {"switch", "living", "lights"} <= set(words(heard["text"]))


@simulated
async def test_both_halves_are_one_request_when_it_answered_too_soon(room, llm):
    llm.first_token_s = 0
    llm.responder = lambda body: "It is dark there." if "door" in words(last_user_text(body)) else STORY
    phone = await room.join()
    # Recordings, since a first word in the assistant's own voice can be damped as its echo.
    first = joined(recording_or_voice("how-old-is-the-brooklyn-bridge.flac"))
    second = joined(recording_or_voice("is-the-front-door-locked.flac"))

    await phone.speak(first)
    await room.wait_for_event("heard")
    await phone.speak(second)
    final = await room.wait_for_event("replied", text="It is dark there.")

    # A pause within either half may end it once more, and each part then replaces the one before.
    early, *later = room.events("heard")
    assert "door" not in words(early["text"]) and later
    assert {event["turn_id"] for event in (early, *later)} == {final["turn_id"]}
    (request,) = llm.requests[-1]["messages"][1:]
    assert {"old", "bridge", "front", "door"} <= set(words(request["content"]))


@simulated
async def test_holding_the_button_outlasts_a_pause_and_an_empty_press_is_no_turn(room, llm):
    llm.responder = lambda _: "Done."
    phone = await room.join(attention="push")

    await phone.speak("turn-on-the-lamp.flac")
    await asyncio.sleep(0.7)
    for payload in ("down", "up", "down"):
        await phone.rpc("roomtone.hold", payload)
    await phone.speak("what-time-is-it.flac")
    assert (await phone.listen_for(2)).silent
    assert not room.events("heard") and not phone.shown(from_agent=True)
    await phone.rpc("roomtone.hold", "up")

    await room.wait_for_event("replied")
    assert [words(event["text"]) for event in room.events("heard")] == [words("what time is it")]


@simulated
async def test_two_microphones_that_hear_the_same_words_make_one_turn(room, llm):
    llm.responder = lambda _: "Noted."
    ada, ben = await room.join(), await room.join("Ben")

    await asyncio.gather(*(phone.speak("how-old-is-the-brooklyn-bridge.flac") for phone in (ada, ben)))
    await room.wait_for_event("ignored", reason="duplicate")
    await room.wait_for_event("replied")
    await asyncio.sleep(1.5)
    await ben.speak("play-the-beatles.flac")
    await room.wait_for_event("replied", count=2)

    _, second = room.events("heard")
    assert second["speaker"] == "Ben" and "Ben" in llm.last_user_text


@simulated
async def test_a_microphone_beside_a_television_does_not_hold_the_floor(room, llm):
    llm.responder = lambda _: "Here they are."
    ada, television = await room.join(), await room.join("Lounge")
    # With a pause in it, its own words would be a request.
    frames = np.resize(synthesise(STORY).samples, (2500, 160))
    breathless = frames[frames.std(axis=1) > 0.012].ravel()
    talk = television.start_speaking(Clip("television", breathless, 0, len(breathless) / RATE))
    await until(lambda: television.shown(from_agent=False), "the television's words")

    await ada.speak("play-the-beatles.flac")
    replied = await room.wait_for_event("replied")

    assert not talk.finished
    assert (replied["text"], replied["interrupted"]) == ("Here they are.", False)
    assert room.events("heard")[0]["speaker"] == "Ada"


@simulated
async def test_an_announcement_is_spoken(room, llm):
    phone = await room.join()

    assert (await room.say("Dinner is ready.")).heard
    assert "dinner" in (await phone.listen()).words


@simulated
async def test_its_own_voice_from_a_loudspeaker_starts_no_turn_and_a_person_is_still_heard(room, llm):
    llm.responder = lambda body: "Here they are." if "eatles" in last_user_text(body) else STORY
    phone = await room.join()
    await room.join("Tablet", echo=0.5)
    await asyncio.sleep(1)

    await phone.type("Tell me a story.")
    await phone.wait_for_sound()
    await asyncio.sleep(5)
    assert len(room.events("heard")) == 1 and not room.events("interrupted")
    await phone.speak("play-the-beatles.flac")

    await room.wait_for_event("replied", text="Here they are.")
    await asyncio.sleep(1.5)
    assert [event["speaker"] for event in room.events("heard")] == ["Ada", "Ada"]


@simulated
async def test_a_message_past_its_limit_gets_a_notice_and_the_next_turn_works(room, llm):
    llm.responder = lambda _: "Still here."
    phone = await room.join(microphone=False)

    await phone.type("word " * 1000)
    await room.wait_for_event("fault", code="too_long")
    await phone.type("Hello?")

    await room.wait_for_event("replied", text="Still here.")
    assert room.events("replied", kind="notice")
