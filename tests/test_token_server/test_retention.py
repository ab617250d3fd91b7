from datetime import UTC, datetime, timedelta

import pytest

from roomtone.events import Heard
from tests.support.front_door import OWNER, FrontDoor, next_event
from tests.support.stand_in_worker import agent_in
from tests.support.waiting import until
from token_server.store.database import STORE_FILE, Database
from token_server.store.journal import Journal
from token_server.store.retention import DAY_S, Retention
from token_server.store.rooms import Rooms
from token_server.timing.clock import Clock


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


class WrongClock(Clock):
    off_days = 0.0
    running_s = 0.0

    def now(self) -> datetime:
        return super().now() + timedelta(days=self.off_days, seconds=self.running_s)

    def steady_s(self) -> float:
        return super().steady_s() + self.running_s


@pytest.mark.parametrize("off_days", [400, -400])
@pytest.mark.parametrize("at_start", [True, False])
async def test_a_clock_that_is_wrong_for_a_while_erases_nothing(tmp_path, off_days, at_start):
    async def texts_after_a_look() -> list[str]:
        clock.running_s += 60
        await retention.expire()
        return [event["text"] for event in await journal.page("den", after=0, limit=9)]

    async with Database(tmp_path / STORE_FILE) as database:
        await Rooms(database).save("den")
        journal, clock = Journal(database), WrongClock()
        await journal.record("den", heard("before", 1))
        retention = Retention(database, journal, 30, clock)
        clock.off_days = off_days * at_start
        await retention.start()

        clock.off_days = off_days
        await journal.record("den", heard("meanwhile", -off_days))
        assert await texts_after_a_look() == ["before", "meanwhile"]
        clock.off_days = 0
        await journal.record("den", heard("after"))
        assert await texts_after_a_look() == ["before", "meanwhile", "after"]

        clock.running_s += 31 * DAY_S
        assert await texts_after_a_look() == []
