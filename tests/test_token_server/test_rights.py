"""A request has its asker's rights, whether it comes straight or through an agent."""

import pytest

from agent.lang.errors import ToolError
from roomtone import link
from roomtone.events import Tool
from tests.support.front_door import FrontDoor, cookie_from
from tests.support.household import household_of
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until

GUEST, OTHER_GUEST = "guest-0123456789ab", "guest-ba9876543210"


@pytest.fixture
async def open_door(tmp_path):
    async with FrontDoor(tmp_path, ROOMTONE_ACCESS="open") as door:
        yield door


async def guest_at(door) -> dict[str, str]:
    return cookie_from(await door.request("GET", "/api/me", headers={}))


@pytest.mark.parametrize("who", ["a guest", "the owner in a limited room", "a removed device"])
async def test_an_agent_can_do_nothing_for_them_but_their_own_timers(open_door, who):
    await open_door.api("PATCH", "/api/rooms/home", {"limited": "limited" in who})
    asker = {"a guest": GUEST, "a removed device": "0123456789ab"}.get(who, "key")
    async with household_of(open_door, room="den") as owner, household_of(open_door, asker) as guest:
        memory, item = await owner.remember("The code is 4821."), await owner.add_item("shopping", "milk")
        reminder = await owner.set_timer("home", kind="reminder", label="see the doctor", seconds=600)
        for attempt in (
            guest.memories(),
            guest.remember("The code is 1."),
            guest.forget(memory.id),
            guest.lists(),
            guest.add_item("shopping", "sweets"),
            guest.remove_item("shopping", item.id),
            guest.clear_list("shopping"),
            guest.announce("home", "Boo"),
            guest.change_room("home", volume=2),
            guest.set_timer("home", kind="alarm", seconds=60),
            guest.set_timer("elsewhere", seconds=60),
        ):
            with pytest.raises(ToolError, match="only talk and set timers"):
                await attempt
        for attempt in (guest.cancel_timer(reminder), guest.change_timer(reminder, seconds=5), guest.undo()):
            with pytest.raises(ToolError, match=r"no longer running|nothing to undo"):
                await attempt
        with pytest.raises(ToolError, match="a day at most"):
            await guest.set_timer("home", seconds=90000)

        own = await guest.set_timer("home", seconds=60)
        assert await guest.timers() == [own]
        async with household_of(open_door, OTHER_GUEST) as other:
            assert await other.timers() == []
        await guest.cancel_timer(own)
        await guest.undo(change=guest.changes[-1])
        assert await owner.timers() == [own, reminder]


async def test_only_the_rooms_agent_may_begin_a_tool_and_not_for_a_guest(open_door):
    async def may(agent, name: str, asker: str) -> bool:
        await agent.send(link.Begin(event=Tool(name=name, status="started"), asker=asker))
        return (await agent.receive()).allowed

    async with agent_in(open_door, "home") as agent:
        assert [await may(agent, name, GUEST) for name in ("wipe", "list", "timer")] == [False, False, True]
        assert await may(agent, "wipe", "key")
        await open_door.api("DELETE", "/api/rooms/home/agent")
        assert isinstance(await agent.receive(), link.Leave)
        assert not await may(agent, "late", "key")
    assert [event["name"] for event in await open_door.events("home", "types=tool")] == ["timer", "wipe"]

    async with household_of(open_door) as replaced:
        with pytest.raises(ToolError):
            await replaced.add_item("shopping", "milk")
        assert await replaced.lists() == {}


async def test_a_guest_sees_no_persona_and_nobody_in_other_rooms(tmp_path, monkeypatch):
    monkeypatch.setattr("token_server.dispatch.dispatcher.Dispatcher.people", lambda *_: ["Ada"])
    async with FrontDoor(tmp_path, ROOMTONE_ACCESS="open") as door:
        await door.api("PATCH", "/api/rooms/home", {"persona": "Ada is off sick."})
        [seen] = (await door.api("GET", "/api/rooms", headers=await guest_at(door)))["rooms"]
        assert (seen["persona"], seen["people"]) == (None, [])
        assert (await door.room("home"))["people"] == ["Ada"]


async def test_a_guests_room_is_gone_once_unused_unless_a_member_took_it_up(tmp_path, monkeypatch):
    monkeypatch.setattr("token_server.temporary_rooms.LOOK_EVERY_S", 0.01)
    in_use = {"doodle", "kept"}
    monkeypatch.setattr(
        "token_server.dispatch.dispatcher.Dispatcher.is_idle", lambda _, room: room not in in_use
    )

    async def names() -> list[str]:
        return [room["name"] for room in (await door.api("GET", "/api/rooms"))["rooms"]]

    async def are_gone() -> bool:
        return await names() == ["home", "kept"]

    async with FrontDoor(tmp_path, ROOMTONE_ACCESS="open") as door:
        for room in ("home", "doodle", "kept"):
            await door.token(room, headers=await guest_at(door))
        await door.token("kept", headers=await door.pair())
        assert await names() == ["home", "doodle", "kept"]
        in_use.clear()
        await until(are_gone, "the guest's room to be deleted")


async def test_a_tablet_that_stays_in_a_limited_room_is_a_guest_and_cannot_lift_the_limit(new_door):
    tablet, phone = await new_door.pair(room="Mia's Room", stays=True), await new_door.pair()
    path = "/api/rooms/mias-room"
    assert await new_door.refusal("PATCH", path, {"limited": True}, headers=phone) == (403, "forbidden")
    await new_door.api("PATCH", path, {"limited": True})

    assert (await new_door.api("GET", "/api/me", headers=tablet))["role"] == "guest"
    await new_door.token("mias-room", headers=tablet)
    for method, where, body in (
        ("GET", "/api/memories", None),
        ("PATCH", path, {"limited": False}),
        ("POST", "/api/token", {"room_name": "home"}),
    ):
        assert await new_door.refusal(method, where, body, headers=tablet) == (403, "forbidden")

    await new_door.api("PATCH", path, {"limited": False})
    assert await new_door.api("GET", "/api/memories", headers=tablet) == {"memories": []}


async def test_a_guest_reads_of_no_timer_but_their_own(open_door, monkeypatch):
    monkeypatch.setattr("token_server.dispatch.dispatcher.Dispatcher.arrival_offset", lambda *_: 0)
    guest = await guest_at(open_door)
    await open_door.token("home", headers=guest)
    for label, who in (("theirs", {"headers": guest}), ("see the doctor", {})):
        await open_door.api("POST", "/api/rooms/home/timers", {"seconds": 600, "label": label}, **who)
    assert [one["timer"]["label"] for one in await open_door.events("home", headers=guest)] == ["theirs"]
