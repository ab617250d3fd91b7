"""Speaking, typing and interrupting, through the real processes."""

import asyncio

import pytest

from tests.support.recordings import likeness
from tests.support.scripted_model import last_user_text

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
async def test_two_rooms_talk_at_once_and_neither_hears_of_the_other(house, llm, room):
    llm.responder = lambda body: (
        "Bridges are old." if "ridge" in last_user_text(body) else "Lamps are bright."
    )
    kitchen, study = await asyncio.gather(house.join(f"{room}-a"), house.join(f"{room}-b", "Ben"))

    await asyncio.gather(
        kitchen.speak("how-old-is-the-brooklyn-bridge.flac"), study.speak("Who invented the lamp?")
    )
    in_kitchen, in_study = await asyncio.gather(kitchen.listen(), study.listen())
    await asyncio.gather(house.ask(f"{room}-a", "And then?"), house.ask(f"{room}-b", "What else?"))

    assert "old" in in_kitchen.words and "bright" in in_study.words
    prompts = [str(body["messages"][1:]).lower() for body in llm.requests]
    assert any("bridge" in prompt and "and then" in prompt for prompt in prompts)
    assert any("lamp" in prompt and "what else" in prompt for prompt in prompts)
    assert not any("bridge" in prompt and "lamp" in prompt for prompt in prompts)


async def test_a_tap_interrupts(house, llm, room):
    llm.responder = lambda _: STORY
    phone = await house.join(room)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await phone.rpc("roomtone.interrupt")

    assert (await house.wait_for_event(room, "replied"))["interrupted"]
    await phone.wait_for_state("listening")


async def test_a_program_is_answered_in_an_empty_room_but_nothing_is_heard(house, llm, room):
    llm.responder = lambda _: "It costs **$4**."
    await house.api("PATCH", f"/api/rooms/{room}", {})

    assert (await house.ask(room, "How much?"))["reply"] == "It costs **$4**."
    assert await house.say(room, "Dinner is ready.") == {"heard": False}
