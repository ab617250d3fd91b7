import pytest

from tests.support.front_door import FrontDoor, shared_door
from tests.support.household import household_of
from tests.support.stand_in_livekit import StandInLiveKit


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    """A token server with no LiveKit and no worker, shared by one module's tests."""
    async with shared_door(tmp_path_factory.mktemp("door")) as door:
        yield door


@pytest.fixture
async def new_door(tmp_path):
    """One that nobody has used."""
    async with FrontDoor(tmp_path) as door:
        yield door


@pytest.fixture
async def livekit(new_door, monkeypatch):
    """Puts people and agents in the rooms of `new_door`, which looks and tries again sooner than usual."""
    monkeypatch.setattr("token_server.dispatch.dispatcher.LOOK_EVERY_S", 0.03)
    monkeypatch.setattr("token_server.timing.scheduler.LOOK_EVERY_S", 0.01)
    monkeypatch.setattr("token_server.timing.scheduler.RETRY_S", 0.01)
    monkeypatch.setattr("token_server.timing.ringer.ARRIVAL_S", 0)
    monkeypatch.setattr("token_server.timing.rules.SETTLING_S", 0)
    monkeypatch.setattr("roomtone.link.LEASE_S", 60)  # Links that are driven by hand send no heartbeat.
    async with StandInLiveKit(new_door).serving() as livekit:
        yield livekit


@pytest.fixture
async def household(door):
    async with household_of(door) as household:
        yield household
