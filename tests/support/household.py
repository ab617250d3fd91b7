"""The agent's client, against a token server."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from agent.skills.household import Api, Household
from tests.support.front_door import FrontDoor


@asynccontextmanager
async def household_of(door: FrontDoor, asker: str = "key", room: str = "home") -> AsyncIterator[Household]:
    async with aclosing(Api(door.url, door.keys.livekit_secret, "agent-1")) as api:
        yield Household(api, room, "turn", asker, "Ada")
