"""One look at a room: asks LiveKit who is there and the rules what to do, and does it."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from roomtone.events import Fault
from roomtone.identity import caller_behind
from token_server.dispatch import rules
from token_server.dispatch.livekit import LiveKit, LiveKitError
from token_server.dispatch.outages import Outages
from token_server.dispatch.room_state import LEAVING_S, RoomState
from token_server.dispatch.workers import Workers
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

# LiveKit keeps each dispatch until its room closes. Deleting one ends its job, so the latest are spared.
_DISPATCHES_KEPT = 8

log = logging.getLogger(__name__)


class Reconciler:
    def __init__(
        self,
        livekit: LiveKit,
        workers: Workers,
        rooms: Rooms,
        journal: Journal,
        is_welcome: Callable[[str], bool],
        states: Mapping[str, RoomState],
        outages: Outages,
    ) -> None:
        self._livekit = livekit
        self._workers = workers
        self._rooms = rooms
        self._journal = journal
        self._is_welcome = is_welcome
        self._states = states
        self._outages = outages

    async def look_and_act(self, state: RoomState) -> None:
        try:
            listed = await self._livekit.participants(state.room)
        except LiveKitError:
            listed = None
        state.observe(listed, time.monotonic())
        await self.show_out_revoked(state)
        await self._remove_strays(state)

        now_s = time.monotonic()
        if state.people:
            self._outages.saw(state.room, state.callers, now_s)
        # A background job only prolongs the lingering: a dismissal or another room's need still ends it.
        if self._is_needed(state, now_s) or (state.job and state.job.is_working):
            state.needed_at_s = now_s
        verdict = rules.decide(self._situation(state, listed is not None, now_s))
        fault = self._fault_to_report(state, verdict, now_s)
        if verdict.action == "release":
            if listed is None or state.unlisted_since_s is not None:
                self._outages.agent_lost(state.room, now_s)
            self.release(state, verdict.reason)
        if fault:
            log.warning("%s: %s", state.room, fault.message)
            await self._journal.record(state.room, fault)
        if verdict.action == "dispatch":
            await self._dispatch(state)

    def _situation(self, state: RoomState, livekit_up: bool, now_s: float) -> rules.Situation:
        room = self._rooms.get(state.room)
        occupying = sum(bool(one.job) or self._is_needed(one, now_s) for one in self._states.values())
        return rules.Situation(
            needed=self._is_needed(state, now_s),
            unneeded_s=now_s - state.needed_at_s,
            dismissed=room is None or room.posting == "dismissed",
            has_agent=state.job is not None,
            unlisted_s=0 if state.unlisted_since_s is None else now_s - state.unlisted_since_s,
            has_newcomer=bool(state.listed_agents),
            since_dispatch_s=now_s - state.dispatched_at_s,
            job_is_starting=state.dispatch_unanswered and self._workers.have_job_in(state.room),
            livekit_up=livekit_up,
            worker_ready=self._workers.capacity > 0,
            has_place=self.has_place(state.room, now_s),
            place_is_wanted=0 < self._workers.places < occupying and not self._is_stuck_there(state),
        )

    def _is_needed(self, state: RoomState, now_s: float) -> bool:
        room = self._rooms.get(state.room)
        if room is None:
            return False
        if state.questions or room.posting == "standing":
            return True
        return room.posting != "dismissed" and state.has_company(now_s)

    def _is_stuck_there(self, state: RoomState) -> bool:
        return state.job is not None and self._workers.frees_no_place(state.room)

    def is_deserted(self, state: RoomState) -> bool:
        in_use = state.job or state.people or state.listed_agents or state.leaving or state.questions
        now_s = time.monotonic()
        # Not at once: a retired agent that wakes up must still find that it is retired.
        return not (in_use or self._is_needed(state, now_s)) and now_s - state.needed_at_s >= rules.LINGER_S

    def has_place(self, room: str, now_s: float) -> bool:
        """Counted here and not by the workers, whose reports lag behind joins that come together."""
        if room in self._states and self._states[room].job:
            return True
        needy = [
            state
            for state in self._states.values()
            if self._is_needed(state, now_s) or self._is_stuck_there(state)
        ]
        needy.sort(key=lambda state: (state.job is None, state.waiting_since_s or now_s))
        queue = [state.room for state in needy]
        return (queue.index(room) if room in queue else len(queue)) < self._workers.places

    def _fault_to_report(self, state: RoomState, verdict: rules.Verdict, now_s: float) -> Fault | None:
        """One for each cause in each outage, and only if someone is there to read it."""
        if verdict.obstacle is None:
            state.waiting_since_s = None
            state.reported.clear()
            return None
        state.waiting_since_s = state.waiting_since_s or now_s
        if verdict.obstacle == "agent_late" and state.obstacle != "agent_late":
            state.waiting_since_s = now_s  # The way has only just cleared: it is not late yet.
        state.obstacle = verdict.obstacle
        overdue = now_s - state.waiting_since_s >= rules.FAULT_AFTER_S
        if not overdue or state.obstacle in state.reported or not state.has_company(now_s):
            return None
        state.reported.add(state.obstacle)
        message, remedy = rules.OBSTACLES[state.obstacle]
        return Fault(code=state.obstacle, message=message, remedy=remedy)

    async def _dispatch(self, state: RoomState) -> None:
        log.info("%s: sending for an agent.", state.room)
        # If the chosen worker did not come the last time, any will do.
        worker_id = None if state.dispatch_unanswered else self._workers.choose(state.room, time.monotonic())
        state.dispatched_at_s, state.dispatch_unanswered = time.monotonic(), True
        state.dispatches.append(await self._livekit.dispatch(state.room, worker_id))
        if len(state.dispatches) > _DISPATCHES_KEPT:
            await self._livekit.forget_dispatch(state.room, state.dispatches.popleft())
        for other in self._states.values():
            if other.job and not self._is_needed(other, time.monotonic()):
                other.wake.set()  # It may have to give up its place.

    def release(self, state: RoomState, reason: str) -> None:
        if state.job:
            log.info("%s: the agent leaves: %s.", state.room, reason)
            state.dispatched_at_s = -math.inf
            state.leaving[state.job.identity] = time.monotonic() + LEAVING_S
        state.retire(reason)

    async def _remove_strays(self, state: RoomState) -> None:
        now_s = time.monotonic()
        seen_for_s = {identity: now_s - since_s for identity, since_s in state.listed_agents.items()}
        holder = state.job.identity if state.job else None
        for identity in rules.strays(seen_for_s, holder, set(state.retired)):
            if identity not in state.retired:
                state.retired.append(identity)
            del state.listed_agents[identity]
            with suppress(LiveKitError):  # It will be in the next list too.
                await self._livekit.remove(state.room, identity)

    async def show_out_revoked(self, state: RoomState) -> None:
        for identity in state.people:
            caller_id = caller_behind(identity)
            if caller_id and not self._is_welcome(caller_id):
                # LiveKit first: it ends the media, and tells the page why.
                with suppress(LiveKitError):
                    await self._livekit.remove(state.room, identity)
                state.listed_people.pop(identity, None)
                for visitor in state.visitors:
                    if visitor.ticket.identity == identity:
                        visitor.shown_out.set()
