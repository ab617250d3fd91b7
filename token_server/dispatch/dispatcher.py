"""Knows who is in each room and which job holds its lease, and has each tended in a task of its own.

A join, a question or a lost lease wakes the room's task at once. It also looks by itself, because
LiveKit tells nobody when it restarts or drops a dispatch.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from roomtone.link import ToJob
from token_server import limits
from token_server.dispatch import rules
from token_server.dispatch.job import Job
from token_server.dispatch.livekit import LiveKit, LiveKitError
from token_server.dispatch.outages import Outages
from token_server.dispatch.reconciler import Tender
from token_server.dispatch.room_state import EXPECTED_S, Post, Visitor
from token_server.dispatch.tickets import Ticket
from token_server.dispatch.workers import Workers
from token_server.refusal import Refusal
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

LOOK_EVERY_S = 1.0
# Most rooms are settled most of the day, and each look costs this process and LiveKit a call.
SETTLED_TIMES_LONGER = 5

log = logging.getLogger(__name__)


class Keeper:
    def __init__(
        self,
        livekit: LiveKit,
        workers: Workers,
        rooms: Rooms,
        journal: Journal,
        is_welcome: Callable[[str], bool],
    ) -> None:
        self._livekit = livekit
        self._workers = workers
        self._rooms = rooms
        self._posts: dict[str, Post] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._outages = Outages()
        self._tender = Tender(livekit, workers, rooms, journal, is_welcome, self._posts, self._outages)
        self._stopped = False
        self.livekit_problem: str | None = "it has not been asked yet"

    async def run(self) -> None:
        """Watches LiveKit's health, and finds the rooms that were in use before this process started."""
        known: set[str] = set()
        try:
            while True:
                open_rooms = await self._open_rooms()
                for room in self._rooms.all():
                    unvisited = room.name in open_rooms and room.name not in known
                    if room.posting == "standing" or unvisited or open_rooms.get(room.name):
                        self._post(room.name)
                for name in known - set(open_rooms):
                    if post := self._posts.get(name):
                        post.wake.set()
                known = set(open_rooms)
                await asyncio.sleep(LOOK_EVERY_S / 4 if self.livekit_problem else LOOK_EVERY_S)
        finally:
            # Agents stay where they are, to carry on with the next token server.
            self._stopped = True
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    # What the routes ask

    def people(self, room: str) -> list[str]:
        return list(self._posts[room].people.values()) if room in self._posts else []

    def occupied_rooms(self) -> list[str]:
        return [room for room, post in self._posts.items() if post.people]

    def callers(self, room: str) -> set[str]:
        """The devices that are in the room or on their way."""
        return self._posts[room].callers if room in self._posts else set()

    def is_idle(self, room: str) -> bool:
        return room not in self._posts

    def is_replaced(self, room: str, identity: str) -> bool:
        """Whether that job has lost the room. One that has yet to find a restarted server has not."""
        post = self._posts.get(room)
        return post is not None and (
            identity in post.retired or (post.job is not None and post.job.identity != identity)
        )

    def questions(self, room: str) -> int:
        return self._posts[room].questions if room in self._posts else 0

    def agent(self, room: str) -> Job | None:
        return self._posts[room].job if room in self._posts else None

    def arrival_offset(self, room: str, caller_id: str) -> int | None:
        """Where the journal ended when that caller came into the room. None if they are not in it."""
        visitors = self._posts[room].visitors if room in self._posts else []
        return min((one.from_offset for one in visitors if one.ticket.caller_id == caller_id), default=None)

    def check_place_for(self, room: str) -> None:
        if self._workers.capacity and not self._tender.has_place(room, time.monotonic()):
            raise Refusal(503, "busy", " ".join(rules.OBSTACLES["busy"]), retry_after_s=5)

    def check_place_for_question(self, room: str) -> None:
        self.check_place_for(room)
        if (waiting := self.questions(room)) >= limits.QUESTIONS_PER_ROOM:
            raise Refusal(
                429,
                "too_many_questions",
                f"{waiting} requests wait for this room's assistant. Try again when it has answered.",
                retry_after_s=5,
            )

    async def wait_for_agent(self, room: str, within_s: float) -> Job:
        post = self._post(room)
        try:
            async with asyncio.timeout(within_s):
                while post.job is None:
                    self._rooms.existing(room)
                    await _until(post.staffed, LOOK_EVERY_S)
                return post.job
        except TimeoutError:
            raise Refusal(503, post.obstacle, " ".join(rules.OBSTACLES[post.obstacle])) from None

    # What the routes tell

    def wake(self, room: str) -> None:
        self._post(room).wake.set()

    def expect(self, ticket: Ticket) -> None:
        self._post(ticket.room).expected[ticket.identity] = time.monotonic() + EXPECTED_S
        self.wake(ticket.room)

    @contextmanager
    def visiting(self, visitor: Visitor) -> Iterator[None]:
        post = self._post(visitor.ticket.room)
        post.expected.pop(visitor.ticket.identity, None)
        post.visitors.append(visitor)
        post.wake.set()
        try:
            yield
        finally:
            # The last look may be some seconds old.
            post.needed_at_s = time.monotonic()
            self._outages.saw(post.room, post.callers, post.needed_at_s)
            post.visitors.remove(visitor)
            post.wake.set()

    @contextmanager
    def question(self, room: str) -> Iterator[None]:
        """Holds an agent in the room, even an empty one."""
        self.check_place_for_question(room)
        post = self._post(room)
        post.questions += 1
        post.wake.set()
        try:
            yield
        finally:
            post.questions -= 1
            post.needed_at_s = time.monotonic()
            post.wake.set()

    def tell(self, room: str, message: ToJob) -> None:
        if job := self.agent(room):
            job.send(message)

    def tell_all(self, message: ToJob) -> None:
        for room in self._posts:
            self.tell(room, message)

    def dismiss(self, room: str) -> None:
        """Sends the agent out now, or as soon as it has answered the questions under way."""
        post = self._post(room)
        post.expected.clear()
        self._outages.forget(room)
        if not post.questions:
            self._tender.release(post, "it was dismissed")

    async def show_out_revoked(self) -> None:
        await asyncio.gather(*map(self._tender.show_out_revoked, list(self._posts.values())))

    async def close_room(self, room: str) -> None:
        """For a room that has been deleted."""
        post = self._post(room)
        self._tender.release(post, "the room was deleted")
        self._outages.forget(room)
        with suppress(LiveKitError):
            await self._livekit.close_room(room)
        for visitor in post.visitors:
            visitor.shown_out.set()

    # What the worker sockets tell

    def worker_became_ready(self) -> None:
        for post in self._posts.values():
            post.dispatched_at_s = -math.inf
            post.wake.set()

    def offer_lease(self, room: str, job: Job) -> bool:
        """Gives the job the room's lease, or else tells it to leave."""
        post = self._post(room)
        post.wake.set()
        if self._rooms.get(room) is None:
            job.end("there is no such room")
        elif job.identity in post.retired:
            job.end("its lease has ended")
        elif post.job and post.job.identity != job.identity:
            job.end("another agent is in the room")
        else:
            if post.job:
                post.job.end(None)
            job.after_outage = self._outages.end(room, post.callers, time.monotonic())
            post.seat(job)
            log.info("%s: the agent is in.", room)
        return post.job is job

    def hand_on(self, room: str, job: Job) -> None:
        """Takes up a job's offer of its room, unless a turn is on its way there or nobody could follow."""
        if self.agent(room) is not job or job.has_turns:
            return
        if self._workers.choose(room, time.monotonic()) is not None:
            self._tender.release(self._posts[room], "its worker is stopping, and another takes over")

    def job_gone(self, room: str, job: Job, reason: str) -> None:
        if self.agent(room) is job and not self._stopped:
            log.warning("%s: the agent is gone: %s.", room, reason)
            self._posts[room].retire(reason)
            self._outages.agent_lost(room, time.monotonic())
        job.end(None)

    # Tending

    def _post(self, room: str) -> Post:
        if room not in self._posts:
            post = self._posts[room] = Post(room, needed_at_s=time.monotonic())
            if not self._stopped:
                task = asyncio.create_task(self._tend(post))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
        return self._posts[room]

    async def _tend(self, post: Post) -> None:
        while True:
            post.wake.clear()
            try:
                await self._tender.look_and_act(post)
                if self._tender.is_deserted(post) and post.dispatches:
                    await self._livekit.forget_dispatch(post.room, post.dispatches.popleft())
            except LiveKitError as error:
                log.debug("%s: a call to LiveKit failed: %s.", post.room, error)
            except Exception:
                log.exception("%s: tending failed, and will be tried again.", post.room)
            if self._tender.is_deserted(post) and not post.dispatches and not post.wake.is_set():
                del self._posts[post.room]
                return
            await _until(post.wake, LOOK_EVERY_S * (SETTLED_TIMES_LONGER if post.is_settled else 1))

    async def _open_rooms(self) -> dict[str, int]:
        try:
            open_rooms = await self._livekit.rooms()
        except LiveKitError as error:
            if self.livekit_problem is None:
                log.warning("LiveKit is down: %s.", error)
            self.livekit_problem = str(error)
            return {}
        if self.livekit_problem:
            log.info("LiveKit is up.")
            self.livekit_problem = None
        return open_rooms


async def _until(event: asyncio.Event, at_most_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most_s):
            await event.wait()
