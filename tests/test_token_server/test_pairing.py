import asyncio
import time

import pytest

from tests.support.front_door import FrontDoor, cookie_from
from tests.support.stand_in_worker import agent_in
from token_server import limits
from token_server.store.database import Database
from token_server.store.devices import CODE_LIFE_S, Devices


async def spend(door, code, **fields):
    return await door.request("POST", "/api/pair", {"code": code, "name": "Ada", **fields}, headers={})


async def test_the_first_device_is_the_owner_and_older_start_up_codes_lose_that_power(new_door):
    first, second = await new_door.code(), await new_door.code()
    assert not (await new_door.api("GET", "/api/status"))["has_owner"]

    assert (await spend(new_door, first)).json["device"]["role"] == "owner"
    assert (await spend(new_door, second)).json["device"]["role"] == "member"
    assert (await new_door.api("GET", "/api/status"))["has_owner"]
    assert (await new_door.api("POST", "/api/pairing-codes"))["role"] == "member"
    assert (await spend(new_door, await new_door.code("owner"))).json["device"]["role"] == "owner"


async def test_a_code_is_spent_once_even_by_requests_that_come_together(door):
    code = await door.code()
    answers = await asyncio.gather(*(spend(door, code) for _ in range(4)))
    assert sorted(answer.status for answer in answers) == [200, 403, 403, 403]


async def test_a_code_may_be_typed_carelessly(door):
    code = await door.code()
    typed = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "
    assert (await spend(door, typed)).status == 200


async def test_the_link_carries_the_code_in_its_fragment(door):
    made = await door.api("POST", "/api/pairing-codes")
    assert made["url"] == f"{door.url}/#{made['code']}"
    assert made["qr"].startswith("data:image/svg+xml")


async def test_a_bad_name_or_room_does_not_spend_the_code(door):
    code = await door.code()
    assert (await spend(door, code, room="a/b")).status == 400
    assert (await spend(door, code, name=" ")).status == 400
    assert (await spend(door, code, room="Front Hall")).json["room"] == "front-hall"
    assert (await door.room("front-hall"))["people"] == []


async def test_a_code_expires(tmp_path):
    async with Database(tmp_path / "store") as database:
        devices, now_s = Devices(database), time.time()
        code = (await devices.new_code(None, None, now_s)).code
        assert await devices.pair(code, "Ada", None, now_s + CODE_LIFE_S + 1) is None
        assert await devices.pair(code, "Ada", None, now_s + CODE_LIFE_S - 1) is not None


async def test_guessing_is_cut_short_even_when_the_next_guess_is_right(new_door):
    right = await new_door.code()
    answers = await asyncio.gather(*(spend(new_door, f"AAAA-{n:04}") for n in range(30)))
    assert sum(answer.status == 403 for answer in answers) == limits.WRONG_CODES.burst

    blocked = await spend(new_door, right)
    assert (blocked.status, blocked.json["error"]["code"]) == (429, "too_many_guesses")
    assert int(blocked.headers["Retry-After"]) > 0


async def test_right_codes_are_not_counted_as_guesses(door):
    for _ in range(limits.WRONG_CODES.burst + 1):
        assert (await spend(door, await door.code())).status == 200


async def test_over_https_the_cookie_is_bound_to_the_host(door):
    body, tls = {"code": await door.code(), "name": "Ada"}, await door.trusting()
    paired = await door.request("POST", f"{door.https_url}/api/pair", body, headers={}, ssl=tls)

    name_and_value, *attributes = paired.headers["Set-Cookie"].split("; ")
    assert name_and_value.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Strict", "Path=/"} <= set(attributes)
    me = await door.api("GET", f"{door.https_url}/api/me", headers=cookie_from(paired), ssl=tls)
    assert me["device"]["name"] == "Ada"
    planted = {"Cookie": name_and_value.removeprefix("__Host-")}
    assert (await door.request("GET", f"{door.https_url}/api/me", headers=planted, ssl=tls)).status == 401


async def test_the_time_zone_is_the_first_real_one(new_door):
    await new_door.pair(time_zone="../../etc/passwd")
    async with agent_in(new_door, "home") as agent:
        assert agent.welcome.setup.time_zone is None
        await new_door.pair(time_zone="Europe/Lisbon")
        assert (await agent.receive()).setup.time_zone == "Europe/Lisbon"
    await new_door.pair(time_zone="Asia/Tokyo")
    async with agent_in(new_door, "study") as agent:
        assert agent.welcome.setup.time_zone == "Europe/Lisbon"


async def test_a_revoked_device_loses_its_cookie_token_stream_and_codes(door):
    device = await door.pair("owner")
    device_id = (await door.api("GET", "/api/me", headers=device))["device"]["id"]
    token, code = await door.token("home", headers=device), await door.code("owner", headers=device)

    async with door.stream("home", headers=device) as stream:
        await door.api("DELETE", f"/api/devices/{device_id}")
        await asyncio.wait_for(stream.read(), 10)

    assert await door.refusal("GET", "/api/me", headers=device) == (401, "unpaired")
    assert await door.refusal("GET", f"/rtc/validate?access_token={token}", headers={}) == (401, "revoked")
    assert (await spend(door, code)).status == 403
    assert device_id not in [one["id"] for one in (await door.api("GET", "/api/devices"))["devices"]]


async def test_pairing_and_codes_outlast_a_restart_and_no_secret_is_stored(new_door):
    device, code = await new_door.pair(), await new_door.code()
    await new_door.stop()
    stored = b"".join(path.read_bytes() for path in new_door.settings.data_dir.iterdir())
    assert device["Cookie"].partition("=")[2].encode() not in stored
    assert code.replace("-", "").encode() not in stored

    await new_door.start()
    assert (await new_door.api("GET", "/api/me", headers=device))["role"] == "member"
    assert (await spend(new_door, code)).status == 200


async def test_there_is_a_limit_to_devices(new_door, monkeypatch):
    monkeypatch.setattr(limits, "DEVICES", 1)
    await new_door.pair()
    refused = await spend(new_door, await new_door.code())
    assert (refused.status, refused.json["error"]["code"]) == (409, "too_many_devices")


@pytest.fixture(scope="module")
async def open_door(tmp_path_factory):
    async with FrontDoor(tmp_path_factory.mktemp("open"), ROOMTONE_ACCESS="open") as door:
        yield door


async def test_a_guest_may_list_and_join_but_not_read_or_administer(open_door):
    me = await open_door.request("GET", "/api/me", headers={})
    guest = cookie_from(me)
    assert (me.json["role"], me.json["device"]) == ("guest", None)
    assert (await open_door.api("GET", "/api/rooms", headers=guest))["rooms"][0]["name"] == "home"
    assert await open_door.token("home", headers=guest)

    assert await open_door.refusal("GET", "/api/rooms/home/events", headers=guest) == (403, "not_in_room")
    for method, path in (
        ("POST", "/api/rooms/home/ask"),
        ("PATCH", "/api/rooms/home"),
        ("GET", "/api/devices"),
    ):
        assert await open_door.refusal(method, path, headers=guest) == (403, "forbidden")


async def test_open_access_is_not_open_to_the_internet(open_door):
    assert await open_door.refusal("GET", "/api/me", headers={"X-Forwarded-For": "8.8.8.8"}) == (
        401,
        "unpaired",
    )


async def test_guests_cannot_use_up_the_rooms(open_door, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS_FOR_GUESTS", 1)
    body = {"room_name": "one-more"}
    assert await open_door.refusal("POST", "/api/token", body, headers={}) == (409, "too_many_rooms")
    assert await open_door.api("POST", "/api/token", body)


async def test_a_device_that_stays_puts_its_room_in_wake(door, room):
    await door.pair(room=room)
    async with agent_in(door, room) as agent:
        assert agent.welcome.settings.attention == "open"
        await door.pair(room=room, stays=True)
        assert (await agent.receive()).settings.attention == "wake"
    assert (await door.api("GET", "/api/me"))["wake_word"] == "juniper"


async def test_the_owners_settings_outrank_what_a_device_brings(tmp_path):
    async with FrontDoor(tmp_path, ROOMTONE_WAKE_WORD="off", ROOMTONE_TIME_ZONE="Asia/Tokyo") as door:
        await door.pair(stays=True, time_zone="Europe/Lisbon")
        async with agent_in(door, "home") as agent:
            assert (agent.welcome.setup.time_zone, agent.welcome.settings.attention) == (
                "Asia/Tokyo",
                "ambient",
            )
        assert await door.refusal("PATCH", "/api/rooms/home", {"attention": "wake"}) == (400, "bad_request")
