"""Tends each room in a task of its own: looks at LiveKit, asks the rules, and acts.

A join, a question or a lost lease wakes the room's task at once. It also looks every second, because
LiveKit tells nobody when it restarts or drops a dispatch.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from roomtone.events import Fault
from roomtone.link import ToJob
from token_server import limits
from token_server.keeping import rules
from token_server.keeping.job import Job
from token_server.keeping.livekit import LiveKit, LiveKitError
from token_server.keeping.outages import Outages
from token_server.keeping.post import EXPECTED_S, Post, Visitor
from token_server.keeping.tickets import Ticket, caller_behind
from token_server.keeping.workers import Workers
from token_server.refusal import Refusal
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

LOOK_EVERY_S = 1.0
# LiveKit keeps each dispatch until its room closes. Deleting one ends its job, so the latest are spared.
_DISPATCHES_KEPT = 8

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
        self._journal = journal
        self._is_welcome = is_welcome
        self._posts: dict[str, Post] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._outages = Outages()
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

    def questions(self, room: str) -> int:
        return self._posts[room].questions if room in self._posts else 0

    def agent(self, room: str) -> Job | None:
        return self._posts[room].job if room in self._posts else None

    def arrival_offset(self, room: str, caller_id: str) -> int | None:
        """Where the journal ended when that caller came into the room. None if they are not in it."""
        visitors = self._posts[room].visitors if room in self._posts else []
        return min((one.from_offset for one in visitors if one.ticket.caller_id == caller_id), default=None)

    def check_place_for(self, room: str) -> None:
        if self._workers.capacity and not self._has_place(room, time.monotonic()):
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

    def dismiss(self, room: str) -> None:
        """Sends the agent out now, or as soon as it has answered the questions under way."""
        post = self._post(room)
        post.expected.clear()
        self._outages.forget(room)
        if not post.questions:
            self._release(post, "it was dismissed")

    async def show_out_revoked(self) -> None:
        await asyncio.gather(*map(self._show_out_revoked, list(self._posts.values())))

    async def close_room(self, room: str) -> None:
        """For a room that has been deleted."""
        post = self._post(room)
        self._release(post, "the room was deleted")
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
                await self._look_and_act(post)
                if self._is_deserted(post) and post.dispatches:
                    await self._livekit.forget_dispatch(post.room, post.dispatches.popleft())
            except LiveKitError as error:
                log.debug("%s: a call to LiveKit failed: %s.", post.room, error)
            except Exception:
                log.exception("%s: tending failed, and will be tried again.", post.room)
            if self._is_deserted(post) and not post.dispatches and not post.wake.is_set():
                del self._posts[post.room]
                return
            await _until(post.wake, LOOK_EVERY_S)

    async def _look_and_act(self, post: Post) -> None:
        try:
            listed = await self._livekit.participants(post.room)
        except LiveKitError:
            listed = None
        post.observe(listed, time.monotonic())
        await self._show_out_revoked(post)
        await self._remove_strays(post)

        now_s = time.monotonic()
        if post.people:
            self._outages.saw(post.room, post.callers, now_s)
        if self._is_needed(post, now_s):
            post.needed_at_s = now_s
        verdict = rules.decide(self._situation(post, listed is not None, now_s))
        fault = self._fault_to_report(post, verdict, now_s)
        if verdict.action == "release":
            if listed is None or post.unlisted_since_s is not None:
                self._outages.agent_lost(post.room, now_s)
            self._release(post, verdict.reason)
        if fault:
            log.warning("%s: %s", post.room, fault.message)
            await self._journal.record(post.room, fault)
        if verdict.action == "dispatch":
            await self._dispatch(post)

    def _situation(self, post: Post, livekit_up: bool, now_s: float) -> rules.Situation:
        room = self._rooms.get(post.room)
        occupying = sum(bool(one.job) or self._is_needed(one, now_s) for one in self._posts.values())
        return rules.Situation(
            needed=self._is_needed(post, now_s),
            unneeded_s=now_s - post.needed_at_s,
            dismissed=room is None or room.posting == "dismissed",
            has_agent=post.job is not None,
            unlisted_s=0 if post.unlisted_since_s is None else now_s - post.unlisted_since_s,
            has_newcomer=bool(post.listed_agents),
            since_dispatch_s=now_s - post.dispatched_at_s,
            job_is_starting=post.dispatch_unanswered and self._workers.have_job_in(post.room),
            livekit_up=livekit_up,
            worker_ready=self._workers.capacity > 0,
            has_place=self._has_place(post.room, now_s),
            place_is_wanted=0 < self._workers.capacity < occupying,
        )

    def _is_needed(self, post: Post, now_s: float) -> bool:
        room = self._rooms.get(post.room)
        if room is None:
            return False
        if post.questions or room.posting == "standing":
            return True
        return room.posting != "dismissed" and post.has_company(now_s)

    def _is_deserted(self, post: Post) -> bool:
        in_use = post.job or post.people or post.listed_agents or post.questions
        now_s = time.monotonic()
        # Not at once: a retired agent that wakes up must still find that it is retired.
        return not (in_use or self._is_needed(post, now_s)) and now_s - post.needed_at_s >= rules.LINGER_S

    def _has_place(self, room: str, now_s: float) -> bool:
        """Counted here and not by the workers, whose reports lag behind joins that come together."""
        if self.agent(room):
            return True
        needy = [post for post in self._posts.values() if self._is_needed(post, now_s)]
        needy.sort(key=lambda post: (post.job is None, post.waiting_since_s or now_s))
        queue = [post.room for post in needy]
        return (queue.index(room) if room in queue else len(queue)) < self._workers.capacity

    def _fault_to_report(self, post: Post, verdict: rules.Verdict, now_s: float) -> Fault | None:
        """One for each cause in each outage, and only if someone is there to read it."""
        if verdict.obstacle is None:
            post.waiting_since_s = None
            post.reported.clear()
            return None
        post.waiting_since_s = post.waiting_since_s or now_s
        if verdict.obstacle == "agent_late" and post.obstacle != "agent_late":
            post.waiting_since_s = now_s  # The way has only just cleared: it is not late yet.
        post.obstacle = verdict.obstacle
        overdue = now_s - post.waiting_since_s >= rules.FAULT_AFTER_S
        if not overdue or post.obstacle in post.reported or not post.has_company(now_s):
            return None
        post.reported.add(post.obstacle)
        message, remedy = rules.OBSTACLES[post.obstacle]
        return Fault(code=post.obstacle, message=message, remedy=remedy)

    async def _dispatch(self, post: Post) -> None:
        log.info("%s: sending for an agent.", post.room)
        post.dispatched_at_s, post.dispatch_unanswered = time.monotonic(), True
        post.dispatches.append(await self._livekit.dispatch(post.room))
        if len(post.dispatches) > _DISPATCHES_KEPT:
            await self._livekit.forget_dispatch(post.room, post.dispatches.popleft())
        for other in self._posts.values():
            if other.job and not self._is_needed(other, time.monotonic()):
                other.wake.set()  # It may have to give up its place.

    def _release(self, post: Post, reason: str) -> None:
        if post.job:
            log.info("%s: the agent leaves: %s.", post.room, reason)
            post.dispatched_at_s = -math.inf
        post.retire(reason)

    async def _remove_strays(self, post: Post) -> None:
        now_s = time.monotonic()
        seen_for_s = {identity: now_s - since_s for identity, since_s in post.listed_agents.items()}
        holder = post.job.identity if post.job else None
        for identity in rules.strays(seen_for_s, holder, set(post.retired)):
            if identity not in post.retired:
                post.retired.append(identity)
            del post.listed_agents[identity]
            with suppress(LiveKitError):  # It will be in the next list too.
                await self._livekit.remove(post.room, identity)

    async def _show_out_revoked(self, post: Post) -> None:
        for identity in post.people:
            caller_id = caller_behind(identity)
            if caller_id and not self._is_welcome(caller_id):
                # LiveKit first: it ends the media, and tells the page why.
                with suppress(LiveKitError):
                    await self._livekit.remove(post.room, identity)
                post.listed_people.pop(identity, None)
                for visitor in post.visitors:
                    if visitor.ticket.identity == identity:
                        visitor.shown_out.set()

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
