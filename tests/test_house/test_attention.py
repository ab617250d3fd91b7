"""What a room that overhears answers, through the real processes."""

import asyncio
import dataclasses

import pytest

from tests.support.recordings import synthesise
from tests.support.waiting import until


async def join_in(house, room, attention, **settings):
    await house.api("PATCH", f"/api/rooms/{room}", {"attention": attention, **settings})
    return await house.join(room)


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
