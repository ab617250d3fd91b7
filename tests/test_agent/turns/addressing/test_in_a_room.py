"""What a room that overhears answers, through its whole agent in virtual time."""

import asyncio
import json

from roomtone.model_choice import SMALL_MODEL
from roomtone_cli.llm.choosing import TUNED_PREFIX
from tests.support.recordings import joined, recording_or_voice, words
from tests.support.scripted_model import last_user_text
from tests.support.simulation import simulated
from tests.support.waiting import until


def window_of(phone):
    return phone.agents[-1].attributes.get("roomtone.window")


@simulated
async def test_in_wake_it_answers_its_name_and_a_follow_up_and_keeps_no_other_words(room, llm):
    llm.responder = lambda _: "Yes."
    phone = await room.join(attention="wake", follow_up_s=30)

    await phone.speak("The garden looks lovely this week.")
    ignored = await room.wait_for_event("ignored", reason="not_named")
    await asyncio.sleep(1)
    await phone.speak("Juniper, is the moon far away?")
    await room.wait_for_event("replied")
    assert json.loads(await until(lambda: window_of(phone), "the window to open"))["seconds"] == 30
    await asyncio.sleep(1.5)
    await phone.speak("And is the sun far away?")
    await room.wait_for_event("replied", count=2)
    await asyncio.sleep(1.5)
    await phone.speak("Thanks, that's all.")
    await room.wait_for_event("ignored", reason="closed")
    await until(lambda: not window_of(phone), "the window to close")

    assert [event["reason"] for event in room.events("heard")] == ["named", "follow_up"]
    assert "name" in ignored["scores"]
    everything = [room.received, llm.requests, llm.warmups, phone.transcripts, room.log]
    assert "lovely" not in str(everything).lower() and "thanks" not in str(llm.requests).lower()


@simulated
async def test_the_name_alone_gets_a_chime_and_the_request_may_follow(room, llm):
    llm.responder = lambda _: "Old."
    phone = await room.join(attention="wake", follow_up_s=0)

    await phone.speak("Hey, Juniper.")
    await phone.wait_for_sound()
    await phone.speak(joined(recording_or_voice("how-old-is-the-brooklyn-bridge.flac")))

    heard = await room.wait_for_event("heard")
    assert heard["reason"] == "summoned" and words(heard["text"])[:2] == ["how", "old"]


@simulated
async def test_in_ambient_the_models_first_word_decides_and_is_never_spoken(room, llm):
    llm.responder = lambda body: "REPLY: Very old." if "ridge" in last_user_text(body) else "Surely they are."
    phone = await room.join(attention="ambient", follow_up_s=0)

    await phone.speak("Are the children in the garden?")
    await room.wait_for_event("ignored", reason="no_verdict")
    assert not phone.transcripts and (await phone.listen_for(1.5)).silent
    await phone.speak("how-old-is-the-brooklyn-bridge.flac")

    replied = await room.wait_for_event("replied")
    assert (replied["text"], replied["spoken"]) == ("Very old.", "Very old.")
    assert [event["reason"] for event in room.events("heard")] == ["model"]
    assert "children" not in str(llm.requests[-1]) and "IGNORE" in llm.last_user_text


async def only_the_request_is_answered(room, after):
    phone = await room.join(attention="ambient", follow_up_s=0)
    await phone.speak(after)
    await room.wait_for_event("ignored", reason="no_verdict")
    assert (await phone.listen_for(1.5)).silent  # Sooner, and the next words would continue these.
    await phone.speak("how-old-is-the-brooklyn-bridge.flac")
    assert (await room.wait_for_event("replied"))["spoken"] == "Very old."
    assert len(room.events("heard")) == 1


@simulated
async def test_in_ambient_the_encoder_judges_where_the_model_gives_no_verdict(room, llm):
    llm.responder = lambda body: "Hmm, let me see." if "IGNORE" in last_user_text(body) else "Very old."

    await only_the_request_is_answered(room, after="Did you remember to feed the cat?")

    assert "cat" not in room.events("heard")[0]["text"]


@simulated
async def test_in_ambient_the_small_model_is_not_asked_for_a_verdict(room, llm):
    room.model_name = TUNED_PREFIX + SMALL_MODEL
    llm.responder = lambda body: "IGNORE" if "IGNORE" in last_user_text(body) else "Very old."

    await only_the_request_is_answered(room, after="What time did you get home last night?")

    assert "last night" not in str(llm.requests)


@simulated
async def test_in_ambient_a_question_to_somebody_is_not_taken_up_with_the_words_after_it(room, llm):
    llm.responder = lambda body: "Hmm, let me see."
    phone = await room.join(attention="ambient")

    await phone.speak("Did you remember to feed the cat?")
    await room.wait_for_event("ignored", reason="no_verdict")
    await phone.speak("how-old-is-the-brooklyn-bridge.flac")

    await phone.listen_for(3)
    assert not [event for event in room.events("heard") if "cat" in event["text"]]
