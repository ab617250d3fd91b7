"""Alarms and reminders for several days, for a while, and with days off: what really rings."""

from datetime import datetime, timedelta
from itertools import islice

import pytest
from dateutil.relativedelta import TU, relativedelta

from roomtone.recurrence import occurrences
from tests.support.everyday_talk import ZONE

# Ahead of the box's own clock, so that it takes every time. A Tuesday, early in a month of 30 days.
NOW = datetime.now(ZONE) + relativedelta(
    years=1, month=6, day=1, weekday=TU, hour=10, minute=10, second=0, microsecond=0
)
WORKDAYS = "1 2 3 6 7 8 9 10 13"


@pytest.fixture
def say(say):
    say.now = NOW
    return say


async def rings(say, days=14):
    """Each as "2@18:00", counted in days from today."""
    times = []
    for timer in await say.household.timers():
        later = occurrences(timer, ZONE, timer.occurrence + timedelta(seconds=1)) if timer.repeat else ()
        times += [timer.due, *(one.due for one in islice(later, 200))]
    local = sorted(at.astimezone(ZONE) for at in times if at > NOW)
    return [f"{day}@{at:%H:%M}" for at in local if (day := (at.date() - NOW.date()).days) < days]


def on(days, *times):
    return [f"{day}@{time}" for day in days.split() for time in times]


@pytest.mark.parametrize(
    "said, label, expected",
    [
        ("Wake me at 9 on Saturday and Sunday.", "", on("4 5", "09:00")),
        ("Set an alarm for Monday, Wednesday and Friday at 6:15.", "", on("1 3 6", "06:15")),
        ("set an alarm for thursday at seven and friday at eight", "", ["2@07:00", "3@08:00"]),
        (
            "Remind me to water the ferns on Thursday and Friday at 6 pm.",
            "water the ferns",
            on("2 3", "18:00"),
        ),
        ("Set alarms for 6 and 7 pm tomorrow.", "", on("1", "18:00", "19:00")),
        ("Remind me to ring Jo at 11 am and 9 pm.", "ring Jo", on("0", "11:00", "21:00")),
        ("Remind me on Monday and Friday at 9 and 5 to ring Jo.", "ring Jo", on("3 6", "09:00", "17:00")),
        (
            "Remind me at 5 to book it for Saturday and Sunday.",
            "book it for Saturday and Sunday",
            ["0@17:00"],
        ),
        (
            "Remind me every Friday at 7 pm that school starts on Monday.",
            "school starts on Monday",
            on("3 10", "19:00"),
        ),
        (
            "Remind me tomorrow at 5 pm to book any day except Sundays.",
            "book any day except Sundays",
            ["1@17:00"],
        ),
        ("Remind me on Fridays at 7 pm to skip Monday's class.", "skip Monday's class", on("3 10", "19:00")),
        ("Remind me every day at 8 am until Friday to stretch.", "stretch", on("1 2 3", "08:00")),
        ("Remind me to stretch every day at 8 am for three days.", "stretch", on("1 2 3", "08:00")),
        (
            "Remind me to stretch every evening for the rest of the week.",
            "stretch",
            on("0 1 2 3 4 5", "18:00"),
        ),
        ("Remind me to stretch daily at 6 pm from tomorrow until Friday.", "stretch", on("1 2 3", "18:00")),
        (
            "Remind me to stretch every morning and evening at 8 until tomorrow.",
            "stretch",
            ["0@20:00", "1@08:00", "1@20:00"],
        ),
        ("Wake me at 6 every weekday next week.", "", on("6 7 8 9 10", "06:00")),
        ("Wake me at 6 on weekdays starting next week.", "", on("6 7 8 9 10 13", "06:00")),
        (
            "Remind me every 20 minutes for an hour to baste it.",
            "baste it",
            on("0", "10:30", "10:50", "11:10"),
        ),
        ("Remind me every hour until 1 pm to stir.", "stir", on("0", "11:10", "12:10")),
        (
            "Remind me every 12 hours starting at 6 am tomorrow for 2 days to dose.",
            "dose",
            on("1 2", "06:00", "18:00"),
        ),
        (
            "Remind me every 2 hours between 9 and 3 today to stand up.",
            "stand up",
            on("0", "11:00", "13:00", "15:00"),
        ),
        (
            "Remind me every 30 minutes from 9 to 10 on Fridays to stand.",
            "stand",
            on("3 10", "09:00", "09:30"),
        ),
        ("Remind me every Sunday at 5 to cook for 3 days.", "cook for 3 days", on("5 12", "17:00")),
        ("Remind me on Fridays at 7 pm to run for 30 minutes.", "run for 30 minutes", on("3 10", "19:00")),
        ("Remind me to jog daily at 8 except Saturday and Sunday.", "jog", on(WORKDAYS, "08:00")),
        ("Wake me at 7 every day until Saturday except tomorrow.", "", on("2 3 4", "07:00")),
        ("Wake me at 7 until Friday.", "", on("1 2 3", "07:00")),
        ("Wake me at 7 all next week.", "", on("6 7 8 9 10 11 12", "07:00")),
        ("Remind me every 4 hours, 3 times, to dose.", "dose", on("0", "14:10", "18:10", "22:10")),
        ("Remind me on Fridays at 8 to do it 10 times.", "do it 10 times", on("3 10", "08:00")),
        ("Remind me on Friday or Saturday to buy figs.", "buy figs", ["3@09:00"]),
        ("Remind me between 5 and 6 to buy figs.", "buy figs", ["0@17:00"]),
        ("Remind me at 5 to say the party is on Friday.", "say the party is on Friday", ["0@17:00"]),
        ("Remind me that the party is on Friday.", "the party is on Friday", ["3@09:00"]),
        ("Remind me the day before the party on Friday.", "the party", ["2@09:00"]),
        ("Remind me at 5 to ring Jo and book a table for 8.", "ring Jo and book a table for 8", ["0@17:00"]),
        ("Remind me to ring Jo after 5 pm.", "ring Jo", ["0@17:00"]),
    ],
)
async def test_it_rings_at_all_that_was_said_and_no_more(say, said, label, expected):
    await say(said)
    assert await rings(say) == expected
    assert {timer.label for timer in await say.household.timers()} == {label}


async def test_two_rules_in_one_sentence(say):
    await say("Wake me at 7 on weekdays and 9 on weekends.")
    assert await rings(say, 7) == [*on("1 2 3", "07:00"), *on("4 5", "09:00"), "6@07:00"]
    await say("Remind me to pay Sam on the 1st and 15th of every month.")
    await say("Remind me every last Friday to pay Sam.")
    rules = {timer.repeat for timer in await say.household.timers() if timer.label == "pay Sam"}
    assert rules == {"FREQ=MONTHLY;BYMONTHDAY=1", "FREQ=MONTHLY;BYMONTHDAY=15", "FREQ=MONTHLY;BYDAY=-1FR"}


@pytest.mark.parametrize(
    "said, expected",
    [
        ("Remind me tomorrow at 9 to ring Jo and at 3 to ring Sam.", ["1@09:00", "1@15:00"]),
        ("Remind me at 11 to ring Jo and remind me at 3 to ring Sam.", ["0@11:00", "0@15:00"]),
        ("Remind me to ring Jo at 11 and Sam at 3.", ["0@11:00", "0@15:00"]),
        ("Remind me to ring Jo on Thursday and to ring Sam on Friday.", ["2@09:00", "3@09:00"]),
    ],
)
async def test_two_tasks_have_a_time_each(say, said, expected):
    await say(said)
    assert await rings(say) == expected
    assert [timer.label for timer in await say.household.timers()] == ["ring Jo", "ring Sam"]


@pytest.mark.parametrize(
    "said, labels",
    [
        ("Set a 5 minute timer for the eggs and a 12 minute timer for the pasta.", ["eggs", "pasta"]),
        ("Set a timer for five minutes for the eggs and twelve for the pasta.", ["eggs", "pasta"]),
        ("Remind me to stir in 5 minutes and again in 12 minutes.", ["stir", "stir"]),
        (
            "Remind me to put on the rice in 5 minutes and the peas in 12 minutes.",
            ["put on the rice", "put on the peas"],
        ),
        ("Remind me to salt the rice in 5 minutes and stir in 12 minutes.", ["salt the rice", "stir"]),
        ("Set timers for five and twelve minutes.", ["", ""]),
        ("Set two timers, one for 5 minutes and one for 12.", ["", ""]),
        ("Start a 5 minute and a 12 minute timer.", ["", ""]),
    ],
)
async def test_two_lengths_are_two_timers(say, said, labels):
    await say(said)
    assert [(one.label, one.seconds) for one in await say.household.timers()] == [
        (labels[0], 300),
        (labels[1], 720),
    ]


@pytest.mark.parametrize(
    "said",
    [
        "I need alarm for 7 am.",
        "Need alarms for 7 am and 8 am.",
        "Set a bin alarm for 7 am.",
        "I need a trash alarm at 7 am.",
    ],
)
async def test_an_alarm_that_is_needed_is_not_cancelled(say, said):
    await say("Wake me at 7 am on Friday.")
    await say(said)
    assert {"1@07:00", "3@07:00"} <= set(await rings(say))


async def test_an_alarm_rings_in_the_room_that_is_named(say, door):
    await door.api("PATCH", "/api/rooms/bedroom", {})
    assert (await say("Set an alarm for 7 am in the bedroom.")).endswith("It rings in the bedroom.")
    await say("Set an alarm for 8 am in the shed.")
    assert [(one.room, one.label) for one in await say.household.timers()] == [
        ("bedroom", ""),
        ("study", "shed"),
    ]


@pytest.mark.parametrize(
    "said", ["Turn my alarm back on.", "Turn on my alarm.", "Switch the alarm on again."]
)
async def test_a_repeating_alarm_that_is_turned_off_can_be_turned_on_again(say, said):
    await say("Wake me at 7 on weekdays.")
    assert await say("Turn off my alarm.") == "The 7 AM alarm is paused."
    await say(said)
    assert [timer.paused for timer in await say.household.timers()] == [False]
    assert await rings(say) == on(WORKDAYS, "07:00")


@pytest.mark.parametrize("said", ["Okay, I'm up, turn off the alarm.", "Shut off that wretched alarm."])
async def test_turning_off_the_one_that_rings_keeps_it_for_tomorrow(say, monkeypatch, said):
    await say("Wake me at 7 on weekdays.")
    timers = await say.household.timers()

    async def ringing(_):
        return timers

    monkeypatch.setattr("agent.skills.household.Household.ringing", ringing)
    assert await say(said) == "It has stopped ringing."
    assert await say.household.timers() == timers


async def test_the_confirmation_says_when_it_ends(say):
    assert f"every day until Friday, June {NOW.day + 3}" in await say("Wake me at 6 every day until Friday.")
    assert "every hour from 9 AM to 5 PM" in await say("Remind me hourly from 9 to 5 to stand up.")
    assert await say("Wake me at 6 every day until yesterday.") == "That would end before it begins."


async def test_a_deadline_is_not_the_time_to_ring(say):
    assert await say("Remind me to ring Jo before 5 pm.") == "When should I remind you?"
    assert await say("At four.") == "I'll remind you at 4 PM today: ring Jo before 5 pm."


@pytest.mark.parametrize(
    "said, days_off",
    [
        ("Turn off my alarm until Friday.", "1 2"),
        ("Don't wake me until Friday.", "1 2"),
        ("Skip my alarm through Friday.", "1 2 3"),
        ("Turn off my alarm for next week.", "6 7 8 9 10"),
        ("Pause my alarm for two days.", "1 2"),
        ("Pause my alarm for 36 hours.", "1 2"),
        ("Pause my alarm for 99 years.", ""),
        ("Wake me at 8 every day except next year.", ""),
        ("Pause my alarm tomorrow.", "1"),
        ("Turn off my alarm just this once.", "1"),
        ("Cancel my next alarm.", "1"),
        ("Skip my alarm on Thursday and Friday.", "2 3"),
        ("Turn off my alarm from Friday to Monday.", "3 6"),
        ("Cancel all alarms before 7 am.", ""),
        ("Turn off my morning alarms after Friday.", ""),
    ],
)
async def test_days_off_leave_the_other_days(say, said, days_off):
    await say("Wake me at 7 on weekdays.")
    await say(said)
    kept = " ".join(day for day in WORKDAYS.split() if day not in days_off.split())
    assert await rings(say) == on(kept, "07:00")
    assert not any(timer.paused for timer in await say.household.timers())


async def test_days_off_are_undone_together(say):
    await say("Wake me at 7 on weekdays.")
    assert "won't ring on 5 days" in await say("No alarm next week.")
    await say("Cancel that.")
    assert await rings(say) == on(WORKDAYS, "07:00")


@pytest.mark.parametrize(
    "said, rules",
    [
        ("Cancel my alarm on Fridays.", ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH"]),
        ("Don't wake me on Mondays and Fridays.", ["FREQ=WEEKLY;BYDAY=TU,WE,TH"]),
        ("Make my alarm weekends only.", ["FREQ=WEEKLY;BYDAY=SA,SU"]),
        ("Cancel my weekday alarm.", []),
        ("Turn my alarm off for Mondays and Fridays.", ["FREQ=WEEKLY;BYDAY=TU,WE,TH"]),
        ("Make my alarm not ring on Mondays.", ["FREQ=WEEKLY;BYDAY=TU,WE,TH,FR"]),
        ("Make my alarm ring on Saturdays too.", ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"]),
        ("Also make my alarm ring on Sundays.", ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SU"]),
        ("Add Saturday to my alarm.", ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"]),
        ("Add Saturday and Sunday to my 7 am alarm.", ["FREQ=DAILY"]),
        ("Add this Saturday to my alarm.", ["FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"]),
    ],
)
async def test_its_weekdays_change_for_good(say, said, rules):
    await say("Wake me at 7 on weekdays.")
    await say(said)
    assert [timer.repeat for timer in await say.household.timers()] == rules


@pytest.mark.parametrize(
    "said, old, new",
    [
        ("Change Friday's alarm to 8.", "3@07:00", "3@08:00"),
        ("Change my alarm to 6:30 on Friday.", "3@07:00", "3@06:30"),
        ("Move tomorrow's alarm to 8.", "1@07:00", "1@08:00"),
        ("Wake me at 8 tomorrow instead.", "1@07:00", "1@08:00"),
        ("Change my alarm to 8 just for tomorrow.", "1@07:00", "1@08:00"),
        ("Move tomorrow's alarm to 6.", "1@07:00", "1@06:00"),
        ("Push Friday's alarm back by an hour.", "3@07:00", "3@08:00"),
    ],
)
async def test_one_day_moves_alone(say, said, old, new):
    await say("Wake me at 7 on weekdays.")
    await say(said)
    assert await rings(say) == [new if one == old else one for one in on(WORKDAYS, "07:00")]


@pytest.mark.parametrize(
    "said, expected",
    [
        ("Change my alarm to 8 on Fridays.", ["1@07:00", "3@08:00", "6@07:00"]),
        ("Move my alarm on Mondays and Thursdays to 6:30.", ["1@07:00", "3@07:00", "6@06:30"]),
        ("Change my alarm to 9 on weekends.", [*on("1 3", "07:00"), *on("4 5", "09:00"), "6@07:00"]),
        ("Change my alarm to 8 on weekdays.", on("1 3 6", "08:00")),
        ("Add Saturdays to my alarm.", on("1 3 4 6", "07:00")),
    ],
)
async def test_weekdays_move_or_are_added_and_a_day_off_stays(say, said, expected):
    await say("Wake me at 7 on weekdays.")
    await say("Skip Thursday's alarm.")
    await say(said)
    assert await rings(say, 7) == expected


@pytest.mark.parametrize(
    "before, said, expected",
    [
        ("", "Set an alarm for 7 pm not 7 am.", ["0@19:00"]),
        ("", "Wake me not at 6 but at 7.", ["1@07:00"]),
        ("", "Set an alarm for Friday rather than Thursday at 7 am.", ["3@07:00"]),
        ("", "Wake me on Friday at 7, not Thursday.", ["3@07:00"]),
        ("", "Wake me at 7 tomorrow, not 8.", ["1@07:00"]),
        ("", "Wake me every weekday at 7, not on Fridays.", on("1 2 6 7 8 9 13", "07:00")),
        ("", "Wake me at 7 every day, weekends off.", on(WORKDAYS, "07:00")),
        ("", "Wake me at 7 on weekdays, Fridays off.", on("1 2 6 7 8 9 13", "07:00")),
        ("", "Remind me at 7 am to ring Jo, except on weekends.", on(WORKDAYS, "07:00")),
        ("", "Wake me at 7 except on weekends.", on(WORKDAYS, "07:00")),
        ("", "Wake me at 7 on weekdays, but leave out Friday.", on("1 2 6 7 8 9 13", "07:00")),
        ("", "Wake me at 7, not on weekends.", on(WORKDAYS, "07:00")),
        ("", "Wake me at 7 on weekdays excluding Friday.", on("1 2 6 7 8 9 13", "07:00")),
        (
            "",
            "Remind me on weekdays at 7 am to ring Jo, never Fridays.",
            on("1 2 6 7 8 9 13", "07:00"),
        ),
        ("Wake me at 7 am.", "Set an alarm for 8 am not 7 am.", ["1@08:00"]),
        ("Wake me at 9 am.", "Set an alarm for 8 am not 7 am.", ["1@08:00", "1@09:00"]),
        ("", "Remind me at 5 not 6 to ring Jo.", ["0@17:00"]),
    ],
)
async def test_a_time_that_is_ruled_out_does_not_ring(say, before, said, expected):
    await say(before or "What time is it?")
    await say(said)
    assert await rings(say) == expected
    assert {timer.label for timer in await say.household.timers()} <= {"", "ring Jo"}


@pytest.mark.parametrize(
    "said, left",
    [
        ("Cancel my 6 am and 8 am alarms.", "07:00"),
        ("Cancel all my alarms except the 7 am one.", "07:00"),
        ("Cancel all alarms but the first one.", "06:00"),
        ("Cancel all alarms but the 9 am one.", "06:00 07:00 08:00"),
    ],
)
async def test_some_of_several_are_cancelled(say, said, left):
    await say("Set alarms for 6, 7 and 8 am tomorrow.")
    await say(said)
    assert await rings(say) == on("1", *left.split())
