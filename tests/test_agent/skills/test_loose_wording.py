"""Words that are near to a request for a change, and ask for less or for none."""

import pytest

from agent.lang.english.requests.running_timers import reminders_meant
from agent.lang.english.requests.sentences import core_of


@pytest.mark.parametrize(
    "said",
    [
        "Delete the list item about the dentist.",
        "Delete the list camping.",
        "Wipe all dairy from the list.",
        "Clear the shopping list except for the things that we need.",
        "All the frozen things should be taken off the list.",
        "Read back to me my to-do list.",
        "Let's go through the shopping list.",
        "On the shopping list did I put rice?",
        "Get rid of an item on the list.",
        "Turn off any early alarms after Monday.",
    ],
)
async def test_no_list_is_changed_and_nothing_is_set(say, said):
    await say("Add jam and tea to the shopping list.")
    before = await say.household.lists()
    await say(said)
    assert say.route.skill == "talk" or not say.route.steps[0].request.action.startswith("set_")
    assert await say.household.lists() == before


async def test_another_rooms_speaker_is_not_this_one(say):
    await say("Turn up the volume on the guest room speaker.")
    assert say.route.skill != "control"


@pytest.mark.parametrize(
    "said",
    [
        "I don't need the shopping list read out.",
        "Drop the shopping list off at Ben's.",
        "I might delete the shopping list.",
        "Ben wants to delete the shopping list.",
        "Clear the shopping list tomorrow.",
    ],
)
@pytest.mark.parametrize(("answer", "left"), [("No.", ["shopping"]), ("Yes.", [])])
async def test_a_list_is_cleared_on_doubtful_words_only_after_a_yes(say, said, answer, left):
    await say("Add jam to the shopping list.")
    assert await say(said) == "Shall I clear the shopping list?"
    assert await say.household.list_names() == ["shopping"]
    await say(answer)
    assert await say.household.list_names() == left


@pytest.mark.parametrize(
    "said",
    [
        "I don't need the reminders read out.",
        "I don't want my reminders shown.",
        "Stop reading the reminders.",
        "Turn the alarm sound off.",
    ],
)
async def test_less_of_hearing_about_them_cancels_and_sets_nothing(say, said):
    await say("Remind me in an hour to ring Ben.")
    assert not (await say(said) or "").endswith("?")
    assert [timer.label for timer in await say.household.timers()] == ["ring Ben"]


@pytest.mark.parametrize(
    "said",
    [
        "What did I ask to be reminded of?",
        "List everything I wanted to remember.",
        "What's on my list of things to remember?",
        "I had some reminders, what were they?",
    ],
)
async def test_reminders_are_read_however_they_are_asked_for(say, said):
    await say("Remind me in an hour to ring Ben.")
    assert "ring Ben" in await say(said)


def test_a_word_that_a_recogniser_repeats_does_not_hang_the_reader():
    assert reminders_meant(core_of(f"What did I want to remember {'something ' * 36}else?")) is None


async def test_with_no_reminders_what_was_to_be_remembered_may_be_a_memory(say):
    await say("Remember that the key is in the shed.")
    await say("List everything I wanted to remember.")
    assert say.route.skill != "timers"


@pytest.mark.parametrize(
    "said", ["Remember that I like this track.", "Note that this is our favourite song."]
)
async def test_no_memory_points_at_what_happens_to_be_playing(say, said):
    await say(said)
    assert await say.household.memories() == []


@pytest.mark.parametrize(
    "said",
    [
        "No need to set an alarm for 7.",
        "No need to remind me at 5 to call Ben.",
        "No need to add milk to the list.",
        "No need to turn it up.",
        "Stop turning the volume up.",
        "Quit lowering your voice.",
        "No more sound please.",
        "No need to wake me at 7.",
        "Forget about waking me at 7.",
        "Quit reminding me about the bins on Monday.",
        "Is anything set to wake me at 7?",
        "Thanks for waking me at 7.",
        "Thanks for the five minute timer.",
        "You were supposed to wake me at 7.",
        "I should have set an alarm for 7.",
        "My neighbour's dog will wake me at 5.",
        "The baby is going to wake me at 5.",
        "Ben will add milk to the list.",
        "I'll add milk to the list myself.",
    ],
)
async def test_what_is_waived_or_only_reported_is_not_done(say, said):
    await say("Wake me at 6 am.")
    before = await say.household.timers(), await say.household.rooms()
    await say(said)
    assert (await say.household.timers(), await say.household.rooms()) == before
    assert await say.household.list_names() == []
