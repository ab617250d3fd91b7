"""What people call their rooms, lists and devices, and what a slip or a reconnection must not do to them."""

import pytest

from tests.support.front_door import cookie_from
from tests.support.stand_in_worker import agent_in


@pytest.mark.parametrize(
    ("typed", "name"), [("Mia’s Room", "mias-room"), ("Mum & Dad", "mum-and-dad"), ("TV Room", "tv-room")]
)
async def test_a_room_and_a_list_keep_their_name_as_it_was_typed(door, typed, name):
    await door.token(typed)
    await door.api("PATCH", f"/api/rooms/{name}", {"rate": 1.1})
    assert (await door.room(name))["title"] == typed

    await door.api("POST", f"/api/lists/{typed}", {"text": "socks"})
    await door.api("POST", f"/api/lists/{name}", {"text": "shoes"})
    lists = await door.api("GET", "/api/lists")
    assert (len(lists["lists"][name]), lists["titles"][name]) == (2, typed)


@pytest.mark.parametrize("slip", ["kitchn", "kitchne", "kittchen", "Livingroom", "livng-rom"])
async def test_a_slip_in_a_rooms_name_is_refused_and_makes_no_room(door, slip):
    for room in ("kitchen", "living-room"):
        await door.api("PATCH", f"/api/rooms/{room}", {})
    refused = await door.request("POST", f"/api/rooms/{slip}/ask", {"text": "Hello"})
    assert refused.status == 404 and "Did you mean" in refused.json["error"]["message"]
    assert await door.refusal("GET", f"/api/rooms/{slip}") == (404, "no_such_room")


async def test_rejoining_makes_no_room_and_calls_no_dismissed_assistant_back(new_door, livekit):
    again = {"room_name": "den", "rejoin": True}
    assert await new_door.refusal("POST", "/api/token", again) == (404, "no_such_room")
    await livekit.enter("den")
    await new_door.api("DELETE", "/api/rooms/den/agent")
    await new_door.api("POST", "/api/token", again)
    assert (await new_door.room("den"))["dismissed"]
    await new_door.token("den")
    assert not (await new_door.room("den"))["dismissed"]


async def test_a_change_of_language_and_back_keeps_the_voice(new_door):
    path = "/api/rooms/home"
    await new_door.api("PATCH", path, {"voice": "piper:mine", "style": "calm"})
    assert (await new_door.api("PATCH", path, {"language": "de"}))["voice"] is None
    await new_door.stop()
    await new_door.start()
    async with agent_in(new_door, "home") as agent:
        await new_door.api("PATCH", path, {"language": "en"})
        settings = (await agent.receive()).settings
    assert (settings.voice, settings.style) == ("piper:mine", "calm")


async def test_one_persons_devices_are_told_apart_renamed_and_promoted(new_door):
    door = new_door
    phone, _ = [await door.pair(label=label) for label in ("iPhone", "iPad")]
    own, other = [f"/api/devices/{one['id']}" for one in (await door.api("GET", "/api/devices"))["devices"]]
    await door.api("PATCH", own, {"label": "Work phone"}, headers=phone)
    for path, body in ((other, {"label": "Mine"}), (own, {"stays_in": None})):
        assert await door.refusal("PATCH", path, body, headers=phone) == (403, "forbidden")

    for_a_member, for_an_owner = await door.code("member"), await door.code("owner")
    for code in (for_a_member, for_an_owner):
        await door.api("POST", "/api/pair", {"code": code}, headers=phone)
    assert await door.refusal("POST", "/api/pair", {"code": for_an_owner}, headers=phone) == (
        403,
        "wrong_code",
    )
    cookie_from(await door.request("POST", "/api/pair", {"code": for_a_member, "name": "Ben"}, headers={}))

    await door.stop()
    await door.start()
    devices = (await door.api("GET", "/api/devices", headers=phone))["devices"]
    assert [(one["label"], one["role"]) for one in devices] == [
        ("Work phone", "owner"),
        ("iPad", "member"),
        ("", "member"),
    ]


@pytest.mark.parametrize(
    ("path", "body", "plain"),
    [
        ("/api/lists/shopping", {"text": " "}, "That may not be empty."),
        ("/api/memories", {"text": "a" * 600}, "That may have at most 500 characters, not 600."),
    ],
)
async def test_a_refusal_is_also_worded_for_a_person(door, path, body, plain):
    assert (await door.request("POST", path, body)).json["error"]["plain"] == plain
