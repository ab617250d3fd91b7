"""When a timer is due and where it rings. No clock and no socket: the scheduler brings the facts."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from roomtone.household import Timer
from roomtone.link import Bell, Due
from token_server import limits
from token_server.refusal import Refusal

# After a start, phones come back one by one. Shorter, and the kitchen's timer rings in the study
# because the study's phone was quicker; longer, and a missed one is later still.
SETTLING_S = 10.0
# A room whose agent cannot come must not keep the rest of the house from hearing.
TRIES_IN_OWN_ROOM = 3
# Those that fall due this close together are one announcement.
TOGETHER_S = 1.0
# A guest's timer rings nowhere but in its own room, and is dropped if nobody is there for this long.
GUEST_WAIT_S = 60.0
# An alarm rings until it is stopped. The hour is for a tablet in an empty house.
RINGS_FOR_S = {"timer": 60.0, "alarm": 3600.0, "reminder": 0.0}
# One that is later than this is only announced: nobody is waiting for it any more.
_LATE_S = {"timer": 60.0, "alarm": 600.0, "reminder": 0.0}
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
        message = f"That time has passed: it is {now:%FT%TZ}. Give a later one."
        raise Refusal(400, "time_past", message, plain="That time has passed. Choose a later one.")
    if timer.by_guest and left_s > limits.GUEST_TIMER_AHEAD_S:
        raise Refusal(400, "too_long_for_guest", "A guest's timer may run for a day at most.")
    if left_s > limits.TIMER_AHEAD_S:
        raise Refusal(400, "time_too_far", "That is more than two years ahead. Give an earlier time.")
    due = when.due.astimezone(UTC) if when.due else now + timedelta(seconds=left_s)
    return timer.model_copy(update={"due": due, "seconds": length_s})


def rooms_to_ring(
    timer: Timer, occupied: list[str], trusted: list[str], failed_tries: int, running_s: float
) -> list[str]:
    """Only `trusted` rooms hear another's. None at all means that it waits, and is announced as late."""
    others = [] if timer.by_guest else [room for room in trusted if room != timer.room]
    if timer.room in occupied:
        return [timer.room] if failed_tries < TRIES_IN_OWN_ROOM else [timer.room, *others]
    return others if running_s >= SETTLING_S else []


def bell_for(due: list[Due]) -> Bell | None:
    ringing = [one.timer for one in due if one.late_s < _LATE_S[one.timer.kind]]
    if not ringing:
        return None
    label = ", ".join(dict.fromkeys(timer.label or timer.kind for timer in ringing))
    return Bell(label=label[: limits.LABEL_CHARS], for_s=max(RINGS_FOR_S[timer.kind] for timer in ringing))
