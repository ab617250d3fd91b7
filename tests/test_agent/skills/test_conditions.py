"""A request with an "if" or a "when" that no skill can keep to."""

import pytest


@pytest.fixture
async def stored(say):
    await say("Add milk and eggs to the shopping list.")
    await say("Set a pasta timer for ten minutes.")
    await say("What time is it?")

    async def stored():
        household = say.household
        return await household.timers(), await household.lists(), await household.rooms()

    return stored


@pytest.mark.parametrize(
    "said",
    [
        "Remove milk from the list if we have some.",
        "Remove milk and eggs from the list, unless Ben wants them.",
        "Take the eggs off the list when I get home.",
        "Take the eggs off the list tomorrow.",
        "Add bread to the list if we're out.",
        "Clear the shopping list after I've been to the shop.",
        "Cancel the timer when the pasta is done.",
        "Wake me at 7 if it's sunny.",
        "I need an alarm for 6 unless it's a holiday.",
        "Set a timer for ten minutes as soon as the water boils.",
        "Turn the volume down if the baby is asleep.",
    ],
)
async def test_it_is_not_done_regardless(say, stored, said):
    before = await stored()
    assert (await say(said)).startswith("I can't check that or wait for it")
    assert await stored() == before


@pytest.mark.parametrize(
    "said, opening",
    [
        ("Remove milk from the shopping list if it's on there.", "Removed milk"),
        ("Add bread to the list if I haven't already.", "Added bread"),
        ("Add bread to the list if it's not too much trouble.", "Added bread"),
        ("Add bread to the list when you have a minute.", "Added bread"),
        ("Add bread to the list for when I go shopping.", "Added bread"),
        ("Add call Ben if it rains to my to-do list.", "Added call Ben if it rains"),
        ("Stop the timer if it's still running.", "Cancelled"),
        ("Set an alarm for 7 so I'm up when Ben comes.", "Alarm set"),
        ("Set a timer for five minutes and let me know when it goes off.", "Timer set"),
        ("Set a timer for five minutes to see if it has cooled.", 'Timer "see if it has cooled"'),
        ("Tell me when two minutes are up.", "Timer set"),
        ("Remind me at 8 to take an umbrella if it rains.", "I'll remind you"),
        ("Speak up, I can't hear you when the fan is on.", "Okay, louder"),
    ],
)
async def test_other_ifs_and_whens_do_not_stop_it(say, stored, said, opening):
    before = await stored()
    assert (await say(said)).startswith(opening)
    assert await stored() != before
