"""Lists, memories, announcements and context, through the client that an agent uses."""

import pytest

from agent.lang.errors import ToolError
from roomtone.identity import BEHALF_HEADER, Behalf, link_token
from tests.support.front_door import FrontDoor
from tests.support.household import household_of
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until
from token_server import archive, limits
from token_server.app import API


async def test_a_list_is_added_to_ticked_edited_and_emptied(door, household):
    apples = await household.add_item("Ada's Shopping", "apples")
    milk = await household.add_item("adas-shopping", " oat\tmilk ")
    await household.add_item("to do", "apples")
    assert (await household.change_item("adas-shopping", apples.id, done=True)).done
    assert await household.add_item("adas-shopping", "Apples") == apples
    assert (await household.lists())["adas-shopping"] == [apples, milk]
    assert milk.text == "oat milk"

    edited = await household.change_item("adas-shopping", milk.id, text="soy milk")
    await household.remove_item("adas-shopping", apples.id)
    with pytest.raises(ToolError, match="isn't on the list"):
        await household.remove_item("to-do", milk.id)
    await household.clear_list("To Do")
    lists = (await door.api("GET", "/api/lists"))["lists"]
    assert (lists["adas-shopping"], "to-do" in lists) == ([edited.model_dump()], False)


async def test_lists_and_memories_have_limits(household, monkeypatch):
    await household.add_item("full", "one")
    await household.remember("There is a limit.")
    for name in ("ITEMS_PER_LIST", "LISTS", "MEMORIES"):
        monkeypatch.setattr(limits, name, 1)
    for attempt, says in (
        (household.add_item("full", "two"), "list is full"),
        (household.add_item("another", "one"), "too many lists"),
        (household.add_item("a/b", "one"), "as a name"),
        (household.remember("Another."), "memory is full"),
        (household.remember("a" * (limits.MEMORY_CHARS + 1)), "too long"),
    ):
        with pytest.raises(ToolError, match=says):
            await attempt


async def test_a_memory_is_kept_once_for_each_speaker_and_when_forgotten_is_in_no_file(
    door, household, monkeypatch
):
    monkeypatch.setattr("token_server.store.database.ERASE_AFTER_S", 0)
    monkeypatch.setattr("token_server.store.changes.UNDO_S", 0)

    def is_on_disk() -> bool:
        return any(b"shellfish" in path.read_bytes() for path in door.settings.data_dir.glob("roomtone.db*"))

    adas = await household.remember("I can't eat shellfish.", "Ada")
    assert await household.remember("i can't eat shellfish.", "Ada") == adas
    owners = await door.api("POST", "/api/memories", {"text": adas.text})
    assert [memory.speaker for memory in await household.memories()][-2:] == ["Ada", "Owner"]
    assert is_on_disk()

    for memory_id in (adas.id, owners["id"]):
        await household.forget(memory_id)
    await until(lambda: not is_on_disk(), "the memory to be erased")
    with pytest.raises(ToolError, match="already forgotten"):
        await household.forget(adas.id)


async def test_a_backup_carries_timers_lists_and_memories(door, household, tmp_path):
    timer = await household.set_timer("home", seconds=3600)
    await household.add_item("packing", "socks")
    await household.remember("The key is under the mat.")
    archive.copy_state(door.settings.data_dir, tmp_path)
    archive.restore_state(tmp_path, tmp_path / "data")

    async with FrontDoor(tmp_path) as new, household_of(new) as restored:
        assert await restored.timers() == [timer]
        assert await restored.lists() == await household.lists()
        assert await restored.memories() == await household.memories()
        await new.stop()
        with pytest.raises(ToolError, match="try again"):
            await restored.add_item("packing", "shoes")


async def test_an_agents_token_opens_only_what_an_agent_needs(door, household):
    headers = {"Authorization": f"Bearer {link_token(door.keys.livekit_secret)}"}
    assert await door.refusal("GET", "/api/memories", headers=headers) == (403, "forbidden")
    headers[BEHALF_HEADER] = Behalf(room="home", turn_id="t", asker="key").model_dump_json()
    opened = set()
    for method, path, _, _ in API:
        response = await door.request(method, path.format(room="home", id="1", list="a"), headers=headers)
        if response.status != 403 and not {"timers", "lists", "memories"} & set(path.split("/")):
            opened.add(f"{method} {path}")
    assert opened == {
        "GET /api/rooms",
        "PATCH /api/rooms/{room}",
        "POST /api/say",
        "POST /api/undo",
        "GET /api/home",
        "POST /api/home/states",
        "POST /api/home/actions",
        "GET /api/weather",
        "GET /api/calendar",
        "POST /api/calendar",
        "POST /api/rooms/{room}/media",
        "POST /api/notices",
    }

    assert (await household.change_room("home", volume=1.5)).volume == 1.5
    with pytest.raises(ToolError):
        await household.change_room("home", attention="ambient")
    phone = {"Authorization": f"Bearer {await door.token('home')}"}
    assert await door.refusal("GET", "/api/memories", headers=phone) == (401, "wrong_key")


async def test_an_announcement_goes_to_occupied_rooms_and_waits_for_none(new_door, livekit):
    for room in ("kitchen", "study"):
        await livekit.enter(room)
    async with (
        household_of(new_door, room="kitchen") as household,
        livekit.agent("kitchen") as kitchen,
        livekit.agent("study") as study,
    ):
        assert await household.announce(None, "One", apart_from="kitchen") == ["study"]
        assert await household.announce("Kitchen", "Two") == ["kitchen"]
        assert await household.announce("home", "Unheard") == []
        assert await new_door.api("POST", "/api/say", {"text": "Three"}) == {"rooms": ["kitchen", "study"]}
        with pytest.raises(ToolError, match="don't know that room"):
            await household.announce("cellar", "Hello?")

        assert [(await study.receive()).text for _ in range(2)] == ["One", "Three"]
        assert [(await kitchen.receive()).text for _ in range(2)] == ["Two", "Three"]
    faults = await until(lambda: new_door.events("study"), "the unfinished announcement to be reported")
    assert faults[0]["code"] == "agent_lost"


async def test_context_reaches_the_agent_that_is_there_and_the_one_that_comes_later(door, room):
    await door.api("POST", f"/api/rooms/{room}/context", {"text": "The door is open."})
    async with agent_in(door, room) as agent:
        assert [event.text for event in agent.welcome.history] == ["The door is open."]
        await door.api("POST", f"/api/rooms/{room}/context", {"text": "It is shut."})
        assert (await agent.receive()).event.text == "It is shut."
    assert [event["type"] for event in await door.events(room)] == ["context", "context"]
