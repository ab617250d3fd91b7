from contextlib import aclosing

import pytest

from agent.skills.household import Api
from tests.support.everyday_talk import ZONE, Talk
from tests.support.front_door import shared_door


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    async with shared_door(tmp_path_factory.mktemp("door")) as door:
        yield door


@pytest.fixture
async def say(door, monkeypatch):
    monkeypatch.setattr("agent.skills.memory.recall.RECALL_WAIT_S", 30)  # The machine may be busy.
    monkeypatch.setattr("token_server.timing.scheduler.get_localzone", lambda: ZONE)
    async with aclosing(Api(door.url, door.keys.livekit_secret, "agent-1")) as api:
        await door.api("PATCH", "/api/rooms/study", {"volume": 1, "rate": 1, "limited": False})
        talk = Talk(api, "study")
        yield talk
        await door.api("PATCH", "/api/rooms/study", {"limited": False})
        for timer in await talk.household.timers():
            await talk.household.cancel_timer(timer)
        for name in await talk.household.lists():
            await talk.household.clear_list(name)
        for memory in await talk.household.memories():
            await talk.household.forget(memory.id)
