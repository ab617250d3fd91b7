"""Words that are near to a request for a change, and ask for less or for none."""

import pytest


@pytest.mark.parametrize(
    "said",
    [
        "Delete the list item about the dentist.",
        "Delete the list camping.",
        "Wipe all dairy from the list.",
        "Clear the shopping list except for the jam.",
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
