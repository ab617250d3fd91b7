import pytest

from tests.support.front_door import FrontDoor


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    """A token server with no LiveKit and no worker, shared by one module's tests."""
    async with FrontDoor(tmp_path_factory.mktemp("door")) as door:
        yield door


@pytest.fixture
async def new_door(tmp_path):
    """One that nobody has used."""
    async with FrontDoor(tmp_path) as door:
        yield door
