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


@pytest.mark.parametrize(
    ("said", "label"),
    [
        ("Drop off alarm at 7 am.", "Drop off"),
        ("Bin reminder at 7 am.", "Bin"),
        ("Trash reminder every Tuesday at 7 am.", "Trash"),
        ("End of shift alarm at 7 am.", "End of shift"),
        ("Set school drop off alarm for 7 am.", "school drop off"),
        ("Make a school drop off reminder for 7 am.", "school drop off"),
        ("Create a dentist check up reminder for Friday at 3 pm.", "dentist check up"),
        ("Set a check in reminder for 3 pm.", "check in"),
        ("Set a 5 minute warm up timer.", "warm up"),
        ("Set a time out timer for 5 minutes.", "time out"),
        ("Set up alarm for 8 am.", ""),
        ("Set a work reminder at 5 pm to call Jo.", "call Jo"),
        ("Set a medicine reminder for 8 pm for Dad.", "medicine for Dad"),
    ],
)
async def test_a_name_is_kept_whole_and_is_no_command(say, said, label):
    await say("Wake me at 7 am.")
    await say("Remind me at 7 am to ring Ben.")
    before = await say.household.timers()
    await say(said)
    after = await say.household.timers()
    assert [timer for timer in after if timer in before] == before
    assert [timer.label for timer in after if timer not in before] == [label]


@pytest.mark.parametrize(
    "said", ["Bin my 7 am alarm.", "Trash tomorrow's alarm.", "Drop the alarm at 7.", "Shut off alarm at 7."]
)
async def test_the_same_words_as_commands_cancel(say, said):
    await say("Set an alarm for 7 am tomorrow.")  # Before seven, one with no day is today's.
    assert len(await say.household.timers()) == 1
    await say(said)
    assert await say.household.timers() == []


@pytest.mark.parametrize(
    ("said", "paused"),
    [
        ("Turn on my 7 am alarm.", [False]),
        ("Turn my 7 am alarm on.", [False]),
        ("Switch on the alarm for 7.", [False]),
        ("Activate my 7 am alarm.", [False]),
        ("Turn on my 8 am alarm.", [False, True]),
        ("Turn on an alarm for 7 am.", [False, True]),
        ("Turn on the alarm for 7 on weekends.", [False, True]),
    ],
)
async def test_an_alarm_that_is_turned_on_by_its_time_is_the_one_that_was_turned_off(say, said, paused):
    await say("Wake me at 7 am on weekdays.")
    await say("Turn off my alarm.")
    await say(said)
    assert sorted(timer.paused for timer in await say.household.timers()) == paused


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("wait a minute cancel the timer", []),
        ("oh hang on a second can you cancel the timer", []),
        ("one second set a timer for ten minutes", [300, 600]),
        ("wait ten minutes then cancel the timer", [300]),
        ("Look up timer for 5 minutes.", [300]),
        ("Set three alarms five minutes apart starting at 7.", [300]),
    ],
)
async def test_a_length_counts_only_for_what_it_is_said_of(say, said, left):
    await say("Set a timer for 5 minutes.")
    await say(said)
    assert [timer.seconds for timer in await say.household.timers()] == left


@pytest.mark.parametrize("end", ["and that will be all", "and that's it", "that's everything"])
async def test_signing_off_is_no_item(say, end):
    await say(f"Add jam to the list {end}.")
    assert [item.text for item in (await say.household.lists())["shopping"]] == ["jam"]
