"""Fixtures: a token server with the `settings` of a test, and skills that know what its agents are told."""

from contextlib import aclosing
from datetime import UTC, datetime

import pytest

from agent.skills.household import Api
from roomtone import link
from roomtone.media import Playing
from tests.support.everyday_talk import Talk
from tests.support.front_door import FrontDoor
from tests.support.waiting import until


@pytest.fixture
async def door(tmp_path, settings, monkeypatch):
    """With `setup` as its agents were last told it."""
    door = FrontDoor(tmp_path, ROOMTONE_TIME_ZONE="UTC", **settings)
    door.setup = None

    def tell_all(_, message):
        door.setup = message.setup if isinstance(message, link.SetupChanged) else door.setup

    monkeypatch.setattr("token_server.dispatch.dispatcher.Dispatcher.tell_all", tell_all)
    async with door:
        if settings.get("ROOMTONE_HA_URL"):
            await until(lambda: door.setup and door.setup.home_version, "the catalogue")
        yield door


@pytest.fixture
async def say(door):
    class Following(Talk):
        async def context(self, *arguments):
            self.setup = door.setup or self.setup.model_copy(
                update={"connected": set((await door.api("GET", "/api/me"))["connected"])}
            )
            self.now = datetime.now(UTC)
            playing = (await door.api("GET", "/api/rooms/study/media"))["playing"]
            self.playing = playing and Playing(**playing)
            return await super().context(*arguments)

    async with aclosing(Api(door.url, door.keys.livekit_secret, "agent-1")) as api:
        await door.api("PATCH", "/api/rooms/study", {})
        yield Following(api, "study")
