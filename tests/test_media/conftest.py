import pytest

from tests.support import music
from tests.support.broadcaster import Broadcaster
from tests.support.followed_door import door, say  # noqa: F401
from tests.support.receiver import Receiver


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return music.fill(tmp_path_factory.mktemp("music"), 40)


@pytest.fixture
async def radio():
    async with Broadcaster() as radio:
        yield radio


@pytest.fixture
async def receiver():
    async with Receiver() as receiver:
        yield receiver
