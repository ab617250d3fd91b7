"""What is known about one room while anything is going on in it."""

import asyncio
import math
from collections import deque
from dataclasses import dataclass, field

from roomtone.identity import caller_behind
from token_server.dispatch.job import Job
from token_server.dispatch.livekit import Participants
from token_server.dispatch.rules import Obstacle
from token_server.dispatch.tickets import Ticket

# The agent is sent for as soon as a token is, so that both arrive together. This is how long it waits.
EXPECTED_S = 10.0
# An agent that is put out of a room logs an error and leaks its track, so a live one may leave by itself.
LEAVING_S = 2.0


@dataclass(eq=False)
class Visitor:
    """An open signalling connection."""

    ticket: Ticket
    # The journal's end when they came: a guest sees nothing from before it.
    from_offset: int
    shown_out: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class RoomState:
    room: str
    needed_at_s: float  # the last moment at which an agent was needed
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    expected: dict[str, float] = field(default_factory=dict)  # identity to when it stops being expected
    visitors: list[Visitor] = field(default_factory=list)
    listed_people: dict[str, str] = field(default_factory=dict)
    questions: int = 0

    job: Job | None = None
    staffed: asyncio.Event = field(default_factory=asyncio.Event)
    listed_agents: dict[str, float] = field(default_factory=dict)  # identity to when it was first listed
    unlisted_since_s: float | None = None
    retired: deque[str] = field(default_factory=lambda: deque(maxlen=32))
    leaving: dict[str, float] = field(default_factory=dict)  # identity to when it must be gone
    dispatches: deque[str] = field(default_factory=deque)
    dispatched_at_s: float = -math.inf
    dispatch_unanswered: bool = False

    waiting_since_s: float | None = None
    obstacle: Obstacle = "agent_late"
    reported: set[Obstacle] = field(default_factory=set)

    @property
    def people(self) -> dict[str, str]:
        """Identity to name. LiveKit's list outlasts a dropped socket, and a socket comes before the list."""
        return self.listed_people | {
            visitor.ticket.identity: visitor.ticket.name for visitor in self.visitors
        }

    @property
    def callers(self) -> set[str]:
        """The devices that are here or on their way."""
        return {caller_behind(identity) or identity for identity in (*self.people, *self.expected)}

    @property
    def is_settled(self) -> bool:
        """LiveKit lists the agent and some people, and each has a socket here whose end would be noticed."""
        visitors = {visitor.ticket.identity for visitor in self.visitors}
        is_staffed = self.job is not None and set(self.listed_agents) == {self.job.identity}
        return is_staffed and bool(visitors) and visitors == set(self.listed_people) and not self.leaving

    def has_company(self, now_s: float) -> bool:
        return bool(self.people) or any(until_s > now_s for until_s in self.expected.values())

    def observe(self, listed: Participants | None, now_s: float) -> None:
        """Takes in LiveKit's list, or None if LiveKit did not answer."""
        self.expected = {identity: until_s for identity, until_s in self.expected.items() if until_s > now_s}
        self.listed_people = listed.people if listed else {}
        agents = listed.agents if listed else ()
        self.leaving = {
            one: until_s for one, until_s in self.leaving.items() if one in agents and until_s > now_s
        }
        self.listed_agents = {
            one: self.listed_agents.get(one, now_s) for one in agents if one not in self.leaving
        }
        if listed is None or self.job is None or self.job.identity in agents:
            self.unlisted_since_s = None
        elif self.unlisted_since_s is None:
            self.unlisted_since_s = now_s

    def seat(self, job: Job) -> None:
        self.job = job
        self.dispatch_unanswered = False
        self.unlisted_since_s = self.waiting_since_s = None
        self.reported.clear()
        self.staffed.set()

    def retire(self, reason: str) -> None:
        """Ends the lease. That agent can never have it again."""
        if self.job:
            self.job.end(reason, is_room_empty=not self.visitors)
            self.retired.append(self.job.identity)
        self.job = self.unlisted_since_s = None
        self.staffed.clear()
        self.wake.set()
