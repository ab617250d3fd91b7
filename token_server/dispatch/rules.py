"""What to do about one room's agent. No clock and no socket: the dispatcher brings the facts."""

from dataclasses import dataclass
from typing import Literal

from roomtone.link import LEASE_S

# Shorter, and a reload or a second `ask` pays for a new agent; longer, and an empty room holds one.
LINGER_S = 5.0
# LiveKit drops a dispatch that no worker takes, and says nothing. Shorter, and slow jobs arrive in pairs.
REDISPATCH_S = 2.0
# A worker that reports the job is given this long to bring it into the room.
SLOW_START_S = 10.0
# An agent is in LiveKit's list a moment before it asks for the lease.
NEWCOMER_S = LEASE_S
# A list fetched just before the agent joined must not cost it the lease.
UNLISTED_S = 1.5
# A restarted worker is usually back sooner, and then there is nothing to tell anyone.
FAULT_AFTER_S = 8.0

Obstacle = Literal["livekit_down", "no_worker", "busy", "agent_late"]

OBSTACLES: dict[Obstacle, tuple[str, str]] = {
    "livekit_down": (
        "The media server, LiveKit, is not answering.",
        "It is restarted by itself. If this lasts, run `roomtone doctor` on the box.",
    ),
    "no_worker": (
        "The assistant is not running, or is still loading its models.",
        "It joins as soon as it is ready. If this lasts, run `roomtone doctor` on the box.",
    ),
    "busy": (
        "The assistant is busy in as many rooms as it can take.",
        "Hang up or dismiss it in another room, raise ROOMTONE_MAX_ROOMS, or add a machine.",
    ),
    "agent_late": (
        "The assistant was sent for, but has not arrived.",
        "It is being sent for again. If this lasts, see the log, or run `roomtone doctor` on the box.",
    ),
}


@dataclass(frozen=True)
class Situation:
    needed: bool
    unneeded_s: float
    dismissed: bool
    has_agent: bool  # a job holds the lease
    unlisted_s: float  # how long LiveKit has not listed that job
    has_newcomer: bool  # an agent has just joined, and may yet take the lease
    since_dispatch_s: float
    job_is_starting: bool
    livekit_up: bool
    worker_ready: bool
    has_place: bool
    place_is_wanted: bool  # another room waits, and the workers are full


@dataclass(frozen=True)
class Verdict:
    action: Literal["keep", "release", "dispatch", "wait", "rest"]
    reason: str
    # Why a room that needs an agent has none.
    obstacle: Obstacle | None = None


def decide(room: Situation) -> Verdict:
    if room.has_agent:
        return _keep_or_release(room)
    if not room.needed:
        return Verdict("rest", "not needed")
    if not room.livekit_up:
        return Verdict("wait", "LiveKit is down", "livekit_down")
    if not room.worker_ready:
        return Verdict("wait", "no worker is ready", "no_worker")
    if not room.has_place:
        return Verdict("wait", "the workers are full", "busy")
    patience_s = SLOW_START_S if room.job_is_starting else REDISPATCH_S
    if room.has_newcomer or room.since_dispatch_s < patience_s:
        return Verdict("wait", "one is on its way", "agent_late")
    return Verdict("dispatch", "the room needs one", "agent_late")


def _keep_or_release(room: Situation) -> Verdict:
    if room.unlisted_s >= UNLISTED_S:
        return Verdict("release", "LiveKit has lost it")
    if room.needed:
        return Verdict("keep", "needed")
    if room.dismissed:
        return Verdict("release", "it was dismissed")
    if room.place_is_wanted:
        return Verdict("release", "another room needs its place")
    if room.unneeded_s >= LINGER_S:
        return Verdict("release", "the room is empty")
    return Verdict("keep", "someone may be back")


def strays(seen_for_s: dict[str, float], holder: str | None, retired: set[str]) -> list[str]:
    """The listed agents that must go. A killed one would stay for 15 s, beside its successor."""
    return [
        identity
        for identity, age_s in seen_for_s.items()
        if identity != holder and (holder is not None or identity in retired or age_s >= NEWCOMER_S)
    ]
