"""Every case of requests.json, at the time that it names."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.cases import load_cases
from token_server.timing.clock import Clock

NOW = datetime(2027, 1, 2, 13, 45, tzinfo=UTC)
CASES = {case["name"]: case for case in load_cases("requests")["requests"]}
STORED = [name for name, case in CASES.items() if isinstance(case["right"], dict) and "given" not in case]


@pytest.fixture
async def say(say, monkeypatch):
    monkeypatch.setattr(Clock, "now", lambda _: NOW)
    monkeypatch.setattr("token_server.timing.scheduler.get_localzone", lambda: UTC)
    say.now = NOW
    return say


async def run(say, name) -> str:
    return [await say(text) for text in CASES[name]["say"]][-1]


def fits(timer, wanted: dict) -> bool:
    got = timer.model_dump() | {"due": f"{timer.due.astimezone(UTC):%FT%R}"}
    return {name: got[name] for name in wanted} == wanted


@pytest.mark.parametrize("name", STORED)
async def test_what_is_stored(say, name):
    await run(say, name)

    right, lists, timers = (
        dict(CASES[name]["right"]),
        await say.household.lists(),
        await say.household.timers(),
    )
    for list_name in right.keys() & {"shopping", "wish"}:
        assert [item.text for item in lists[list_name]] == right.pop(list_name)
    assert [item.text for items in lists.values() for item in items if item.done] == right.pop("ticked", [])
    wanted = right.get("timers", [right] if right else [])
    assert len(timers) == len(wanted) and all(map(fits, timers, wanted)), timers


@pytest.mark.parametrize("name", ["polite-message", "question-message", "room-number-in-words"])
async def test_a_message_is_kept_as_it_was_said(say, door, monkeypatch, name):
    sent = []

    async def announce(_, room, text, apart_from):
        sent.append((room, text.partition(": ")[2]))
        return [room or "kitchen"]

    monkeypatch.setattr("agent.skills.household.Household.announce", announce)
    for room in ("kitchen", "bedroom-1", "bedroom-2"):
        await door.api("PATCH", f"/api/rooms/{room}", {})

    await run(say, name)

    ((room, text),) = sent
    assert CASES[name]["right"] in ({"announced": text}, {"room": room})


async def test_a_month_is_no_day(say):
    assert await run(say, "next-month") == "On which day?"
    assert await say.household.timers() == []
    assert await say("The fifth.") == "I'll remind you at 10 AM on Friday, February 5: pay the rent."


async def test_more_time_is_for_the_timer_that_rings(say, monkeypatch):
    oven = await say.household.set_timer("study", label="oven", seconds=1)
    await say.household.set_timer("home", label="roast", seconds=1200)

    async def ringing(_):
        return [oven]

    monkeypatch.setattr("agent.skills.household.Household.ringing", ringing)
    assert (await run(say, "ringing-timer-extended")).startswith("The oven timer now has 2 minutes")
    assert [timer.seconds for timer in await say.household.timers("home")] == [1200]


async def test_an_overdue_timer_is_said_to_have_run_out(say):
    await say.household.set_timer("study", label="rice", seconds=600)
    say.now = NOW + timedelta(seconds=620)
    assert await run(say, "overdue") == "The rice timer ran out 20 seconds ago."


async def test_ticked_items_are_removed(say):
    await say("Add milk, eggs, bread and jam to the shopping list.")
    await say("Tick off the eggs and the jam.")
    await run(say, "ticked-items")
    assert [item.text for item in await say.household.items("shopping")] == ["milk", "bread"]


async def test_a_memory_is_found_by_its_meaning(say):
    assert "level 3" in await run(say, "recall-by-meaning")
    assert await say("Where is the Eiffel Tower?") is None
    assert "level 3" in await say.recall("Which floor of the garage is it on?")


async def test_a_question_stores_nothing(say):
    await run(say, "question-is-no-reminder")
    await say("Tell me about the earthquake this morning.")
    assert await say.household.timers() == []


@pytest.mark.parametrize(
    "turns",
    [
        ["Wake me at 6:30 every Wednesday.", "Alarm set for 6:30 AM every Wednesday, next on Wednesday."],
        ["Set an alarm for seven every weekday.", "Alarm set for 7 AM every weekday, next on Monday."],
        [
            "Remind me to pay the rent on the first of every month.",
            "I'll remind you at 9 AM every month on the first, next on Monday, February 1: pay the rent.",
        ],
        ["What's 20 percent more than 50?", "50 plus 20% is 60."],
        ["Take 15% off 60.", "60 minus 15% is 51."],
        ["How long ago was Christmas?", "It's 8 days since Friday, December 25, 2026."],
        ["Turn the volume down at 10 pm.", None],
        [
            "Remind me every other week on Tuesday at 7 pm to put the bins out.",
            "I'll remind you at 7 PM every 2 weeks on Tuesday, next on Tuesday: put the bins out.",
        ],
        [
            "Wake me at 7 on weekdays.",
            "Cancel Monday's alarm.",
            "The 7 AM alarm won't ring on Monday. It rings next at 7 AM on Tuesday.",
        ],
        [
            "Wake me at 7 every day.",
            "Skip the next alarm.",
            "The 7 AM alarm won't ring tomorrow. It rings next at 7 AM on Monday.",
        ],
        ["Wake me at 7 on weekdays.", "Delete my weekday alarm.", "Cancelled the 7 AM alarm."],
        ["Timer for 5 minutes.", "Pause it.", "The 5 minute timer is paused with 5 minutes left."],
        [
            "Tea timer for 5 minutes.",
            "Pause the timer.",
            "Resume the tea timer.",
            "The Tea timer has 5 minutes left.",
        ],
        ["Set alarms for 6 am and 6:30.", "Alarm set for 6 AM tomorrow. Alarm set for 6:30 AM tomorrow."],
        ["Set a timer for five, no, ten minutes.", "Timer set for 10 minutes."],
        ["Set a timer for five minutes, no, ten.", "Timer set for 10 minutes."],
        ["Set a timer for five minutes.", "No, ten.", "The timer now has 10 minutes left."],
        ["Remind me at 5 pm to call Ben, I mean 6 pm.", "I'll remind you at 6 PM today: call Ben."],
        ["Add milk, sorry, eggs to the shopping list.", "Added eggs to the shopping list."],
        ["Add soap to the shopping list, no, the packing list.", "Added soap to the packing list."],
        [
            "Remind me at 5 pm to call Ben and tell him the news.",
            "I'll remind you at 5 PM today: call Ben and tell him the news.",
        ],
        [
            "Timer for 5 minutes.",
            "Timer for 9 minutes.",
            "What timers are on?",
            "Cancel the second one.",
            "Cancelled the 9 minute timer.",
        ],
        ["Set a timer and add jam to the list.", "Added jam to the shopping list. For how long?"],
        ["Set a timer and set an alarm.", "Ten minutes.", "Timer set for 10 minutes. For what time?"],
        [
            "Add jam to the list.",
            "Is there jam on the list?",
            "Take it off.",
            "Removed jam from the shopping list.",
        ],
        ["Add jam to the list.", "And bread too.", "Added bread to the shopping list."],
        [
            "Create a new list.",
            "Camping.",
            "Tent pegs and matches.",
            "Added Tent pegs and matches to the camping list.",
        ],
        ["I'm out of soap so will you put that on my shopping list?", "Added soap to the shopping list."],
        [
            "Add two lemons to the list.",
            "Remove 2 lemons from the list.",
            "Removed two lemons from the shopping list.",
        ],
        ["What time is it in Tokyo?", "It's 10:45 PM in Tokyo."],
        ["What time is it in Tokyo?", "And in Auckland?", "It's 2:45 AM on Sunday in Auckland."],
        ["What's the time in Portland, Maine?", "It's 8:45 AM in Portland."],
        ["If it's 4 pm in London, what time is it in France?", "4 PM in London is 5 PM in Paris."],
        [
            "What's the time difference between Lagos and New York?",
            "It's 6 hours later in Lagos than in New York.",
        ],
        ["What day does April 16th fall on?", "That will be Friday, April 16, 2027."],
        ["How long until Easter?", "It's 85 days until Sunday, March 28, 2027."],
        ["How long until 5 pm?", "It's 3 hours and 15 minutes until 5 PM today."],
        ["What's 15% of 80?", "15% of 80 is 12."],
        ["What's 0.1 plus 0.2?", "And times ten?", "0.3 times 10 is 3."],
        ["What's seven divided by zero?", "That has no answer, because nothing can be divided by zero."],
        ["What's 9 to the power of 9 to the power of 9?", "That has too many digits for me to work out."],
        ["How many grams are in 4 ounces?", "4 ounces is about 113.4 grams."],
        ["Convert 350 Fahrenheit to Celsius.", "350 degrees Fahrenheit is about 176.67 degrees Celsius."],
        ["How many grams is a cup of flour?", "1 US cup of flour is about 125 grams."],
        ["How many teaspoons in a tablespoon?", "1 US tablespoon is 3 US teaspoons."],
        ["Set the volume to 10.", "Volume 10 of 10."],
        ["Turn the volume down twenty percent.", "Okay, softer."],
        ["I'd like the volume lowered.", "Okay, softer."],
        [
            "Set an alarm for 5:15 am and an alarm for 6:45 am.",
            "Alarm set for 5:15 AM tomorrow. Alarm set for 6:45 AM tomorrow.",
        ],
        ["Set an alarm for Tuesday morning football at 9 am.", "Football alarm set for 9 AM on Tuesday."],
        ["Set a reminder alert for 4 pm to ring Ben.", "I'll remind you at 4 PM today: ring Ben."],
        ["Wake me at dawn.", "At five.", "Alarm set for 5 AM tomorrow."],
        ["Remind me to ring Ben in a bit.", "At 4 pm.", "I'll remind you at 4 PM today: ring Ben."],
        ["Remind me at 8 pm to watch the sunset.", "I'll remind you at 8 PM today: watch the sunset."],
        [
            "Remind me about Monday's exam tomorrow at 5 pm.",
            "I'll remind you at 5 PM tomorrow: Monday's exam.",
        ],
        [
            "Set an alarm for 9 pm.",
            "Delete my 9 pm alarm and set it for 10 pm.",
            "The alarm is now set for 10 PM today.",
        ],
        ["Set an evening alarm for seven.", "Evening alarm set for 7 PM today."],
        ["Wake me at 6 am.", "No alarm tomorrow.", "Cancelled the 6 AM alarm."],
        ["No, alarm at 6 am.", "Alarm set for 6 AM tomorrow."],
        [
            "Set up two alarms, one for 5 am and another for 6 am.",
            "Alarm set for 5 AM tomorrow. Alarm set for 6 AM tomorrow.",
        ],
        [
            "Remind me about the vet on 19th at 11 am.",
            "I'll remind you at 11 AM on Tuesday, January 19: the vet.",
        ],
        [
            "Remind me at 4 pm to meet Ben on 5th Avenue.",
            "I'll remind you at 4 PM today: meet Ben on 5th Avenue.",
        ],
        ["Can figs be added to the shopping list?", "Added figs to the shopping list."],
        ["Make a note on my to-do list to oil the gate.", "Added oil the gate to the to-do list."],
        ["Add jam to the list.", "Does jam appear on my list?", "Yes, the shopping list has jam."],
        ["In three days, what date will it be?", "That will be Tuesday, January 5, 2027."],
        ["The nineteenth is on what day?", "That will be Tuesday, January 19, 2027."],
        ["Add jam to the list.", "Update my list, delete the jam.", "Removed jam from the shopping list."],
        ["Make sure that figs get added to my shopping list.", "Added figs to the shopping list."],
        ["Add the task of dusting to my to-do list.", "Added dusting to the to-do list."],
        [
            "Remove the gin and add limes to my shopping list.",
            "I can't find gin on the shopping list. Added limes to the shopping list.",
        ],
        ["I need glue to be put on the shopping list.", "Added glue to the shopping list."],
        ["For the shopping list, add figs as well.", "Added figs to the shopping list."],
        ["Put sweep the yard on today's to-do list.", "Added sweep the yard to the to-do list."],
        ["Put call the printer on my work to-do list.", "Added call the printer to the work list."],
        ["Add jam to the list.", "Get jam removed from the list.", "Removed jam from the shopping list."],
        [
            "Add jam and tea to the list.",
            "Remove item 2 from the list.",
            "Removed tea from the shopping list.",
        ],
        ["Add jam to the list.", "What do I need when I go shopping?", "On the shopping list: jam."],
        ["What time is 3 pm Eastern time in Pacific time?", "3 PM in Eastern Time is 12 PM in Pacific Time."],
        ["It's ten here, what time is it in Tokyo?", "10 PM here is 7 AM in Tokyo, the next day."],
        ["What day does the 19th fall on?", "That will be Tuesday, January 19, 2027."],
        ["The last Sunday of the month is what date?", "That will be Sunday, January 31, 2027."],
        ["Robot what's the time in Kenya right now?", "It's 4:45 PM in Nairobi."],
        ["What time will it be locally at 9 am Bangalore time?", "9 AM in Bengaluru is 3:30 AM here."],
        [
            "Which time zone would I be in if I flew to Lima?",
            "The time zone in Lima is Peru Standard Time, 5 hours behind UTC.",
        ],
        ["Add six plus nine minus two.", "6 plus 9 minus 2 is 13."],
        ["How many 4s are in 36?", "36 divided by 4 is 9."],
        ["How do you convert metres to decimetres?", "1 meter is 10 decimeters."],
        ["Don't make so much noise.", "Okay, softer."],
        ["Take your time and add limes to the list.", "Added limes to the shopping list."],
        [
            "Add gin to the party list.",
            "Add tonic and remove the gin from the party list.",
            "Added tonic to the party list. Removed gin from the party list.",
        ],
        [
            "We are out of sponges and need them to be added to the list.",
            "Added sponges to the shopping list.",
        ],
        ["I've run out of foil and want it put on my shopping list.", "Added foil to the shopping list."],
        ["I'm low on rice and it needs to go on the shopping list.", "Added rice to the shopping list."],
        ["We don't have any more ham, please put that on the list.", "Added ham to the shopping list."],
        ["Add to my list that I need to buy string.", "Added string to the shopping list."],
        ["Put on my to-do list that I have to get a haircut.", "Added get a haircut to the to-do list."],
        ["Mark down mow the lawn on my to-do list.", "Added mow the lawn to the to-do list."],
        ["Add to my groceries.", "Leeks.", "Added Leeks to the shopping list."],
        ["Add jam to the list.", "Do I need jam from the shop?", "Yes, the shopping list has jam."],
        ["Add jam to the list.", "Let's run through my shopping list items.", "On the shopping list: jam."],
        ["My shopping list is missing butter.", "Added butter to the shopping list."],
        ["Don't forget butter on the shopping list.", "Added butter to the shopping list."],
        ["I want butter included in the shopping list.", "Added butter to the shopping list."],
        ["Add jam to the list.", "Is jam something I have on my list?", "Yes, the shopping list has jam."],
        ["A timer of four minutes would be great.", "Timer set for 4 minutes."],
        ["Get an alarm ready for 5 in the morning.", "Alarm set for 5 AM tomorrow."],
        ["I would appreciate an alarm at 6 am.", "Alarm set for 6 AM tomorrow."],
        ["Thanks for that, wake me at 6 am.", "Alarm set for 6 AM tomorrow."],
        ["Ben will set off at six, so wake me at 5 am.", "Alarm set for 5 AM tomorrow."],
        ["Wake me at 6 am.", "Do away with my six o'clock alarm.", "Cancelled the 6 AM alarm."],
        ["Wake me at 6 am.", "Wake me at 7 am.", "No need to wake me at 7.", "Cancelled the 7 AM alarm."],
        ["How much do 14 and 19 make together?", "14 plus 19 is 33."],
        ["What number is 30 percent of 200?", "30% of 200 is 60."],
        ["Crank the volume.", "Okay, louder."],
        ["Add figs to my shopping list as well as pears.", "Added figs and pears to the shopping list."],
        ["Put figs on the list, and some pears too.", "Added figs and pears to the shopping list."],
        ["Add figs to the list. Oh, and capers.", "Added figs and capers to the shopping list."],
        ["Add figs to the list and nothing else.", "Added figs to the shopping list."],
        ["Add figs to the list, and quickly.", "Added figs to the shopping list."],
        ["Put figs on the list and then we are done.", "Added figs to the shopping list."],
        ["Place an entry for eggs on my grocery list.", "Added eggs to the shopping list."],
        ["Add to my to-do list to call the plumber.", "Added call the plumber to the to-do list."],
        ["I want a timer that lasts twelve minutes.", "Timer set for 12 minutes."],
        ["Set a timer to ring after half an hour is over.", "Timer set for 30 minutes."],
        ["Remind me tomorrow around lunchtime to ring Ben.", "I'll remind you at 12 PM tomorrow: ring Ben."],
        ["Remind me first thing tomorrow to ring Ben.", "I'll remind you at 9 AM tomorrow: ring Ben."],
        ["Remind me at dinner time to ring Ben.", "I'll remind you at 6 PM today: ring Ben."],
        ["Set a reminder so I don't forget to ring Ben at four.", "I'll remind you at 4 PM today: ring Ben."],
        ["Erase item please from my list.", "Which item?"],
        ["Add call Ben to my reminder list for 5 pm.", "I'll remind you at 5 PM today: call Ben."],
        ["Put dentist on my list of reminders.", "At 5 pm.", "I'll remind you at 5 PM today: dentist."],
        ["Set a remainder for 4 pm to ring Ben.", "I'll remind you at 4 PM today: ring Ben."],
        ["How about an alarm?", "At 6 am.", "Alarm set for 6 AM tomorrow."],
        ["I'd like to have an alarm made.", "At 6 am.", "Alarm set for 6 AM tomorrow."],
        [
            "Set an alarm for 7 am Monday and one for 9 am Tuesday.",
            "Alarm set for 7 AM on Monday. Alarm set for 9 AM on Tuesday.",
        ],
        ["Wake me at 7 am.", "Change alarm to start at 6 am.", "The alarm is now set for 6 AM tomorrow."],
        [
            "Remember that the plumber comes on Mondays, okay.",
            "I'll remember that the plumber comes on Mondays.",
        ],
        ["Remember that the boiler looks okay.", "I'll remember that the boiler looks okay."],
    ],
    ids=lambda turns: " ".join(turns[:-1]),
)
async def test_others_of_their_kinds(say, turns):
    assert [await say(text) for text in turns[:-1]][-1] == turns[-1]
