"""Answers to the skills' own questions, and words that lean on the turn before."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.everyday_talk import ZONE


async def items(say):
    return {name: [item.text for item in some] for name, some in (await say.household.lists()).items()}


async def rings(say):
    return sorted(
        (timer.due.astimezone(ZONE).strftime("%H:%M"), timer.label, timer.repeat)
        for timer in await say.household.timers()
    )


@pytest.mark.parametrize(
    "said, named",
    [
        ("Add jam.", ["jam"]),
        ("Add sunscreen, please.", ["sunscreen"]),
        ("Add two litres of oat milk.", ["two litres of oat milk"]),
        ("We've run out of foil and cling film.", ["foil", "cling film"]),
        ("I'm running low on dish soap.", ["dish soap"]),
    ],
)
async def test_items_with_no_list_named_are_offered_for_the_shopping_list(say, said, named):
    assert await say(said) == f"Shall I put {' and '.join(named)} on the shopping list?"
    assert await items(say) == {}
    await say("Yes.")
    assert await items(say) == {"shopping": named}


@pytest.mark.parametrize(
    "answer, left", [("No.", {}), ("Whatever.", {}), ("No, the packing list.", {"packing": ["toothpaste"]})]
)
async def test_the_offer_may_be_turned_down_or_given_another_list(say, answer, left):
    await say("Add toothpaste.")
    await say(answer)
    assert await items(say) == left


async def test_a_bare_item_joins_the_list_that_was_just_spoken_of(say):
    for said in ("Add socks to the packing list.", "Add sunscreen.", "Add jam."):
        await say(said)
    assert await say("What's on it?") == "On the packing list: socks, sunscreen and jam."


@pytest.mark.parametrize(
    "said", ["Add a meeting.", "Add this song.", "Add 17.", "I'm out of ideas.", "I'm out of the office."]
)
async def test_what_is_no_thing_is_not_put_on_a_list(say, said):
    await say("Add socks to the packing list.")
    await say(said)
    assert say.route.skill != "lists"


@pytest.mark.parametrize(
    "said",
    [
        "Add two and two.",
        "Add 5 dollars and 7 dollars.",
        "Add five feet and three inches.",
        "Add another item.",
        "Add nothing else.",
        "Add eggs if it rains.",
    ],
)
async def test_a_sum_a_placeholder_or_a_condition_is_no_item(say, said):
    await say("Add jam to the shopping list.")
    await say(said)
    assert await items(say) == {"shopping": ["jam"]}


@pytest.mark.parametrize(
    "said, named",
    [
        ("Add eggs, no, bread.", ["bread"]),
        ("Add yogurt, no sugar.", ["yogurt"]),
        ("Add oat milk, no, eggs to the shopping list.", ["eggs"]),
        ("Put jam and brown rice, sorry, pasta on the shopping list.", ["jam", "pasta"]),
    ],
)
async def test_a_correction_replaces_the_whole_of_the_last_item(say, said, named):
    await say(said)
    assert await items(say) == {"shopping": named}


async def test_an_addition_to_a_story_is_the_models_while_the_story_is_recent(say):
    await say("Tell me a story.")
    assert await say("Add a dragon.") is None
    say.last_reply.at = datetime.now(UTC) - timedelta(hours=1)
    assert await say("Add toothpaste.") == "Shall I put toothpaste on the shopping list?"


@pytest.mark.parametrize(
    "answer, seconds",
    [("Let's do twenty.", 1200), ("How about 3 minutes?", 180), ("Oh I don't know, say half an hour.", 1800)],
)
async def test_a_length_may_be_hedged(say, answer, seconds):
    await say("Set a timer.")
    await say(answer)
    assert [timer.seconds for timer in await say.household.timers()] == [seconds]


@pytest.mark.parametrize(
    "said, answer, label",
    [
        ("Remind me to call Ben.", "Remind me at 5 pm.", "call Ben"),
        ("Set a reminder.", "To call the vet at 5 pm.", "call the vet"),
        ("Remind me to call Ben.", "Remind me to feed the cat at 5 pm.", "feed the cat"),
    ],
)
async def test_a_reminder_keeps_its_task_across_the_question(say, said, answer, label):
    assert await say(said) == "When should I remind you?"
    await say(answer)
    assert await rings(say) == [("17:00", label, None)]


@pytest.mark.parametrize(
    "often, answer, times",
    [
        ("twice a day", "At 8 am and 8 pm.", ["08:00", "20:00"]),
        ("three times a day", "8 am, 2 pm and 8 pm.", ["08:00", "14:00", "20:00"]),
        ("twice a day starting at 8", "Morning and evening.", ["09:00", "18:00"]),
        ("twice daily", "At 7 am.", ["07:00"]),
    ],
)
async def test_several_times_a_day_are_asked_for_and_each_repeats(say, often, answer, times):
    assert await say(f"Remind me to stretch {often}.") == "At what times?"
    await say(answer)
    assert await rings(say) == [(time, "stretch", "FREQ=DAILY") for time in times]


@pytest.mark.parametrize(
    "said, label",
    [
        ("Remind me at 5 pm that the doctor said twice a day.", "the doctor said twice a day"),
        ("Remind me to read from the beginning at 5 pm.", "read from the beginning"),
        ("Remind Sam to feed the cat at 5 pm.", "tell Sam to feed the cat"),
        ("Remind the kids at 5 pm that dinner is ready.", "tell the kids that dinner is ready"),
        ("Remind myself to stretch at 5 pm.", "stretch"),
    ],
)
async def test_a_reminder_rings_once_with_its_whole_task(say, said, label):
    await say(said)
    assert await rings(say) == [("17:00", label, None)]


@pytest.mark.parametrize(
    "answer", ["The ten minute one.", "The 10-minute one.", "The ten.", "The later one."]
)
async def test_a_timer_is_chosen_by_its_length_or_its_order(say, answer):
    await say("Set a five minute timer and a ten minute one.")
    assert (await say("Cancel the timer.")).startswith("Which one")
    await say(answer)
    assert [timer.seconds for timer in await say.household.timers()] == [300]


@pytest.mark.parametrize("answer", ["The eight thirty one.", "The 8:30 one.", "The eight thirty."])
async def test_an_alarm_is_chosen_by_its_time(say, answer):
    await say("Set alarms for 7 am and 8:30 am.")
    assert (await say("Cancel the alarm.")).startswith("Which one")
    await say(answer)
    assert await rings(say) == [("07:00", "", None)]


async def test_one_that_is_named_by_its_time_or_length_is_changed_and_not_the_latest(say):
    await say("Set a timer for two hours.")
    await say("Set a timer for five minutes.")
    assert await say("Add an hour to the two hour one.") == "The timer now has 3 hours left."
    await say("Cancel all timers.")
    for said in ("Set an alarm for 7 am.", "Set an alarm for 9 am.", "Move the 7 am one to 7:30."):
        await say(said)
    assert await rings(say) == [("07:30", "", None), ("09:00", "", None)]


@pytest.mark.parametrize(
    "said, label",
    [
        ("Call it pasta.", "pasta"),
        ("Rename it to boiled eggs.", "boiled eggs"),
        ("Name the timer rice.", "rice"),
        ("Change the name of the ten minute timer to tea.", "tea"),
        ("Call it a day.", ""),
    ],
)
async def test_a_timer_is_renamed_and_runs_on(say, said, label):
    await say("Set a timer for ten minutes.")
    (before,) = await say.household.timers()
    await say(said)
    assert [(timer.label, timer.due) for timer in await say.household.timers()] == [(label, before.due)]
