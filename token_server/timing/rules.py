"""When a timer is due and where it rings. No clock and no socket: the scheduler brings the facts."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from roomtone.household import Timer
from token_server import limits
from token_server.refusal import Refusal

# After a start, phones come back one by one. Shorter, and the kitchen's timer rings in the study
# because the study's phone was quicker; longer, and a missed one is later still.
SETTLING_S = 10.0
# A room whose agent cannot come must not keep the rest of the house from hearing.
TRIES_IN_OWN_ROOM = 3
# A request for "now" takes a moment to arrive.
_JUST_PAST_S = 2.0


@dataclass(frozen=True)
class When:
    """At most one of the three."""

    seconds: int | None = None
    add_seconds: int | None = None
    due: datetime | None = None


def rescheduled(timer: Timer, when: When, now: datetime) -> Timer:
    """Raises Refusal if that would put it in the past, or too far ahead."""
    if when.due is not None:
        left_s, length_s = (when.due - now).total_seconds(), None
    elif when.seconds is not None:
        left_s = length_s = when.seconds
    elif when.add_seconds is not None:
        left_s = max((timer.due - now).total_seconds(), 0) + when.add_seconds
        length_s = timer.seconds and max(timer.seconds + when.add_seconds, 1)
    else:
        return timer
    if left_s < -_JUST_PAST_S:
        raise Refusal(400, "time_past", f"That time has passed: it is {now:%FT%TZ}. Give a later one.")
    if left_s > limits.TIMER_AHEAD_S:
        raise Refusal(400, "time_too_far", "That is more than two years ahead. Give an earlier time.")
    due = when.due.astimezone(UTC) if when.due else now + timedelta(seconds=left_s)
    return timer.model_copy(update={"due": due, "seconds": length_s})


def rooms_to_ring(own: str, occupied: list[str], failed_tries: int, running_s: float) -> list[str]:
    """None at all means that it waits, and is announced as late."""
    if own in occupied:
        return [own] if failed_tries < TRIES_IN_OWN_ROOM else occupied
    return occupied if running_s >= SETTLING_S else []
