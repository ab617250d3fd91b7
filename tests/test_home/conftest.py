"""A real Home Assistant, and a token server that is connected to it."""

from contextlib import aclosing
from datetime import UTC, datetime

import pytest

from agent.skills.household import Api
from roomtone import link
from tests.support.everyday_talk import Talk
from tests.support.front_door import FrontDoor
from tests.support.home_assistant.server import HOUSE, HomeAssistant
from tests.support.waiting import until


@pytest.fixture(scope="session")
async def ha(tmp_path_factory):
    async with HomeAssistant(tmp_path_factory.mktemp("home-assistant")) as ha:
        yield ha


@pytest.fixture
async def usual(ha):
    """All is off, shut and locked."""
    await ha.call("light.turn_off", [one for one in HOUSE if one.startswith("light.")])
    await ha.call(
        "homeassistant.turn_off",
        ["switch.decorative_lights", "input_boolean.gate_relay", "fan.living_room_fan"],
    )
    if await ha.state("lock.front_door") != "locked":
        await ha.call("lock.lock", "lock.front_door")
    await ha.call("cover.close_cover", "cover.garage_door")


@pytest.fixture
def settings(ha):
    return ha.variables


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
            return await super().context(*arguments)

    async with aclosing(Api(door.url, door.keys.livekit_secret, "agent-1")) as api:
        await door.api("PATCH", "/api/rooms/study", {})
        yield Following(api, "study")
