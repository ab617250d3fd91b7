"""LiveKit's admin API with nobody real behind it, so that a quick test can put people in rooms."""

import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator

from aiohttp import web
from livekit import api

from tests.support.front_door import FrontDoor
from tests.support.stand_in_worker import Link
from tests.support.waiting import until


class StandInLiveKit:
    def __init__(self, door: FrontDoor) -> None:
        self._door = door
        self._listed: dict[str, list[api.ParticipantInfo]] = defaultdict(list)

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator["StandInLiveKit"]:
        app = web.Application()
        app.router.add_post("/twirp/{service}/{call}", self._answer)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self._door.settings.livekit_port).start()
        try:
            yield self
        finally:
            await runner.cleanup()

    async def enter(self, room: str, identity: str = "ada", **settings: object) -> None:
        """Returns once the token server has seen them."""
        await self._door.api("PATCH", f"/api/rooms/{room}", settings)
        self._listed[room].append(api.ParticipantInfo(identity=identity, name=identity))
        await until(lambda: self._shows(room, identity, True), f"{identity} to be seen in {room}")

    async def leave(self, room: str, identity: str = "ada") -> None:
        self._unlist(room, identity)
        await until(lambda: self._shows(room, identity, False), f"{identity} to be missed in {room}")

    @contextlib.asynccontextmanager
    async def agent(self, room: str, identity: str = "agent-1") -> AsyncIterator[Link]:
        """A link whose `welcome` has been read. It ends as a killed agent does."""
        self._listed[room].append(api.ParticipantInfo(identity=identity, kind=api.ParticipantInfo.Kind.AGENT))
        try:
            async with Link(self._door, f"rooms/{room}?identity={identity}") as job:
                job.welcome = await job.receive()
                yield job
        finally:
            self._unlist(room, identity)

    def _unlist(self, room: str, identity: str) -> None:
        self._listed[room] = [one for one in self._listed[room] if one.identity != identity]

    async def _shows(self, room: str, name: str, expected: bool) -> bool:
        return (name in (await self._door.room(room))["people"]) is expected

    async def _answer(self, request: web.Request) -> web.Response:
        answer = b""
        if request.match_info["call"] == "ListRooms":
            rooms = [api.Room(name=name, num_participants=len(here)) for name, here in self._listed.items()]
            answer = api.ListRoomsResponse(rooms=rooms).SerializeToString()
        elif request.match_info["call"] == "ListParticipants":
            room = api.ListParticipantsRequest.FromString(await request.read()).room
            answer = api.ListParticipantsResponse(participants=self._listed[room]).SerializeToString()
        return web.Response(body=answer)
