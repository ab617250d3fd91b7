import contextlib

import pytest

from roomtone import link
from roomtone.client import Client
from roomtone.events import Heard, Ignored, Provider, Shown, Tool
from tests.support.front_door import OWNER, FrontDoor, cookie_from, next_event
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until
from token_server import limits
from token_server.dispatch.dispatcher import Dispatcher


def heard(text: str) -> Heard:
    return Heard(text=text, speaker="Ada")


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


async def test_pages_and_streams_can_be_narrowed_to_some_types(door, room):
    async with agent_in(door, room) as agent, door.stream(room, "types=heard,fault") as stream:
        for event in (Ignored(reason="echo"), heard("wanted"), Ignored(reason="echo")):
            await agent.record(event)
        wanted = await next_event(stream)
    assert wanted["text"] == "wanted"
    assert await door.events(room, "types=heard&last=1") == [wanted]


async def test_a_guest_is_not_shown_what_nobody_in_the_room_could_hear(tmp_path, monkeypatch):
    monkeypatch.setattr(Dispatcher, "arrival_offset", lambda *_: 0)
    async with FrontDoor(tmp_path, ROOMTONE_ACCESS="open") as door, agent_in(door, "home") as agent:
        guest = cookie_from(await door.request("GET", "/api/me", headers={}))
        await agent.record(Ignored(reason="not_named", text="private"))
        await agent.record(Provider(backend="openai", name="error", detail="private"))
        await agent.record(Tool(name="mail", status="done", arguments={"to": "private"}, result="private"))
        await door.api("POST", "/api/rooms/home/context", {"text": "private"})

        seen = await door.events("home", headers=guest)
        async with door.stream("home", headers=guest) as stream:
            assert [await next_event(stream) for _ in seen] == seen
        assert [event["type"] for event in seen] == ["ignored", "tool"]
        assert "private" not in str(seen)
        assert await door.events("home", "types=context", headers=guest) == []
        assert str(await door.events("home")).count("private") == 5


@pytest.mark.slow
async def test_a_reader_that_stalls_holds_nobody_up_and_is_cut_off(new_door, monkeypatch):
    monkeypatch.setattr("token_server.routes.events.STALLED_READER_S", 2)
    monkeypatch.setattr("roomtone.link.LEASE_S", 60)
    monkeypatch.setattr(limits, "PAGE_BYTES", 3_000_000)
    pictures = [Shown(image="data:image/png;base64," + "A" * 2_000_000) for _ in range(12)]

    async def is_cut_off() -> bool:
        return b"roomtone_event_streams 0.0" in (await new_door.request("GET", "/metrics")).body

    async with (
        agent_in(new_door, "home") as agent,
        new_door.stream("home"),
        Client(new_door.settings) as client,
    ):
        async with contextlib.aclosing(client.follow("home")) as followed:
            for picture in pictures:
                await agent.record(picture)
                assert (await anext(followed))["id"] == picture.id
        await until(is_cut_off, "the stalled reader to be cut off", every_s=0.1)
        assert len(await new_door.events("home")) == 2
        assert [event["id"] for event in await client.events("home")] == [one.id for one in pictures]
