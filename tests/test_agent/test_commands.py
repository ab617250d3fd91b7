"""The token server's commands, the queue of turns and their deadlines, in virtual time."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from agent.dialog.turn_queue import MOST_WAITING, POLITE_WAIT_S
from agent.runtime.clock import now
from roomtone import link
from roomtone.events import Heard, Replied, new_id
from roomtone.forgetting import Forgotten
from roomtone.household import Memory
from roomtone.rooms import RoomSettings
from tests.support.scripted_model import last_user_text
from tests.support.simulation import simulated


def ask(text):
    return link.Ask(turn_id=new_id(), text=text, speaker="A program", asker="key")


@simulated
async def test_questions_are_answered_in_order_and_one_too_many_is_told_so(room, llm):
    llm.responder = lambda body: f"{last_user_text(body).split()[-1]}."
    llm.first_token_s = 1
    await room.join(microphone=False)
    fitting = range(MOST_WAITING + 1)

    *answers, last = await asyncio.gather(*(room.done(ask(f"Say {n}"), 120) for n in [*fitting, 99]))

    expected = [f"{number}." for number in fitting]
    assert (
        [answer.reply for answer in answers] == [each["text"] for each in room.events("replied")] == expected
    )
    assert last.reply and room.events("fault", code="busy", turn_id=last.turn_id)


@simulated
async def test_an_announcement_lets_a_person_finish(room, llm):
    llm.responder = lambda _: "Yes."
    phone = await room.join()
    phone.start_speaking("Is the moon further away than the clouds are?")
    await asyncio.sleep(1)

    await room.say("Dinner is ready.")

    assert [event["text"] for event in room.events("replied")] == ["Yes.", "Dinner is ready."]


@simulated
async def test_an_announcement_does_not_wait_for_somebody_who_never_finishes(room, llm):
    phone = await room.join()
    await phone.rpc("roomtone.hold", "down")
    await phone.speak("Tell me about the")
    sent_at = now()

    await room.send(link.Say(turn_id=new_id(), text="Dinner is ready."))

    assert POLITE_WAIT_S < await phone.wait_for_sound() - sent_at < POLITE_WAIT_S + 1


@simulated
async def test_forgetting_ends_the_reply_and_empties_the_next_prompt(room, llm):
    llm.responder = lambda _: "Once there was a lighthouse on a rock. Its keeper painted it every spring."
    phone = await room.join(microphone=False)
    await phone.type("Tell me a story.")
    await phone.wait_for_sound()

    await room.send(link.Forget())
    await room.done(ask("What else?"))

    assert room.events("replied")[0]["interrupted"]
    assert len(llm.requests[-1]["messages"]) == 2 and "story" not in llm.last_user_text


@simulated
async def test_new_settings_hold_from_the_next_words_on(room, llm):
    phone = await room.join()

    await room.send(link.SettingsChanged(settings=RoomSettings(attention="wake")))
    await phone.speak("The garden looks lovely this week.")

    await room.wait_for_event("ignored", reason="not_named")
    assert not llm.requests


@pytest.mark.parametrize(("age_s", "replies"), [(5, ["Far."]), (120, [])])
@simulated
async def test_a_request_that_an_earlier_agent_died_on_is_answered_while_it_is_fresh(
    room, llm, age_s, replies
):
    llm.responder = lambda _: "Far."
    at = datetime.now(UTC) - timedelta(seconds=age_s)
    room.welcome.history = [Heard(turn_id="t", text="Is it far?", speaker="Ada", source="typed", at=at)]

    await room.join(microphone=False)
    await asyncio.sleep(10)

    assert [event["text"] for event in room.events("replied", turn_id="t")] == replies
    assert not room.events("heard")


@pytest.mark.parametrize(("attention", "notices"), [("open", 1), ("wake", 0)])
@simulated
async def test_it_owns_up_to_an_outage_unless_the_room_overhears(room, llm, attention, notices):
    room.welcome.after_outage = True

    await room.join(attention=attention)
    await asyncio.sleep(20)

    assert len(room.events("fault", code="was_away")) == len(room.events("replied", kind="notice")) == notices


@pytest.mark.parametrize("is_erased", [True, False], ids=["erased", "brought back"])
@simulated
async def test_an_agent_that_missed_how_a_forgetting_ended_learns_it_from_its_welcome(room, llm, is_erased):
    past = [
        Heard(turn_id="told", text="The bike lock opens with 482193.", speaker="Ada"),
        Replied(turn_id="told", text="Noted.", spoken="Noted."),
    ]
    memory = Memory(id="lock", text="the bike lock opens with 482193", at=datetime.now(UTC))
    room.welcome.history, room.welcome.forgotten = past, [Forgotten(memory=memory, at=datetime.now(UTC))]
    await room.join(microphone=False)

    await room.send(link.Welcome(settings=RoomSettings(), history=[] if is_erased else past))
    await room.done(ask("How does it open?"))

    assert ("482193" not in str(llm.requests[-1]["messages"])) == is_erased
