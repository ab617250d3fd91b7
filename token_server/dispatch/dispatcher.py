"""Knows who is in each room and which job holds its lease, and has each reconciled in a task of its own.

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
from token_server.dispatch.reconciler import Reconciler
from token_server.dispatch.room_state import EXPECTED_S, RoomState, Visitor
from token_server.dispatch.tickets import Ticket
from token_server.dispatch.workers import Workers
from token_server.refusal import Refusal
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

LOOK_EVERY_S = 1.0
# Most rooms are settled most of the day, and each look costs this process and LiveKit a call.
SETTLED_TIMES_LONGER = 5

log = logging.getLogger(__name__)


class Dispatcher:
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
        self._states: dict[str, RoomState] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._outages = Outages()
        self._reconciler = Reconciler(
            livekit, workers, rooms, journal, is_welcome, self._states, self._outages
        )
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
                        self._state_of(room.name)
                for name in known - set(open_rooms):
                    if state := self._states.get(name):
                        state.wake.set()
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
        return list(self._states[room].people.values()) if room in self._states else []

    def occupied_rooms(self) -> list[str]:
        return [room for room, state in self._states.items() if state.people]

    def callers(self, room: str) -> set[str]:
        """The devices that are in the room or on their way."""
        return self._states[room].callers if room in self._states else set()

    def is_idle(self, room: str) -> bool:
        return room not in self._states

    def is_replaced(self, room: str, identity: str) -> bool:
        """Whether that job has lost the room. One that has yet to find a restarted server has not."""
        state = self._states.get(room)
        return state is not None and (
            identity in state.retired or (state.job is not None and state.job.identity != identity)
        )

    def questions(self, room: str) -> int:
        return self._states[room].questions if room in self._states else 0

    def agent(self, room: str) -> Job | None:
        return self._states[room].job if room in self._states else None

    def arrival_offset(self, room: str, caller_id: str) -> int | None:
        """Where the journal ended when that caller came into the room. None if they are not in it."""
        visitors = self._states[room].visitors if room in self._states else []
        return min((one.from_offset for one in visitors if one.ticket.caller_id == caller_id), default=None)

    def check_place_for(self, room: str) -> None:
        if self._workers.capacity and not self._reconciler.has_place(room, time.monotonic()):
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
        state = self._state_of(room)
        try:
            async with asyncio.timeout(within_s):
                while state.job is None:
                    self._rooms.existing(room)
                    await _until(state.staffed, LOOK_EVERY_S)
                return state.job
        except TimeoutError:
            raise Refusal(503, state.obstacle, " ".join(rules.OBSTACLES[state.obstacle])) from None

    # What the routes tell

    def wake(self, room: str) -> None:
        self._state_of(room).wake.set()

    def expect(self, ticket: Ticket) -> None:
        self._state_of(ticket.room).expected[ticket.identity] = time.monotonic() + EXPECTED_S
        self.wake(ticket.room)

    @contextmanager
    def visiting(self, visitor: Visitor) -> Iterator[None]:
        state = self._state_of(visitor.ticket.room)
        state.expected.pop(visitor.ticket.identity, None)
        state.visitors.append(visitor)
        state.wake.set()
        try:
            yield
        finally:
            # The last look may be some seconds old.
            state.needed_at_s = time.monotonic()
            self._outages.saw(state.room, state.callers, state.needed_at_s)
            state.visitors.remove(visitor)
            state.wake.set()

    @contextmanager
    def question(self, room: str) -> Iterator[None]:
        """Holds an agent in the room, even an empty one."""
        self.check_place_for_question(room)
        state = self._state_of(room)
        state.questions += 1
        state.wake.set()
        try:
            yield
        finally:
            state.questions -= 1
            state.needed_at_s = time.monotonic()
            state.wake.set()

    def tell(self, room: str, message: ToJob) -> None:
        if job := self.agent(room):
            job.send(message)

    def tell_all(self, message: ToJob) -> None:
        for room in self._states:
            self.tell(room, message)

    def dismiss(self, room: str) -> None:
        """Sends the agent out now, or as soon as it has answered the questions under way."""
        state = self._state_of(room)
        state.expected.clear()
        self._outages.forget(room)
        if not state.questions:
            self._reconciler.release(state, "it was dismissed")

    async def show_out_revoked(self) -> None:
        await asyncio.gather(*map(self._reconciler.show_out_revoked, list(self._states.values())))

    async def close_room(self, room: str) -> None:
        """For a room that has been deleted."""
        state = self._state_of(room)
        self._reconciler.release(state, "the room was deleted")
        self._outages.forget(room)
        with suppress(LiveKitError):
            await self._livekit.close_room(room)
        for visitor in state.visitors:
            visitor.shown_out.set()

    # What the worker sockets tell

    def worker_became_ready(self) -> None:
        for state in self._states.values():
            state.dispatched_at_s = -math.inf
            state.wake.set()

    def offer_lease(self, room: str, job: Job) -> bool:
        """Gives the job the room's lease, or else tells it to leave."""
        state = self._state_of(room)
        state.wake.set()
        if self._rooms.get(room) is None:
            job.end("there is no such room")
        elif job.identity in state.retired:
            job.end("its lease has ended")
        elif state.job and state.job.identity != job.identity:
            job.end("another agent is in the room")
        else:
            if state.job:
                state.job.end(None)
            job.after_outage = self._outages.end(room, state.callers, time.monotonic())
            state.seat(job)
            log.info("%s: the agent is in.", room)
        return state.job is job

    def hand_on(self, room: str, job: Job) -> None:
        """Takes up a job's offer of its room, unless a turn is on its way there or nobody could follow."""
        if self.agent(room) is not job or job.has_turns:
            return
        if self._workers.choose(room, time.monotonic()) is not None:
            self._reconciler.release(self._states[room], "its worker is stopping, and another takes over")

    def job_gone(self, room: str, job: Job, reason: str) -> None:
        if self.agent(room) is job and not self._stopped:
            log.warning("%s: the agent is gone: %s.", room, reason)
            self._states[room].retire(reason)
            self._outages.agent_lost(room, time.monotonic())
        job.end(None)

    # Reconciling

    def _state_of(self, room: str) -> RoomState:
        if room not in self._states:
            state = self._states[room] = RoomState(room, needed_at_s=time.monotonic())
            if not self._stopped:
                task = asyncio.create_task(self._reconcile(state))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
        return self._states[room]

    async def _reconcile(self, state: RoomState) -> None:
        while True:
            state.wake.clear()
            try:
                await self._reconciler.look_and_act(state)
                if self._reconciler.is_deserted(state) and state.dispatches:
                    await self._livekit.forget_dispatch(state.room, state.dispatches.popleft())
            except LiveKitError as error:
                log.debug("%s: a call to LiveKit failed: %s.", state.room, error)
            except Exception:
                log.exception("%s: reconciling failed, and will be tried again.", state.room)
            if self._reconciler.is_deserted(state) and not state.dispatches and not state.wake.is_set():
                del self._states[state.room]
                return
            await _until(state.wake, LOOK_EVERY_S * (SETTLED_TIMES_LONGER if state.is_settled else 1))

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
