"""Undoing by voice, and whose things "my" means."""

import pytest

from agent.lang.errors import ToolError
from agent.skills.room_skills import RoomSkills
from tests.support.everyday_talk import Talk, router


async def state(say) -> list:
    return [await say.household.lists(), await say.household.timers(), await say.household.memories()]


@pytest.mark.parametrize(
    ("words", "undoing", "told"),
    [
        ("Take the milk off the list.", "Undo.", "Put milk back on the shopping list."),
        ("Clear the shopping list.", "Undo that.", "Put milk and eggs back on the shopping list."),
        ("Tick off the milk.", "Cancel that.", "Unticked milk on the shopping list."),
        ("Add milk to the list.", "Cancel that.", "Milk was already on the shopping list."),
        ("Add eggs and jam to the list.", "Scratch that.", "Ticked eggs off the shopping list. Removed jam"),
        ("Cancel the pasta timer.", "Bring it back.", "Put back the pasta timer."),
        ("Add five minutes to the pasta timer.", "Undo.", "The pasta timer has 20 minutes left."),
        ("Forget about the key.", "Undo.", "I still remember that the key is under the mat."),
        ("Remember that the key is under the mat.", "Cancel that.", "I still remember"),
        ("Remember that the bins go out on Monday.", "Forget that.", "I've forgotten that the bins"),
    ],
)
async def test_a_new_agent_undoes_it_and_no_more(say, words, undoing, told):
    for setting_up in (
        "Add milk and eggs to the shopping list.",
        "Tick off the eggs.",
        "Set a pasta timer for 20 minutes.",
        "Remember that the key is under the mat.",
    ):
        await say(setting_up)
    before = await state(say)
    await say(words)
    say.skills = RoomSkills(router(), say.api, say, say.kept)
    assert (await say(undoing)).startswith(told)
    assert await state(say) == before


async def test_undo_goes_back_step_by_step_also_past_talk_and_to_the_page(say, door, monkeypatch):
    await door.api("POST", "/api/lists/packing", {"text": "socks"})
    await say("Louder.")
    await say("How far is the moon?")
    assert await say("Undo.") == "Changed the volume back."
    assert await say("Undo.") == "Removed socks from the packing list."
    monkeypatch.setattr("token_server.store.changes.UNDO_S", 0)
    assert (await say("Undo.")).startswith("There's nothing to undo")


async def test_forget_that_does_not_bring_back_what_was_just_forgotten(say):
    await say("Remember that the key is under the mat.")
    await say("Forget about the key.")
    assert await say("Forget that.") == ""
    assert await say.household.memories() == []


async def test_the_second_half_of_a_request_takes_back_what_the_first_removed(say):
    for name in ("shopping", "packing"):
        await say.household.add_item(name, "soap" if name == "packing" else "hand soap")
    await say("Clear the shopping list.", "same")
    await say("Clear the packing list.", "same")
    assert list(await say.household.lists()) == ["shopping"]


async def test_a_new_agent_takes_the_answer_to_an_old_question_but_not_a_guests(say):
    assert await say("Set an alarm for Friday.") == "For what time?"
    guest = Talk(say.api, "study", "Guest", "guest-0123456789ab")
    guest.skills, guest.last_reply = RoomSkills(router(), say.api, guest, say.kept), say.last_reply
    assert await guest("Seven thirty.") is None
    say.skills = RoomSkills(router(), say.api, say, say.kept)
    assert (await say("Seven thirty in the morning.")).startswith("Alarm set for 7:30 AM")


async def test_a_softer_voice_cannot_have_everything_forgotten(say):
    for fact in ("the key is under the mat", "the bins go out on Monday"):
        await say(f"Remember that {fact}.")
    question = await say("Forget everything.", level=0.2)
    assert await say("Yes.", level=0.02) == await say("Yes.", level=0.02) == question
    assert await say("Yes.", level=0.1) == "I've forgotten all 2."


async def test_my_means_the_speakers(say, door):
    device = (await door.api("GET", "/api/me", headers=await door.pair(name="Ben")))["device"]
    ben = Talk(say.api, "study", "Ben", device["id"])
    for fact in ("my birthday is in May", "Sam's birthday is in June", "the wifi password is otter"):
        await say(f"Remember that {fact}.")

    assert await ben("Forget my birthday.") == "I don't remember anything about your birthday."
    with pytest.raises(ToolError, match="don't remember"):
        await ben.call("memory", request="Lose my birthday", action="forget", text="birthday")
    assert await ben.recall("When is my birthday?") == ""
    assert "otter" in await ben.recall("What is my wifi password?")
    assert "May" in await ben("What do you remember about Ada's birthday?")

    await ben("Remember that my birthday is in March.")
    assert await say("Forget my birthday.") == "I've forgotten that your birthday is in May."
    assert len(await say.household.memories()) == 3

    await ben("Set an alarm for seven.")
    assert (await say("Cancel all my alarms.")).startswith("That isn't yours: Ben set")
    assert (await ben("Cancel my alarm.")).startswith("Cancelled")


@pytest.mark.parametrize(
    "words",
    [
        "What do you remember?",
        "What do you remember about the safe?",
        "Forget everything.",
        "What's on the shopping list?",
        "Clear the shopping list.",
        "What reminders do I have?",
        "Cancel all my reminders.",
        "Undo.",
    ],
)
async def test_a_guest_learns_and_changes_nothing_by_asking(say, words):
    for secret in ("Remember that the safe's code is 4821.", "Add 4821 stamps to the shopping list."):
        await say(secret)
    await say.household.set_timer("study", kind="reminder", label="ring 4821", seconds=600)
    before = await state(say)
    guest = Talk(say.api, "study", "Guest", "guest-0123456789ab")
    guest.skills = say.skills
    assert "4821" in await say.recall("What is the safe's code?")

    assert "4821" not in f"{await guest(words)} {await guest.recall('What is the code of the safe?')}"
    assert await state(say) == before


async def test_an_answer_with_a_pause_in_it_is_still_the_answer(say):
    await say("Set a timer.")
    await say("Two.", "same")
    assert await say("Two hours.", "same") == "Timer set for 2 hours."
    assert [timer.seconds for timer in await say.household.timers()] == [7200]


async def test_the_answer_to_a_question_reaches_only_what_the_question_was_about(say, door):
    device = (await door.api("GET", "/api/me", headers=await door.pair(name="Ben")))["device"]
    ben = Talk(say.api, "study", "Ben", device["id"])
    for who, things in ((say, ("tea", "rice")), (ben, ("eggs",))):
        for thing in things:
            await who(f"Remember that I like {thing}.")
            await who(f"Set a {thing} timer for an hour.")

    assert (await say("Clear my memories.")).startswith("That's 2 memories.")
    await say("Yes.")
    assert (await say("Cancel my timer.")).startswith("Which one")
    await say("Both.")
    assert [memory.text for memory in await say.household.memories()] == ["I like eggs"]
    assert [timer.label for timer in await say.household.timers()] == ["eggs"]


async def test_a_reply_that_was_kept_to_be_said_again_is_dropped_by_a_forgetting(say):
    await say("Remember that the bike lock opens with 482193.")
    for is_forgotten in (False, True):
        await say("What do you remember?")
        await say("Louder.")
        if is_forgotten:
            say.skills.forget()
        assert ("482193" not in await say("Say that again.")) == is_forgotten
