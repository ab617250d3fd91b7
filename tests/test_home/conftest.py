"""A real Home Assistant, and a token server that is connected to it."""

import pytest

from tests.support.followed_door import door, say  # noqa: F401
from tests.support.home_assistant.server import HOUSE, HomeAssistant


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
