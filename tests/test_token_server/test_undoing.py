"""Each change is made once, can be had back for a minute, and then takes what it forgot with it."""

import asyncio
from datetime import UTC, datetime

import pytest

from roomtone import link
from roomtone.events import Context, Heard, Replied, Tool
from roomtone.identity import BEHALF_HEADER, Behalf, link_token
from tests.support.front_door import FrontDoor
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until


async def change(door, method: str, path: str, body=None) -> dict:
    response = await door.request(method, path, body)
    assert response.status < 300, response.body
    return {"change": response.headers["Roomtone-Change"]}


async def everything(door) -> list:
    timers = (await door.api("GET", "/api/timers"))["timers"]
    return [timers, *[await door.api("GET", f"/api/{part}") for part in ("lists", "memories", "rooms")]]


async def test_whatever_is_changed_or_removed_comes_back_as_it_was_also_after_a_restart(new_door):
    door, shopping = new_door, "/api/lists/Mum & Dad"
    milk, eggs, _ = [await door.api("POST", shopping, {"text": text}) for text in ("milk", "eggs", "jam")]
    await door.api("PATCH", f"{shopping}/{eggs['id']}", {"done": True})
    memory, _ = [await door.api("POST", "/api/memories", {"text": text}) for text in ("First.", "Second.")]
    timer = await door.api("POST", "/api/rooms/home/timers", {"seconds": 600})
    await door.api("PATCH", "/api/rooms/home", {"persona": "Our own words."})
    before = await everything(door)

    for request in (
        ("DELETE", f"{shopping}/{milk['id']}"),
        ("DELETE", shopping),
        ("POST", shopping, {"text": "Eggs"}),
        ("POST", shopping, {"text": "milk"}),
        ("POST", shopping, {"text": "tea"}),
        ("PATCH", f"{shopping}/{milk['id']}", {"text": "soy milk"}),
        ("DELETE", f"/api/memories/{memory['id']}"),
        ("POST", "/api/memories", {"text": "first."}),
        ("DELETE", f"/api/rooms/home/timers/{timer['id']}"),
        ("PATCH", f"/api/rooms/home/timers/{timer['id']}", {"add_seconds": 60, "label": "tea"}),
        ("POST", "/api/rooms/home/timers", {"seconds": 900}),
        ("PATCH", "/api/rooms/home", {"persona": "brief"}),
    ):
        made = await change(door, *request)
        if request[0] == "DELETE":
            await door.stop()
            await door.start()
        await door.api("POST", "/api/undo", made)
        assert await everything(door) == before, request
        assert await door.refusal("POST", "/api/undo", made) == (404, "nothing_to_undo")


async def test_undoing_leaves_later_changes_and_other_peoples_alone_and_lasts_a_minute(new_door, monkeypatch):
    door = new_door
    added = await change(door, "POST", "/api/lists/shopping", {"text": "milk"})
    assert await door.refusal("POST", "/api/undo", added, headers=await door.pair()) == (
        404,
        "nothing_to_undo",
    )
    [milk] = (await door.api("GET", "/api/lists"))["lists"]["shopping"]
    edited = await change(door, "PATCH", f"/api/lists/shopping/{milk['id']}", {"text": "soy milk"})
    assert await door.refusal("POST", "/api/undo", added) == (409, "changed_since")

    monkeypatch.setattr("token_server.store.changes.UNDO_S", 0)
    assert await door.refusal("POST", "/api/undo", edited) == (404, "nothing_to_undo")


async def test_a_change_that_an_agent_sends_again_is_made_once_and_its_successor_is_told(new_door):
    behalf = Behalf(room="home", agent="first", turn_id="turn", asker="key", change_id="one")
    headers = {
        "Authorization": f"Bearer {link_token(new_door.keys.livekit_secret)}",
        BEHALF_HEADER: behalf.model_dump_json(),
    }
    async with agent_in(new_door, "home", "first") as agent:
        await agent.record(Heard(turn_id="turn", text="Ten minutes.", speaker="Ada"))
        first = await new_door.api("POST", "/api/rooms/home/timers", {"seconds": 600}, headers=headers)
    await new_door.stop()
    await new_door.start()

    assert await new_door.api("POST", "/api/rooms/home/timers", {"seconds": 600}, headers=headers) == first
    assert (await new_door.api("GET", "/api/timers"))["timers"] == [first]
    async with agent_in(new_door, "home", "second") as successor:
        [done] = successor.welcome.effects["turn"].changes
        assert done.edits[0].after.id == first["id"]


def turn(turn_id: str, asked: str, said: str, memories=()) -> list:
    reply = Replied(turn_id=turn_id, text=said, spoken=said, memories=list(memories))
    return [Heard(turn_id=turn_id, text=asked, speaker="Ada"), reply]


@pytest.mark.parametrize("days", ["30", "0"])
async def test_once_it_cannot_be_undone_the_turns_that_held_a_memory_are_erased(tmp_path, monkeypatch, days):
    monkeypatch.setattr("token_server.forgetting.LOOK_EVERY_S", 0.01)
    monkeypatch.setattr("token_server.store.database.ERASE_AFTER_S", 0)
    async with FrontDoor(tmp_path, ROOMTONE_RETENTION_DAYS=days) as door, agent_in(door, "den") as agent:
        memory = await door.api("POST", "/api/memories", {"text": "The safe's code is 482193."})
        for event in (
            *turn("stored", "Remember that the safe's code is 482193.", "I will."),
            Tool(turn_id="stored", name="remember", status="done"),
            *turn("recalled", "What is the code of the safe?", "It is 482193."),
            *turn("given", "How do I open it?", "Turn the dial.", [memory["id"]]),
            *turn("kept", "Is the code of this page safe?", "Yes."),
            Context(text="Safe code: 482193"),
        ):
            await agent.record(event)

        forgetting = await change(door, "DELETE", f"/api/memories/{memory['id']}")
        assert [one.memory.id for one in (await agent.receive()).forgotten] == [memory["id"]]
        await door.api("POST", "/api/undo", forgetting)
        assert (await agent.receive()).forgotten == []
        await door.api("DELETE", f"/api/memories/{memory['id']}")
        await agent.receive()
        assert len(await door.events("den")) == 10

        monkeypatch.setattr("token_server.store.changes.UNDO_S", 0)
        assert {"stored", "recalled", "given"} < set((await agent.receive()).erased_turns)
        *left, erased = await door.events("den")
        assert ([event["turn_id"] for event in left], erased["type"]) == (["kept", "kept"], "erased")
        files = door.settings.data_dir
        await until(lambda: all(b"482193" not in one.read_bytes() for one in files.glob("*.db*")), "no trace")


async def test_the_rest_of_a_reply_goes_with_a_cleared_history_but_a_person_may_speak_on(door, room):
    heard, reply = turn("under way", "What is my secret?", "It is marmalade.")
    async with agent_in(door, room) as agent:
        await agent.record(heard)
        await door.api("DELETE", f"/api/rooms/{room}/events")
        assert isinstance(await agent.receive(), link.Forget)
        await agent.record(reply)
        await agent.record(heard)
        assert [event["type"] for event in await door.events(room)] == ["cleared"]
        await agent.record(Heard(turn_id="under way", text="Go on.", speaker="Ada", at=datetime.now(UTC)))
    assert [event["type"] for event in await door.events(room)] == ["cleared", "heard"]


async def test_a_question_outlasts_its_agent_takes_one_press_and_is_journaled_when_it_expires(
    new_door, monkeypatch
):
    monkeypatch.setattr("token_server.open_questions._ON_ITS_WAY_S", 0)
    unanswered = Tool(name="wipe", status="declined")
    question = link.Keep(name="question", value="?", for_s=120, unanswered=unanswered, answer_within_s=60)
    yes, path = {"call_id": unanswered.call_id, "yes": True}, "/api/rooms/home/confirm"
    async with agent_in(new_door, "home", "first") as agent:
        await agent.send(question)
        await agent.record(Heard(text="Wipe it.", speaker="Ada"))
    async with agent_in(new_door, "home", "second") as agent:
        assert [kept.unanswered for kept in agent.welcome.kept] == [unanswered]
        assert await new_door.refusal("POST", path, yes | {"call_id": "other"}) == (409, "question_closed")
        pressing = asyncio.create_task(new_door.api("POST", path, yes))
        ask = await agent.receive()
        assert (ask.text, ask.answers) == ("Yes", unanswered.call_id)
        assert await new_door.refusal("POST", path, yes) == (409, "question_closed")
        await agent.send(link.Done(turn_id=ask.turn_id))
        await pressing
        await agent.send(question.after(60))
    [ended] = await until(lambda: new_door.events("home", "types=tool"), "the question to expire")
    assert ended["status"] == "declined"


async def test_an_expired_question_is_journaled_even_if_its_agent_drops_it_first(new_door, monkeypatch):
    monkeypatch.setattr("token_server.open_questions._ON_ITS_WAY_S", 600)
    unanswered = Tool(name="wipe", status="declined")
    async with agent_in(new_door, "home") as agent:
        await agent.send(link.Keep(name="question", value="?", for_s=60, unanswered=unanswered))
        await agent.send(link.Keep(name="question"))
        await agent.record(Heard(text="Hello.", speaker="Ada"))
    assert [event["status"] for event in await new_door.events("home", "types=tool")] == ["declined"]
