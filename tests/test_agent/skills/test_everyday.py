"""Conversations, against the real routes and store."""

import asyncio
from contextlib import aclosing
from zoneinfo import ZoneInfo

import pytest

from agent.lang.errors import ToolError
from agent.skills.household import Api
from agent.skills.room_skills import RoomSkills
from tests.support.everyday_talk import Talk, router
from tests.support.stand_in_livekit import StandInLiveKit


async def test_several_timers_are_set_told_changed_and_cancelled(say):
    assert await say("How long on the pasta?") is None
    assert await say("Set a pasta timer for 20 minutes.") == "Pasta timer set for 20 minutes."
    assert await say("Timer, an hour and a half.") == "Timer set for 1 hour and 30 minutes."
    assert await say("How long on the pasta?") == "The pasta timer has 20 minutes left."
    assert await say("Add five minutes to the pasta timer.") == "The pasta timer now has 25 minutes left."
    assert "only 25 minutes left" in await say("Take an hour off the pasta timer.")
    assert (await say("What timers are running?")).startswith("You have 2 timers set. The pasta timer has")
    assert (await say("Cancel the rice timer.")).startswith("I can't find that one.")
    assert await say("Cancel the timer.") == "Which one: the pasta timer or the 1 hour 30 minute timer?"
    assert await say("The pasta one.") == "Cancelled the pasta timer."
    assert [timer.seconds for timer in await say.household.timers()] == [5400]


async def test_an_alarm_is_set_and_moved_in_the_households_zone(say):
    assert (await say("Set an alarm for half past six tomorrow.")).startswith(
        "Alarm set for 6:30 AM tomorrow"
    )
    assert "7 AM tomorrow" in await say("Move my alarm to seven.")
    (alarm,) = await say.household.timers()
    assert f"{alarm.due.astimezone(ZoneInfo('UTC')):%H:%M}" == "01:30"
    assert "none in this room" in await Talk(say.api, "home")("Cancel my alarm.")
    assert await say("Cancel my 7 a.m. alarm.") == "Cancelled the 7 AM alarm."


async def test_it_asks_for_what_is_missing_and_takes_only_a_prompt_answer(say):
    assert await say("Remind me to call my mum.") == "When should I remind you?"
    assert await say("In twenty minutes.") == "I'll remind you in 20 minutes: call your mum."
    assert await say("Set a timer.") == "For how long?"
    assert await say("Ten.") == "Timer set for 10 minutes."
    assert await say("Actually, make it fifteen minutes.") == "The timer now has 15 minutes left."
    await say("Set a timer.")
    await say("How old is the moon?")
    assert await say("Ten minutes.") is None


async def test_cancel_that_undoes_only_what_was_just_done(say):
    await say("Set a timer for an hour.")
    assert await say("Cancel that.") == "Cancelled the 1 hour timer."
    await say("Set a timer for an hour.")
    await say("Tell me a story.")
    assert (await say("Cancel that."), say.stops, len(await say.household.timers())) == ("", 1, 1)


async def test_a_turn_that_goes_on_replaces_what_its_first_half_did(say):
    await say("Set a timer for 3 hours.", "same")
    await say("Set a timer for 3 hours and 10 minutes.", "same")
    await say("Set a timer for 3 hours and 10 minutes, please.", "same")
    assert [timer.seconds for timer in await say.household.timers()] == [11400]


async def test_speculation_has_no_effect(say):
    say.is_real.clear()
    for doing in (say("Add milk to the list."), say.call("timer", action="set", when="5 minutes")):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(doing, 0.1)
    assert (await say.household.lists(), await say.household.timers(), say.events) == ({}, [], [])


async def test_what_failed_is_not_confirmed(say, door):
    async with aclosing(Api(door.url, "not the secret, though it is long enough")) as locked_out:
        skills = RoomSkills(router(), locked_out, say, say.kept)
        found = await skills.route(await say.context("Set a timer for ten minutes."))
        said = await skills.perform(found, await say.context(""))
        assert await skills.recall(await say.context("Where is the key?"), set()) == ""
    assert said.startswith("I couldn't")
    assert [(event.name, event.status) for event in say.events] == [("set_timer", "failed")]


async def test_lists(say):
    assert await say("Add oat milk, eggs and bread to my grocery list.") == (
        "Added oat milk, eggs and bread to the shopping list."
    )
    await say("Put call the bank on my to-do list.")
    assert await say("Tick off the milk.") == "Ticked oat milk off the shopping list."
    assert await say("Take the egg and the jam off the shopping list.") == (
        "Removed eggs from the shopping list. I can't find jam on the shopping list."
    )
    assert await say("What's on the shopping list?") == "On the shopping list: bread."
    assert (await say("Is there bread on the list?")).startswith("Yes")
    assert await say("What's on the bestseller list?") is None
    assert (await say("Clear the list.")).startswith("Which list")
    assert await say("The shopping list.") == "Cleared 2 items from the shopping list."
    assert list(await say.household.lists()) == ["to-do"]


@pytest.mark.parametrize(
    "said, shopping, market",
    [
        ("Replace milk with oat milk on the shopping list.", "eggs,oat milk", ""),
        ("Add cream instead of milk to the shopping list.", "eggs,cream", ""),
        ("Add cream instead of gin to the shopping list.", "milk,eggs,cream", ""),
        ("Add figs but not dates to the shopping list.", "milk,eggs,figs", ""),
        ("Move the eggs to the market list.", "milk", "eggs"),
        ("Move eggs from my shopping list to my market list.", "milk", "eggs"),
        ("Take the eggs off the list and put them on the market list.", "milk", "eggs"),
        ("Move them to the market list.", "", "milk,eggs"),
        ("Put those on the market list instead.", "", "milk,eggs"),
        ("Take them off and put them on my market list.", "", "milk,eggs"),
        ("Put them on the market list too.", "milk,eggs", "milk,eggs"),
        ("Move the eggs to the shopping list.", "milk,eggs", ""),
        ("Add figs to the shopping list and the market list.", "milk,eggs,figs", "figs"),
        ("Add figs to the shopping list and order pizza.", "milk,eggs,figs", ""),
        ("Change the order on my shopping list to alphabetical.", "milk,eggs", ""),
        ("Clear the shopping list except for the eggs.", "eggs", ""),
        ("Remove everything but the milk from my list.", "milk", ""),
        ("Clear the shopping list but keep the figs.", "milk,eggs", ""),
        ("Move the sofa to the market list.", "milk,eggs", ""),
    ],
)
async def test_items_are_replaced_moved_and_put_on_two_lists(say, said, shopping, market):
    await say("Add milk and eggs to the shopping list.")
    await say(said)
    lists = await say.household.lists()
    texts = [",".join(item.text for item in lists.get(name, ())) for name in ("shopping", "market")]
    assert texts == [shopping, market]


@pytest.mark.parametrize(
    "said, answer",
    [
        ("Are milk and eggs on the list?", "Yes, the shopping list has milk and eggs."),
        ("Do we have figs, eggs and tea on the list?", "The shopping list has eggs, but not figs or tea."),
        ("Is there rice or milk on the list?", "The shopping list has milk, but not rice."),
        ("Are figs or tea on my list?", "No, I can't find figs or tea on the shopping list."),
        ("Is there anything but milk on the list?", "On the shopping list: milk and eggs."),
    ],
)
async def test_each_item_that_is_asked_about_is_answered_for(say, said, answer):
    await say("Add milk and eggs to the shopping list.")
    assert await say(said) == answer


@pytest.mark.parametrize("said", ["Untick the milk.", "Mark the milk as not bought."])
async def test_an_item_is_unticked(say, said):
    await say("Add milk and eggs to the shopping list.")
    await say("Tick off the milk and the eggs.")
    assert await say(said) == "Put milk back on the shopping list."
    assert [(one.text, one.done) for one in await say.household.items("shopping")] == [
        ("milk", False),
        ("eggs", True),
    ]


async def test_the_store_is_asked_for_memories_once_in_a_turn(say):
    memory = await say.household.remember("the spare key is under the mat")
    assert await say.recall("Where is", "this turn") == ""
    await say.household.forget(memory.id)

    assert "mat" in await say.recall("Where is the spare key?", "this turn")
    assert await say.recall("Where is the spare key?", "the next") == ""


async def test_memory(say):
    for fact in (
        "the spare key is under the mat",
        "Sam is allergic to peanuts",
        "Sam's school ends at three",
    ):
        await say(f"Remember that {fact}.")
    assert await say("Remember I parked on level 3.") == "I'll remember that you parked on level 3."

    assert await say.recall("Where did I park?", "turn-2") == 'Ada told you earlier: "I parked on level 3".'
    note = await say.recall("Does Sam have any allergies?", "turn-3")
    assert "peanuts" in note and "school" not in note
    assert await say.recall("What is the capital of France?", "turn-4") == ""

    assert await say("Forget about the car key.") is None
    assert await say("Forget about the spare key.") == "I've forgotten that the spare key is under the mat."
    assert await say.recall("Where is the spare key?", "turn-5") == ""
    assert await say("Forget everything.") == "That's 3 memories. Shall I forget everything?"
    assert await say("No.") == "I won't do that, then."
    assert "peanuts" in await say("What do you remember about Sam?")
    await say("Forget everything.")
    assert await say("Yes, please.") == "I've forgotten all 3."
    assert await say.household.memories() == []


async def test_the_voice_changes_up_to_its_limits_and_repeats(say):
    assert await say("Say that again.") == "I haven't said anything yet."
    await say("What is the moon?")
    assert await say("Say that again, slower.") == await say("Pardon?") == "What the model said."
    assert [await say("Louder.") for _ in range(3)] == ["Okay, louder."] * 2 + ["That's as loud as I go."]
    await say("Softer.")
    assert await say("Repeat that.") == "That's as loud as I go."
    settings = await say.household.change_room("study")
    assert (settings.volume, settings.rate) == (1.41, 0.87)


async def test_the_intercom_says_where_it_was_heard(say, door, monkeypatch):
    monkeypatch.setattr("roomtone.link.LEASE_S", 60)
    async with StandInLiveKit(door).serving() as livekit:
        await livekit.enter("living-room")
        async with livekit.agent("living-room") as agent:
            assert await say("Tell the living room dinner is ready.") == "Sent to the living room."
            assert (await agent.receive()).text == "Message from the study: Dinner is ready."
            assert await say("Tell everyone we leave at five.") == "Sent to the living room."
            assert (await agent.receive()).text.endswith("We leave at five.")
            assert await say("Tell home that it is late.") == "Nobody is listening in the home."
            assert await say("Tell the garage it is late.") == "I don't know a room called garage."


async def test_the_model_can_do_the_same_through_tools(say):
    assert await say.call("timer", action="set", when="20 minutes", label="tea timer") == (
        "Tea timer set for 20 minutes."
    )
    assert "25 minutes" in await say.call("timer", action="extend", when="5 min", label="tea")
    assert "7:30 AM tomorrow" in await say.call("timer", action="set", when="7:30 am tomorrow")
    assert await say.call("timer", action="cancel", label="all") == "Cancelled all 2."
    assert await say.call("list", action="add", items="jam, tea", list="Grocery list") == (
        "Added jam and tea to the shopping list."
    )
    await say.call("memory", action="remember", text="the gate code is 4417")
    assert "4417" in await say.call("memory", action="recall", text="gate")
    assert (await say.call("clock", action="time")).startswith("It's ")


@pytest.mark.parametrize(
    ("name", "arguments", "why"),
    [
        ("timer", {"action": "set", "when": "soonish"}, "understand the time"),
        ("timer", {"action": "set", "when": 600}, "understand the time"),
        ("timer", {"action": "set", "when": "0 minutes"}, "at least a second"),
        ("list", {"action": "add"}, "which items"),
        ("memory", {"action": "explode"}, "what to do"),
        ("announce", {"room": "study"}, "the message"),
    ],
)
async def test_a_tool_says_what_is_wrong_with_its_arguments(say, name, arguments, why):
    with pytest.raises(ToolError, match=why):
        await say.call(name, **arguments)
