"""The few calls that the token server makes to LiveKit's admin API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
from google.protobuf.message import DecodeError
from livekit import api

from roomtone.keys import Keys
from roomtone.link import AGENT_NAME

# Agents keep no room open, and LiveKit would close it 20 s after the last person, under a standing agent.
# When it does close one after this long, the dispatcher dispatches again.
ROOM_IDLE_S = 24 * 3600
CALL_WAIT_S = 3.0


class LiveKitError(Exception):
    """LiveKit did not answer, or refused."""


class NotFound(LiveKitError):
    pass


@dataclass(frozen=True)
class Participants:
    people: dict[str, str]  # identity to name
    agents: frozenset[str]


@asynccontextmanager
async def _call() -> AsyncIterator[None]:
    try:
        # livekit.api switches off the session's own timeout, and a hung LiveKit would be waited on for ever.
        async with asyncio.timeout(CALL_WAIT_S):
            yield
    except api.TwirpError as error:
        # Not its message, which may quote the token.
        kind = NotFound if error.code == "not_found" else LiveKitError
        raise kind("it refuses this box's key" if error.status == 401 else f"it says {error.code}") from None
    except (aiohttp.ClientError, TimeoutError, DecodeError, ValueError):
        raise LiveKitError("it does not answer") from None


class LiveKit:
    def __init__(self, url: str, keys: Keys, http: aiohttp.ClientSession) -> None:
        self._api = api.LiveKitAPI(url, keys.livekit_key, keys.livekit_secret, session=http, failover=False)

    async def rooms(self) -> dict[str, int]:
        """Each open room, with the number of people in it."""
        async with _call():
            found = await self._api.room.list_rooms(api.ListRoomsRequest())
        return {room.name: room.num_participants for room in found.rooms}

    async def participants(self, room: str) -> Participants:
        listed: list[api.ParticipantInfo] = []
        with suppress(NotFound):
            async with _call():
                listed += (
                    await self._api.room.list_participants(api.ListParticipantsRequest(room=room))
                ).participants
        here = [one for one in listed if one.state != api.ParticipantInfo.State.DISCONNECTED]
        agents = frozenset(one.identity for one in here if one.kind == api.ParticipantInfo.Kind.AGENT)
        return Participants({one.identity: one.name for one in here if one.identity not in agents}, agents)

    async def dispatch(self, room: str, worker_id: str | None) -> str:
        """Returns the dispatch's id. It succeeds even with no worker, and is never retried.

        LiveKit offers it to one worker after another, at random. Given `worker_id`, all others decline.
        """
        async with _call():
            await self._api.room.create_room(
                api.CreateRoomRequest(name=room, empty_timeout=ROOM_IDLE_S, departure_timeout=ROOM_IDLE_S)
            )
            request = api.CreateAgentDispatchRequest(agent_name=AGENT_NAME, room=room, metadata=worker_id)
            return (await self._api.agent_dispatch.create_dispatch(request)).id

    async def forget_dispatch(self, room: str, dispatch_id: str) -> None:
        """Only tidies up, so a failure does not matter."""
        with suppress(LiveKitError):
            async with _call():
                await self._api.agent_dispatch.delete_dispatch(dispatch_id, room)

    async def remove(self, room: str, identity: str) -> None:
        with suppress(NotFound):
            async with _call():
                await self._api.room.remove_participant(
                    api.RoomParticipantIdentity(room=room, identity=identity)
                )

    async def close_room(self, room: str) -> None:
        with suppress(NotFound):
            async with _call():
                await self._api.room.delete_room(api.DeleteRoomRequest(room=room))
