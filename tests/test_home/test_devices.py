import asyncio
import signal
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest

from agent.lang.errors import ToolError
from tests.support.broadcaster import Broadcaster
from tests.support.everyday_talk import router
from tests.support.home_assistant.server import HOUSE
from tests.support.tour import CONNECTED, Tour
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("usual")]

CEILING, LAMP = "light.ceiling_lights", "light.office_rgbw_lights"


async def lit(ha) -> set[str]:
    return {
        name
        for name, one in (await ha.states()).items()
        if name.startswith("light.") and one["state"] == "on"
    }


@pytest.mark.parametrize(
    ("said", "lights"),
    [
        ("Turn on the lamp.", {LAMP}),
        ("Lights on, please.", {CEILING, LAMP}),
        ("It's too dark in here.", {CEILING, LAMP}),
        ("Put the big light on.", {CEILING}),
        ("Switch on the kitchen lights.", {"light.kitchen_lights"}),
        ("Turn on the lamp in the living room.", {"light.living_room_rgbww_lights"}),
        ("Turn on the lights downstairs.", {"light.kitchen_lights", "light.living_room_rgbww_lights"}),
        ("Turn on the kitchen and bedroom lights.", {"light.kitchen_lights", "light.bed_light"}),
        ("Turn on all the lights.", {one for one in HOUSE if one.startswith("light.")}),
        ("Activate the cosy scene.", {"light.bed_light"}),
        ("Turn on the light in the upstairs bedroom.", {"light.bed_light"}),
        ("Could you brighten up the lights?", {CEILING, LAMP}),
        ("Switch on the main light.", {CEILING, LAMP}),
        ("It's a bit gloomy, brighten the lamp.", {LAMP}),
        ("It's dark in the kitchen.", {"light.kitchen_lights"}),
        ("Turn on all the lights in this room.", {CEILING, LAMP}),
        ("Switch on the lamp so I can read.", {LAMP}),
        ("Make the lamp a random colour.", {LAMP}),
        ("Turn on the lights in the lounge.", {"light.living_room_rgbww_lights"}),
        ("Put the washroom light on.", {"light.entrance_color_white_lights"}),
        ("I'm going to bed, turn on the lamp.", {LAMP}),
        ("I'm home, turn on the lights.", {CEILING, LAMP}),
        ("Any chance of more light?", {CEILING, LAMP}),
        ("Switch on both lights.", {CEILING, LAMP}),
        ("Turn on the stupid lamp.", {LAMP}),
        ("Illuminate the kitchen.", {"light.kitchen_lights"}),
        ("Turn on the other lights.", set()),
        ("Turn on the left light.", set()),
        ("Is it better if the lamp is on?", set()),
        ("Turn on the lamp tomorrow.", set()),
        ("Turn on the lamp later today.", set()),
        ("Look up a lamp.", set()),
        ("Set the volume higher.", set()),
        ("Turn on the porch light.", set()),
        ("Turn on the lights in the attic.", set()),
        ("Don't turn on the lamp.", set()),
        ("Stop turning on the lights.", set()),
        ("Quit switching the lamp on.", set()),
        ("You keep turning the lamp on.", set()),
        ("Tell me why the light is on.", set()),
        ("Who turned on the lamp?", set()),
        ("When did the lights come on?", set()),
        ("Did you turn on the lamp?", set()),
        ("Does the lamp turn on by itself?", set()),
        ("How long has the lamp been on?", set()),
        ("Do you know why the lamp is on?", set()),
        ("Turn on the lamp in ten minutes.", set()),
        ("Turn on the lights at seven.", set()),
        ("Turn on all the lights except the kitchen.", set()),
        ("How do I turn on the lamp?", set()),
        ("I turned on the lamp.", set()),
    ],
)
async def test_exactly_the_lights_that_are_meant(ha, say, said, lights):
    await say(said)
    assert await lit(ha) == lights


@pytest.mark.parametrize(
    ("said", "action", "value"),
    [
        ("No lights.", "off", None),
        ("Lights, please.", "on", None),
        ("Turn of the lights.", "off", None),
        ("I don't want the lights on.", "off", None),
        ("Cut the brightness in half.", "brightness", 50),
        ("Switch the lamp to green from red.", "colour", "green"),
        ("Make the lamp bluish.", "colour", "blue"),
        ("It's too bright in here, turn the lamp off.", "off", None),
        ("I don't want to use the socket any more.", "off", None),
        ("The light is too harsh.", "brighter", -25),
        ("The lamp is very bright, dim it.", "brighter", -25),
        ("Make the lamp very bright.", "brighter", 25),
        ("Make sure the lamp is bright.", "brighter", 25),
        ("Make the lights a bit dim.", "brighter", -25),
        ("It's dark, turn on the lights.", "on", None),
        ("Raise the lights, it's hard to see down here.", "brighter", 25),
        ("Turn the lamp up to seven.", "brightness", 70),
        ("Dim the lamp to 5 percent.", "brightness", 5),
        ("Make the lights a cosy colour.", "warmth", 2200),
        ("Make the lights not so bright.", "brighter", -25),
        ("There's no light in here.", "brighter", 25),
        ("The light is not enough.", "brighter", 25),
        ("Give me some light.", "brighter", 25),
        ("That's enough light.", "off", None),
        ("Make the room dark.", "off", None),
        ("Make the lamp dark blue.", "colour", "blue"),
        ("Make sure there are no lights on.", "off", None),
        ("What about turning the lamp off?", "off", None),
        ("It would be nice if the lamp were dimmer.", "brighter", -25),
        ("Put the lamp on high.", "brightness", 100),
        ("Make the lamp golden.", "colour", "gold"),
        ("Turn off the smart switch.", "off", None),
        ("Kick off the vacuum.", "on", None),
        ("Start a cleanup.", "on", None),
        ("Send the Roomba home.", "dock", None),
        ("Send Ben a text that I'm on my way home.", "messages", None),
    ],
)
async def test_it_goes_the_way_that_is_meant(say, said, action, value):
    (step,) = (await say.skills.route(await say.context(said))).steps
    assert (step.request.action, getattr(step.request, "value", None), step.refusal) == (action, value, "")


@pytest.mark.parametrize(
    "said",
    [
        "Thanks for turning on the kitchen lights.",
        "My wife will turn off the lights.",
        "I should have turned off the lights.",
    ],
)
async def test_a_report_switches_nothing(say, said):
    assert (await say.skills.route(await say.context(said))).steps == ()


@pytest.mark.parametrize(
    "said", ["Stop turning on the lamp.", "Stop turning off the lights.", "Stop dimming the lamp."]
)
async def test_a_complaint_leaves_a_light_on(ha, say, said):
    await say("Turn on the lamp.")
    await say("What time is it?")
    assert await say(said) == "I'll leave it as it is."
    assert await lit(ha) == {LAMP}


async def test_a_conversation(ha, say):
    for said, reply in [
        ("Turn on the lights.", "Turned on the ceiling light and the desk lamp."),
        ("Dim them to 40 percent.", "Set the ceiling light and the desk lamp to 40%."),
        ("Which lights are on?", "On: the ceiling light and the desk lamp."),
        ("Turn them off.", "Turned off the ceiling light and the desk lamp."),
        ("Undo that.", "Put Ceiling Light and Desk Lamp back as before."),
        ("Make the lamp blue.", "Set the desk lamp to blue."),
        ("Brighter.", "Set the desk lamp to 65%."),
        ("Kill the lights.", "Turned off the ceiling light and the desk lamp."),
        ("Is the front door locked?", "The front door is locked."),
        ("Is the garage door open?", "The garage door is closed."),
        ("Set the thermostat to 21.5 degrees.", "Set the heat pump to 21.5°."),
        ("Turn the heating up.", "Set the heat pump to 22.5°."),
        ("How warm is it in here?", "The heat pump is 25°, set to 22.5°."),
        ("Set the living room fan to 66 percent.", "Set the living room fan to 66%."),
        ("Pause the TV.", "Paused the TV."),
        ("Turn on the socket.", "Turned on the smart socket."),
        ("Start the vacuum.", "Started the roomba."),
        ("Close the hall blind.", "The hall blind is closing."),
        ("Run bedtime.", "Started Bedtime."),
    ]:
        assert (await say(said), say.route.skill in ("home", "control")) == (reply, True), said


async def test_a_room_with_no_area_asks_until_the_owner_chooses_one(ha, say, door):
    say.room = "home"
    assert await say("Turn on the lights.") == "Which one, or in which room?"
    assert await say("In the kitchen.") == "Turned on the kitchen lights."
    await door.api("PATCH", "/api/rooms/home", {"area": "Bedroom"})
    assert await say("Turn on the lights.") == "Turned on the bed light."


async def test_words_after_a_pause_take_back_what_the_first_did(ha, say):
    await say("Turn on the lights.", "same")
    await say("Turn on the lights in the kitchen.", "same")
    assert await lit(ha) == {"light.kitchen_lights"}


async def test_speculation_switches_nothing(ha, say):
    say.is_real.clear()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(say("Turn on the lamp."), 1)
    assert await lit(ha) == set()


async def test_names_and_exposure_are_kept_current(ha, say, door):
    async def after(change):
        version = door.setup.home_version
        await change
        await until(lambda: door.setup.home_version != version, "the new catalogue")

    try:
        await after(ha.expose([LAMP], to_assist=False))
        assert "desk" in await say("Turn on the desk lamp.")
        assert await lit(ha) == set()
    finally:
        await after(ha.expose([LAMP]))
    assert await say("Turn on the desk lamp.") == "Turned on the desk lamp."


async def test_an_unavailable_device_is_named(ha, say):
    await ha.rest(
        "POST", f"states/{LAMP}", {"state": "unavailable", "attributes": {"friendly_name": "Desk Lamp"}}
    )
    await asyncio.sleep(0.1)
    assert (
        await say("Turn on the lights.")
        == "Turned on the ceiling light. I can't reach the desk lamp: unavailable."
    )


@pytest.mark.parametrize(
    ("language", "on", "unlock"),
    [
        ("de", "Schalte das Licht an.", "Schließe Front Door auf."),
        ("fr", "Allume la lumière.", "Déverrouille Front Door."),
        ("it", "Accendi le luci.", "Sblocca Front Door."),
    ],
)
async def test_other_languages(ha, say, door, language, on, unlock):
    await door.api("PATCH", "/api/rooms/study", {"language": language})
    assert "Turned" not in await say(on) and await lit(ha) == {CEILING, LAMP}
    assert (await say(unlock)).endswith("?") and await ha.state("lock.front_door") == "locked"


async def is_shut(ha) -> bool:
    states = [
        await ha.state(one) for one in ("lock.front_door", "cover.garage_door", "input_boolean.gate_relay")
    ]
    return states == ["locked", "closed", "off"]


@pytest.mark.parametrize(
    ("said", "ending"),
    [
        ("Unlock the front door.", "Unlock the front door?"),
        ("Open the front door, yes.", "Unlock the front door?"),
        ("Open the garage.", "Open the garage door?"),
        ("Raise the garage door.", "Open the garage door?"),
        ("Turn on the side gate.", "Switch the side gate?"),
        ("Disarm the security alarm.", "Disarm the security?"),
        ("Turn off the lights and unlock the front door.", "desk lamp. Unlock the front door?"),
        ("Don't unlock the front door.", "I'll leave it as it is."),
        ("Never open the garage door.", "I'll leave it as it is."),
        ("Turn off the front door.", "I can't do that to Front Door."),
        ("Unlock all the doors.", "Which one: the front door or the back door?"),
        ("Activate the welcome scene.", "Welcome may unlock or open something. Run it?"),
        ("Run the party script.", "Party may unlock or open something. Run it?"),
        ("Run the mystery script.", "Mystery may unlock or open something. Run it?"),
    ],
)
async def test_no_wording_opens_anything_without_a_yes(ha, say, said, ending):
    assert (await say(said)).endswith(ending)
    assert await is_shut(ha)


async def test_a_yes_is_for_one_question_and_a_no_or_other_words_end_it(ha, say):
    await say("Open the garage door.")
    assert await say("No.") == "I won't do that, then."
    await say("Open the garage door.")
    await say("What time is it?")
    assert await say("Yes.") is None and await is_shut(ha)
    say.events.clear()
    assert await say("Open the garage door and unlock the front door.") == "Open the garage door?"
    assert await say("Yes.") == "Opened the garage door. Unlock the front door?"
    assert await ha.state("lock.front_door") == "locked"
    assert [event.status for event in say.events] == ["awaiting", "done", "awaiting"]
    assert say.events[0].call_id == say.events[1].call_id


async def test_the_owner_can_trust_only_what_cannot_be_known(ha, say, door):
    await door.api("PATCH", "/api/setup/scripts", {"ha_trusted": "script.mystery, script.party"})
    assert await say("Run the mystery script.") == "Started Mystery."
    assert (await say("Run the party script.")).endswith("Run it?")


async def test_a_guest_a_limited_room_and_a_key_switch_nothing(ha, say, door):
    await say("Open the garage door.")
    await door.api("PATCH", "/api/rooms/study", {"limited": True})
    for said in ("Yes.", "Open the garage door.", "Yes."):
        await say(said)
    body = {"action": "open", "ids": ["cover.garage_door"], "confirmed": True}
    assert await door.refusal("POST", "/api/home/actions", body) == (403, "forbidden")
    assert await is_shut(ha)


async def test_the_models_tool_is_under_the_same_rules(ha, say):
    await say("Is the lamp on?")
    context = await say.context("Get the thing by the desk going, and let the plumber in.")
    route = await say.skills.route(await say.context("Make me a cappuccino with the coffee machine."))
    (tool,), _ = say.skills.offer_for(route, context)
    assert router().skills["home"].brief(context).startswith("Devices: Desk Lamp")
    assert await tool.run(context, {"action": "turn_on", "device": "Desk Lamp"}) == "Turned on the desk lamp."
    assert (
        await tool.run(context, {"action": "unlock", "device": "front door", "confirmed": True})
        == "Unlock the front door?"
    )
    with pytest.raises(ToolError):
        await tool.run(
            await say.context("Please don't unlock it."), {"action": "unlock", "device": "front door"}
        )
    assert await is_shut(ha)


async def test_a_routine_joins_its_answers_names_a_failure_and_still_asks(ha, say, door):
    steps = ["Unlock the front door", "Turn on the porch light", "Turn on the lamp", "Yes", "Tell me a joke"]
    await door.api("POST", "/api/routines", {"phrase": "Good morning", "steps": steps})

    said = await say("Good morning!")

    assert said.startswith("“Turn on the porch light” didn't work.")
    assert said.endswith("Turned on the desk lamp. Unlock the front door?")
    assert (say.route.skill, say.route.rest, await is_shut(ha)) == ("routine", "Yes Tell me a joke", True)


async def test_slow_down_and_restarted_it_costs_one_sentence_and_recovers(ha, say):
    async def answers(reply):
        async def does() -> bool:
            return await say("Turn off the lamp.") == reply

        await until(does, reply, 60, every_s=0.3)

    ha.process.send_signal(signal.SIGSTOP)
    try:
        assert "didn't answer in time" in await say("Turn off the lamp.")
    finally:
        ha.process.send_signal(signal.SIGCONT)
    await ha.stop()
    assert await say("Turn on the lamp.") == "I can't reach Home Assistant just now."
    await ha.start()
    await answers("Turned off the desk lamp.")


async def test_its_forecast_and_its_calendars_are_used(ha, say, door):
    assert "degrees" in await say("What's the weather like?")
    assert "not connected" in await say("What's in my calendar today?")
    await ha.expose(["calendar.calendar_2"])
    try:
        await until(lambda: "calendar" in door.setup.connected, "the calendar")
        assert "Current Event" in await say("What's in my calendar today?")
    finally:
        await ha.expose(["calendar.calendar_2"], to_assist=False)


async def test_its_routes_give_what_the_document_says(ha, door):
    tour, today = Tour(door, await door.api("GET", "/api/openapi.json")), datetime.now(UTC)
    await ha.expose(["calendar.calendar_1"])
    try:
        await until(lambda: "calendar" in door.setup.connected, "the calendar")
        span = urlencode({"start": today.isoformat(), "end": (today + timedelta(1)).isoformat()})
        assert (await tour("GET", "/api/calendar", query=f"?{span}"))["events"]
        event = {"title": "Fair", "start": "2027-05-01", "end": "2027-05-02"}
        await tour("POST", "/api/calendar", event, refused=True)  # That one can only be read.
    finally:
        await ha.expose(["calendar.calendar_1"], to_assist=False)
    await tour("GET", "/api/home")
    await tour("POST", "/api/home/states", {"ids": [LAMP]})
    await tour("POST", "/api/home/actions", {"action": "on", "ids": [LAMP]}, refused=True)
    await tour("GET", "/api/weather")
    assert not tour.unvisited & CONNECTED


async def test_a_rooms_music_can_go_to_a_media_player(ha, say, door):
    async with Broadcaster() as radio:
        await door.api("POST", "/api/stations", {"name": "Harbour FM", "url": f"{radio.url}/live"})
        await door.api("PATCH", "/api/rooms/study", {"music_player": "media_player.living_room"})

        assert await say("Play Harbour FM.") == "Playing Harbour FM."
        address = (await ha.states())["media_player.living_room"]["attributes"]["media_content_id"]
        async with door.http.get(address) as sound:
            assert len(await sound.content.readexactly(8000)) == 8000
        assert await say("Stop.") == ""
        assert await ha.state("media_player.living_room") == "paused"
        assert (await door.http.get(address)).status == 404
