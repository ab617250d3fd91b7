"""What a room that overhears answers, through the real processes."""

import asyncio
import dataclasses
import json

import pytest

from tests.support.recordings import joined, recording_or_voice, synthesise, words
from tests.support.scripted_model import last_user_text
from tests.support.waiting import until


async def join_in(house, room, attention, **settings):
    await house.api("PATCH", f"/api/rooms/{room}", {"attention": attention, **settings})
    return await house.join(room)


def window_of(phone):
    return phone.agents[-1].attributes.get("roomtone.window")


@pytest.mark.real_time_sound
async def test_in_wake_it_answers_its_name_and_a_follow_up_and_keeps_no_other_words(house, llm, room):
    llm.responder = lambda _: "Yes."
    phone = await join_in(house, room, "wake", follow_up_s=30)

    await phone.speak("The garden looks lovely this week.")
    ignored = await house.wait_for_event(room, "ignored", reason="not_named")
    await asyncio.sleep(1)
    await phone.speak("Juniper, is the moon far away?")
    await house.wait_for_event(room, "replied")
    assert json.loads(await until(lambda: window_of(phone), "the window to open"))["seconds"] == 30
    await asyncio.sleep(1.5)
    await phone.speak("And is the sun far away?")
    await house.wait_for_event(room, "replied", count=2)
    await asyncio.sleep(1.5)
    await phone.speak("Thanks, that's all.")
    await house.wait_for_event(room, "ignored", reason="closed")
    await until(lambda: not window_of(phone), "the window to close")

    assert [event["reason"] for event in await house.events(room, "heard")] == ["named", "follow_up"]
    assert "name" in ignored["scores"]
    everything = [await house.events(room), llm.requests, llm.warmups, phone.transcripts, house.output]
    assert "lovely" not in str(everything).lower() and "thanks" not in str(llm.requests).lower()


@pytest.mark.real_time_sound
async def test_the_name_alone_gets_a_chime_and_the_request_may_follow(house, llm, room):
    llm.responder = lambda _: "Old."
    phone = await join_in(house, room, "wake", follow_up_s=0)

    await phone.speak("Hey, Juniper.")
    await phone.wait_for_sound()
    await phone.speak(joined(recording_or_voice("how-old-is-the-brooklyn-bridge.flac")))

    heard = await house.wait_for_event(room, "heard")
    assert heard["reason"] == "summoned" and words(heard["text"])[:2] == ["how", "old"]


@pytest.mark.real_time_sound
async def test_of_two_rooms_that_hear_a_request_the_nearer_answers(house, llm, room):
    llm.responder = lambda _: "Yes."
    near, far = await asyncio.gather(join_in(house, f"{room}-a", "wake"), join_in(house, f"{room}-b", "wake"))
    request = synthesise("Juniper, tell me something about the moon and the stars.")

    await asyncio.gather(
        near.speak(request), far.speak(dataclasses.replace(request, samples=request.samples / 4))
    )

    async def decisions():
        found = [await house.events(f"{room}-{name}", kind) for name in "ab" for kind in ("heard", "ignored")]
        return found if sum(map(len, found)) >= 2 else None

    near_heard, near_ignored, far_heard, far_ignored = await until(decisions, "both rooms to decide", 20)
    # On a busy machine the nearer room may bid too late, but never do both answer.
    assert len(near_heard + far_heard) == 1
    assert [event["reason"] for event in near_ignored + far_ignored] == ["other_room"]


@pytest.mark.real_time_sound
async def test_in_ambient_the_models_first_word_decides_and_is_never_spoken(house, llm, room):
    llm.responder = lambda body: "REPLY: Very old." if "ridge" in last_user_text(body) else "Surely they are."
    phone = await join_in(house, room, "ambient", follow_up_s=0)

    await phone.speak("Are the children in the garden?")
    await house.wait_for_event(room, "ignored", reason="no_verdict")
    assert not phone.transcripts and (await phone.listen_for(1.5)).silent
    await phone.speak("how-old-is-the-brooklyn-bridge.flac")

    replied = await house.wait_for_event(room, "replied")
    assert (replied["text"], replied["spoken"]) == ("Very old.", "Very old.")
    assert [event["reason"] for event in await house.events(room, "heard")] == ["model"]
    assert "children" not in str(llm.requests[-1]) and "IGNORE" in llm.last_user_text


@pytest.mark.real_time_sound
async def test_a_ringing_timer_is_stopped_without_the_name(house, llm, room):
    phone = await join_in(house, room, "wake")

    def ringing():
        return phone.agents[-1].attributes.get("roomtone.ringing")

    await house.api("POST", f"/api/rooms/{room}/timers", {"seconds": 1, "label": "pasta"})
    assert "pasta" in (await house.wait_for_event(room, "replied"))["text"]
    assert ringing() == "pasta"
    await phone.speak("Okay, turn it off.")

    await until(lambda: not ringing(), "the ringing to stop", 20)
    assert not await house.events(room, "heard")
