"""A worker with no ears and no voice, for testing the token server.

`Link` is one socket of roomtone/link.py, driven by hand. `StandInWorker` also registers with a real LiveKit,
and joins the rooms that it is dispatched to.
"""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import Self

from livekit import api, rtc
from livekit.protocol import agent as wire
from pydantic import BaseModel

from roomtone import link
from roomtone.events import Event, Heard, Replied
from roomtone.identity import link_token
from roomtone_cli.joining import connect
from tests.support.front_door import FrontDoor


def status(capacity: int = 8, **fields: object) -> link.WorkerStatus:
    usual = {"registered": True, "rooms": [], "parts": {"voice": link.Part(name="silence", local=True)}}
    return link.WorkerStatus(capacity=capacity, **usual | fields)


class Link:
    """`async with Link(door, "control")` or `Link(door, "rooms/kitchen?identity=a")`."""

    def __init__(self, door: FrontDoor, path: str) -> None:
        self._door = door
        self._path = path

    async def __aenter__(self) -> Self:
        token = link_token(self._door.keys.livekit_secret)
        url = f"{self._door.url}/worker/{self._path}"
        self.socket = await self._door.http.ws_connect(
            url, headers={"Authorization": f"Bearer {token}"}, max_msg_size=link.MAX_MESSAGE_BYTES
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def send(self, message: BaseModel) -> None:
        await self.socket.send_str(message.model_dump_json())

    async def receive(self, within_s: float = 10):
        text = await self.socket.receive_str(timeout=within_s)
        return (link.TO_WORKER if self._path == "control" else link.TO_JOB).validate_json(text)

    async def record(self, event: Event) -> None:
        """Returns once the event has been acknowledged."""
        await self.send(link.Record(event=event))
        assert await self.receive() == link.Stored(event_id=event.id)


@contextlib.asynccontextmanager
async def agent_in(door: FrontDoor, room: str, identity: str = "agent-1"):
    """A link that holds the lease of a room with a standing dispatch. Its `welcome` has been read."""
    await door.api("PATCH", f"/api/rooms/{room}", {})
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(door.api("POST", f"/api/rooms/{room}/agent"))
        job = await Link(door, f"rooms/{room}?identity={identity}").__aenter__()
        job.welcome = await job.receive()
    try:
        yield job
    finally:
        await job.__aexit__()


class StandInWorker:
    """Its agents answer each question with the question, in capitals."""

    def __init__(self, door: FrontDoor, capacity: int = 8) -> None:
        self._door = door
        self.capacity = capacity
        self.jobs: dict[str, str] = {}  # identity to room
        self.started: list[str] = []  # the room of each job that it ever took
        self.after_outage: list[bool] = []  # what each `Welcome` said
        self.left_empty: list[bool] = []  # what each `Leave` said of the room
        self.hung: set[str] = set()  # the identities that have stopped sending and reading
        self.dispatches_to_drop = 0
        self._tasks: set[asyncio.Task] = set()

    async def __aenter__(self) -> Self:
        keys = self._door.keys
        grant = api.AccessToken(keys.livekit_key, keys.livekit_secret).with_grants(
            api.VideoGrants(agent=True)
        )
        self._livekit = await self._door.http.ws_connect(
            f"{self._door.settings.livekit_ws_url}/agent",
            headers={"Authorization": f"Bearer {grant.to_jwt()}"},
        )
        everything = api.ParticipantPermission(can_publish=True, can_subscribe=True, can_publish_data=True)
        await self._tell(
            register=wire.RegisterWorkerRequest(
                type=wire.JT_ROOM, agent_name=link.AGENT_NAME, allowed_permissions=everything
            )
        )
        await self._livekit.receive_bytes(timeout=10)
        self._spawn(self._take_jobs())
        self._spawn(self._report())
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._livekit.close()

    def _spawn(self, work: Coroutine) -> None:
        self._tasks.add(asyncio.create_task(work))

    async def _tell(self, **message: object) -> None:
        await self._livekit.send_bytes(wire.WorkerMessage(**message).SerializeToString())

    async def _report(self) -> None:
        async with Link(self._door, "control") as control:
            while True:
                await control.send(status(self.capacity, rooms=list(self.jobs.values())))
                await asyncio.sleep(link.HEARTBEAT_S / 4)

    async def _take_jobs(self) -> None:
        async for frame in self._livekit:
            message = wire.ServerMessage.FromString(frame.data)
            if message.HasField("availability"):
                job_id = message.availability.job.id
                self.dispatches_to_drop -= (dropped := self.dispatches_to_drop > 0)
                await self._tell(
                    availability=wire.AvailabilityResponse(
                        job_id=job_id, available=not dropped, participant_identity=f"agent-{job_id}"
                    )
                )
            elif message.HasField("assignment"):
                self._spawn(self._work(message.assignment))

    async def _work(self, assignment: wire.JobAssignment) -> None:
        name, identity = assignment.job.room.name, f"agent-{assignment.job.id}"
        self.started.append(name)
        self.jobs[identity] = name
        room = rtc.Room()
        try:
            await connect(room, self._door.settings.livekit_ws_url, assignment.token)
            async with Link(self._door, f"rooms/{name}?identity={identity}") as job:
                while True:
                    if identity in self.hung:
                        await asyncio.Event().wait()
                    await job.send(link.Heartbeat())
                    with contextlib.suppress(TimeoutError):
                        if not await self._obey(job, await job.receive(link.HEARTBEAT_S), room):
                            break
        finally:
            del self.jobs[identity]
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(room.disconnect(), 2)

    async def _obey(self, job: Link, message: link.ToJob, room: rtc.Room) -> bool:
        if isinstance(message, link.Welcome):
            self.after_outage.append(message.after_outage)
        elif isinstance(message, link.Ask):
            reply, turn_id = message.text.upper(), message.turn_id
            await job.send(
                link.Record(event=Heard(turn_id=turn_id, text=message.text, speaker=message.speaker))
            )
            await job.send(link.Record(event=Replied(turn_id=turn_id, text=reply, spoken=reply)))
            await job.send(link.Done(turn_id=turn_id, reply=reply))
        elif isinstance(message, link.Say):
            await job.send(link.Done(turn_id=message.turn_id, heard=bool(room.remote_participants)))
        if isinstance(message, link.Leave):
            self.left_empty.append(message.is_room_empty)
        return not isinstance(message, link.Leave)
