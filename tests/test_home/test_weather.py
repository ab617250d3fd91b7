from datetime import timedelta

import pytest

from tests.support.open_meteo import OpenMeteo


@pytest.fixture
async def meteo():
    async with OpenMeteo() as meteo:
        yield meteo


@pytest.fixture
def settings(meteo):
    return {"ROOMTONE_WEATHER_URL": meteo.url, "ROOMTONE_LOCATION": "53.80071,-1.54912"}


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        (
            "What's the weather like?",
            "It's 8 degrees and cloudy. Today: cloudy, with a high of 10 and a low of 2.",
        ),
        ("Do I need a coat?", "Yes, take a coat. It's 8 degrees and cloudy."),
        ("Should I take an umbrella today?", "No, rain is unlikely."),
        ("Will it rain tomorrow?", "Yes, rain is likely. Tomorrow"),
        ("How windy is it?", "The wind is 16 kilometres an hour."),
        ("What's the weather in Lisbon?", "It's 8 degrees and cloudy in Lisbon."),
        ("What's the weather in Nowhereville?", "I don't know that place."),
        ("What's the forecast in three weeks?", "I don't have a forecast for that day."),
        ("What's the pollen count?", "The forecast that I have doesn't tell that."),
    ],
)
async def test_questions(say, said, reply):
    assert (await say(said)).startswith(reply)


async def test_only_rounded_coordinates_leave_and_a_card_is_shown(say, meteo):
    await say("What's the weather like?")
    assert "80% chance of rain" in await say("And tomorrow?")
    await say("What about in Paris, Texas?")

    assert [(one["latitude"], one["longitude"]) for one in meteo.queries] == [
        ("53.8", "-1.5"),
        ("33.7", "-95.6"),
    ]
    assert "Paris" not in str(meteo.queries)
    assert say.events[0].type == "shown" and say.events[0].data[0]["high"] == "10°"


async def test_the_households_units(say, door):
    await door.api("PATCH", "/api/setup/household", {"units": "imperial"})
    assert (await say("Do I need a jacket?")).startswith("Yes, take a coat. It's 47 degrees")


async def test_old_data_is_called_old_and_none_is_none(say, meteo, monkeypatch):
    await say("What's the weather like?")
    monkeypatch.setattr("token_server.weather.forecasts.FRESH", timedelta())
    meteo.is_down = True
    said = await say("What's the weather like?")
    assert said.startswith("This forecast is old") and "It's 8" not in said
    assert await say("What's the weather in Oslo?") == "I can't get the forecast just now."
