import pytest

from agent.lang.readings import certain_reading


@pytest.mark.parametrize(
    "said",
    [
        "How do timers work?",
        "Remember the Alamo?",
        "Note that page for later.",
        "Don't set a timer for ten minutes.",
        "Tell me a joke.",
        "Add " * 500,
        "?!",
        "",
    ],
)
async def test_a_near_miss_is_left_to_the_model(say, said):
    assert await say(said) is None


async def test_a_room_may_have_any_name_that_the_household_gave_it(say, door):
    await door.api("PATCH", "/api/rooms/mira", {})
    (step,) = (await say.skills.route(await say.context("Tell Mira dinner is ready."))).steps
    assert (step.request.room, step.request.text) == ("mira", "dinner is ready")


def test_free_text_is_kept_as_it_was_said():
    assert (
        certain_reading("Remember that Zoë's bus takes twenty minutes.", "en").text
        == "Zoë's bus takes twenty minutes"
    )


def test_a_that_which_points_at_a_thing_brings_no_fact():
    assert certain_reading("Save that number under Ben.", "en") is None
    fact = certain_reading("Save that parking on Tuesdays costs extra.", "en")
    assert fact.text == "parking on Tuesdays costs extra"


def test_english_templates_stay_out_of_other_languages():
    assert certain_reading("Louder", "fr") is certain_reading("Wake me at seven", "de") is None


def test_only_what_nobody_says_to_a_person_is_plain():
    plain = ["Set a timer for ten minutes.", "Add milk to the shopping list.", "Cancel my alarm."]
    doubtful = ["Louder.", "Stop.", "What time is it?", "Remind me to call Ben at five.", "Tell everyone hi."]
    assert [said for said in plain + doubtful if certain_reading(said, "en").is_plain] == plain
