from datetime import UTC, datetime, timedelta

from roomtone.events import Heard
from tests.support.front_door import OWNER, FrontDoor, next_event
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until


def heard(text: str, days_ago: float = 0) -> Heard:
    return Heard(text=text, speaker="Ada", at=datetime.now(UTC) - timedelta(days=days_ago))


def is_on_disk(door, text: str) -> bool:
    return any(text.encode() in path.read_bytes() for path in door.settings.data_dir.iterdir())


async def test_events_older_than_the_setting_are_erased_while_it_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("token_server.store.retention.CHECK_EVERY_S", 0.02)
    monkeypatch.setattr("token_server.store.database.ERASE_AFTER_S", 0)
    async with FrontDoor(tmp_path) as door, agent_in(door, "home") as agent:
        await agent.record(heard("ancient", 30.1))
        await agent.record(heard("recent", 29.9))
        await until(lambda: not is_on_disk(door, "ancient"), "the old event to be erased")
        assert [event["text"] for event in await door.events("home")] == ["recent"]


async def test_keeping_nothing_still_streams_and_remembers_and_uses_no_offset_twice(tmp_path):
    async with FrontDoor(tmp_path) as door, agent_in(door, "den") as agent:
        await agent.record(heard("from before"))
        [last] = await door.events("den")

    for _ in range(2):
        async with FrontDoor(tmp_path, ROOMTONE_RETENTION_DAYS="0") as door:
            assert not is_on_disk(door, "from before")
            assert await door.events("den") == []
            resuming = OWNER | {"Last-Event-ID": str(last["offset"])}
            async with agent_in(door, "den") as agent, door.stream("den", headers=resuming) as stream:
                await agent.record(said := heard("a whisper"))
                await agent.record(said)
                last = await next_event(stream)
            assert await door.events("den") == [last]
            async with agent_in(door, "den", "successor") as agent:
                assert agent.welcome.history == [said]
            assert not is_on_disk(door, "whisper")

            await door.api("DELETE", "/api/rooms/den")
            await door.api("PATCH", "/api/rooms/den", {})
            assert await door.events("den") == []
