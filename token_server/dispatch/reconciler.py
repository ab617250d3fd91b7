"""One look at a room: asks LiveKit who is there and the rules what to do, and does it."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from roomtone.events import Fault
from roomtone.link import caller_behind
from token_server.dispatch import rules
from token_server.dispatch.livekit import LiveKit, LiveKitError
from token_server.dispatch.outages import Outages
from token_server.dispatch.room_state import LEAVING_S, Post
from token_server.dispatch.workers import Workers
from token_server.store.journal import Journal
from token_server.store.rooms import Rooms

# LiveKit keeps each dispatch until its room closes. Deleting one ends its job, so the latest are spared.
_DISPATCHES_KEPT = 8

log = logging.getLogger(__name__)


class Tender:
    def __init__(
        self,
        livekit: LiveKit,
        workers: Workers,
        rooms: Rooms,
        journal: Journal,
        is_welcome: Callable[[str], bool],
        posts: Mapping[str, Post],
        outages: Outages,
    ) -> None:
        self._livekit = livekit
        self._workers = workers
        self._rooms = rooms
        self._journal = journal
        self._is_welcome = is_welcome
        self._posts = posts
        self._outages = outages

    async def look_and_act(self, post: Post) -> None:
        try:
            listed = await self._livekit.participants(post.room)
        except LiveKitError:
            listed = None
        post.observe(listed, time.monotonic())
        await self.show_out_revoked(post)
        await self._remove_strays(post)

        now_s = time.monotonic()
        if post.people:
            self._outages.saw(post.room, post.callers, now_s)
        # A background job only prolongs the lingering: a dismissal or another room's need still ends it.
        if self._is_needed(post, now_s) or (post.job and post.job.is_working):
            post.needed_at_s = now_s
        verdict = rules.decide(self._situation(post, listed is not None, now_s))
        fault = self._fault_to_report(post, verdict, now_s)
        if verdict.action == "release":
            if listed is None or post.unlisted_since_s is not None:
                self._outages.agent_lost(post.room, now_s)
            self.release(post, verdict.reason)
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
            has_place=self.has_place(post.room, now_s),
            place_is_wanted=0 < self._workers.places < occupying and not self._is_stuck_there(post),
        )

    def _is_needed(self, post: Post, now_s: float) -> bool:
        room = self._rooms.get(post.room)
        if room is None:
            return False
        if post.questions or room.posting == "standing":
            return True
        return room.posting != "dismissed" and post.has_company(now_s)

    def _is_stuck_there(self, post: Post) -> bool:
        return post.job is not None and self._workers.frees_no_place(post.room)

    def is_deserted(self, post: Post) -> bool:
        in_use = post.job or post.people or post.listed_agents or post.leaving or post.questions
        now_s = time.monotonic()
        # Not at once: a retired agent that wakes up must still find that it is retired.
        return not (in_use or self._is_needed(post, now_s)) and now_s - post.needed_at_s >= rules.LINGER_S

    def has_place(self, room: str, now_s: float) -> bool:
        """Counted here and not by the workers, whose reports lag behind joins that come together."""
        if room in self._posts and self._posts[room].job:
            return True
        needy = [
            post
            for post in self._posts.values()
            if self._is_needed(post, now_s) or self._is_stuck_there(post)
        ]
        needy.sort(key=lambda post: (post.job is None, post.waiting_since_s or now_s))
        queue = [post.room for post in needy]
        return (queue.index(room) if room in queue else len(queue)) < self._workers.places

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
        # If the chosen worker did not come the last time, any will do.
        worker_id = None if post.dispatch_unanswered else self._workers.choose(post.room, time.monotonic())
        post.dispatched_at_s, post.dispatch_unanswered = time.monotonic(), True
        post.dispatches.append(await self._livekit.dispatch(post.room, worker_id))
        if len(post.dispatches) > _DISPATCHES_KEPT:
            await self._livekit.forget_dispatch(post.room, post.dispatches.popleft())
        for other in self._posts.values():
            if other.job and not self._is_needed(other, time.monotonic()):
                other.wake.set()  # It may have to give up its place.

    def release(self, post: Post, reason: str) -> None:
        if post.job:
            log.info("%s: the agent leaves: %s.", post.room, reason)
            post.dispatched_at_s = -math.inf
            post.leaving[post.job.identity] = time.monotonic() + LEAVING_S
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

    async def show_out_revoked(self, post: Post) -> None:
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
