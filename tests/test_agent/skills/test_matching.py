from pathlib import Path

import pytest

from agent.lang.request import Known
from agent.lang.when import Clock, Day
from agent.skills.matching import match
from bench import phrasings
from bench.phrasings.scoring import score


@pytest.mark.slow
def test_the_phrasings_that_the_templates_were_written_with_still_match():
    scored = score(Path(phrasings.__file__).with_name("development.jsonl"))

    assert len(scored) > 1000
    assert {one.text for one in scored if not one.is_right} == {
        "What's the time, is it late?",
        "What do you know about the wifi password?",
        "Broadcast journalism is a tough career.",
        "Remember the Titans is a great film.",
    }


@pytest.mark.parametrize(
    ("said", "seconds"),
    [
        ("an hour and a half", 5400),
        ("3 hours and 10 minutes", 11400),
        ("two and a half minutes", 150),
        ("three quarters of an hour", 2700),
        ("an hour and a quarter", 4500),
        ("1 hour 20", 4800),
        ("half a minute", 30),
        ("a hundred and five seconds", 105),
    ],
)
def test_lengths(said, seconds):
    assert match(f"Set a timer for {said}.", "en").seconds == seconds


@pytest.mark.parametrize(
    ("said", "clock", "day"),
    [
        ("7.30 a.m.", Clock(7, 30), None),
        ("half past six tomorrow", Clock(6, 30, is_exact=False), Day(1)),
        ("quarter to midnight", Clock(23, 45), None),
        ("12 a.m.", Clock(0), None),
        ("ten to one in the afternoon", Clock(12, 50), Day(part="afternoon")),
        ("9 p.m. on March 3rd", Clock(21), Day(month=3, day=3)),
        ("the twenty-first of May at 18:05", Clock(18, 5), Day(month=5, day=21)),
    ],
)
def test_times_of_day(said, clock, day):
    found = match(f"Set an alarm for {said}", "en")
    assert (found.clock, found.day) == (clock, day)


@pytest.mark.parametrize(
    "said",
    [
        "How do timers work?",
        "What time is it in Tokyo?",
        "Remember the Alamo?",
        "Don't set a timer for ten minutes.",
        "Tell me a joke.",
        "Tell John dinner is ready.",
        "Set a timer for five minutes, no, ten minutes.",
        "Set a timer for 25:99.",
        "Add " * 500,
        "?!",
        "",
    ],
)
def test_a_near_miss_is_left_to_the_model(said):
    assert match(said, "en", Known(rooms=["kitchen"])) is None


def test_a_room_may_have_any_name_that_the_household_gave_it():
    found = match("Tell John dinner is ready.", "en", Known(rooms=["john"]))
    assert (found.room, found.text) == ("john", "dinner is ready")


def test_free_text_is_kept_as_it_was_said():
    assert (
        match("Remember that Zoë's bus takes twenty minutes.", "en").text == "Zoë's bus takes twenty minutes"
    )


def test_english_templates_stay_out_of_other_languages():
    assert match("Stop", "fr") is match("Timer 10 minutes", "de") is None


def test_only_what_nobody_says_to_a_person_is_plain():
    plain = ["Set a timer for ten minutes.", "Add milk to the shopping list.", "Cancel my alarm."]
    doubtful = ["Louder.", "Stop.", "What time is it?", "Remind me to call Ben at five.", "Tell everyone hi."]
    assert [said for said in plain + doubtful if match(said, "en").is_plain] == plain
