import asyncio
import contextlib
import json

from roomtone import link
from roomtone.events import Heard, Ignored
from tests.support.front_door import OWNER
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until


def heard(text: str) -> Heard:
    return Heard(text=text, speaker="Ada")


async def next_event(stream) -> dict:
    async with asyncio.timeout(10):
        while not (line := await stream.content.readline()).startswith(b"id:"):
            assert line, "the stream ended"
        event = json.loads((await stream.content.readline()).removeprefix(b"data:"))
    assert event["offset"] == int(line.removeprefix(b"id:"))
    return event


async def test_events_are_paged_from_either_end_and_stored_once(door, room):
    async with agent_in(door, room) as agent:
        for event in map(heard, "abcde"):
            await agent.record(event)
            await agent.record(event)
    offsets = {event["text"]: event["offset"] for event in await door.events(room)}

    for query, expected in (
        ("after=0", "abcde"),
        (f"after={offsets['b']}&limit=2", "cd"),
        ("last=2", "de"),
        (f"before={offsets['d']}&limit=2", "bc"),
        (f"after={offsets['e']}", ""),
    ):
        assert "".join(event["text"] for event in await door.events(room, query)) == expected
    assert await door.events("home") == []


async def test_a_stream_replays_then_follows_and_resumes_where_it_was_cut(door, room):
    async with agent_in(door, room) as agent:
        await agent.record(heard("old"))
        async with door.stream(room) as stream:
            assert (await next_event(stream))["text"] == "old"
            await agent.record(heard("two\n\nlines"))
            last = await next_event(stream)
            assert last["text"] == "two\n\nlines"
        await agent.record(heard("missed"))
        async with door.stream(room, "after=0", OWNER | {"Last-Event-ID": str(last["offset"])}) as stream:
            assert (await next_event(stream))["text"] == "missed"


async def test_the_next_agent_is_told_the_conversation(door, room):
    said = heard("My name is Ada.")
    async with agent_in(door, room, "first") as agent:
        await agent.record(said)
        await agent.record(Ignored(reason="echo"))
    async with agent_in(door, room, "second") as agent:
        assert agent.welcome.history == [said]


async def test_clearing_reaches_the_agent_and_open_pages_and_reuses_no_offset(door, room):
    async with agent_in(door, room) as agent, door.stream(room) as stream:
        await agent.record(heard("Forget this."))
        before = await next_event(stream)
        await door.api("DELETE", f"/api/rooms/{room}/events")

        assert await agent.receive() == link.Forget()
        cleared = await next_event(stream)
    assert cleared["type"] == "cleared"
    assert cleared["offset"] > before["offset"]
    assert await door.events(room) == [cleared]


async def test_one_device_cannot_hold_every_stream_and_closing_one_frees_it(door):
    device = await door.pair()

    async def status(headers) -> int:
        async with door.stream("home", headers=headers) as stream:
            return stream.status

    async def is_let_in() -> bool:
        return await status(device) == 200

    async with contextlib.AsyncExitStack() as held:
        streams = [await held.enter_async_context(door.stream("home", headers=device)) for _ in range(32)]
        assert {stream.status for stream in streams} == {200}
        assert (await status(device), await status(OWNER)) == (429, 200)
        streams[0].close()
        await until(is_let_in, "the closed stream's place", every_s=0.1)
