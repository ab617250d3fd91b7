"""When a timer is due and where it rings. No clock and no socket: the scheduler brings the facts."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal

from roomtone.household import Timer
from roomtone.link import Bell, Due
from token_server import limits
from token_server.refusal import Refusal
from token_server.timing import repeats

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
    """At most one of the first three. None leaves a thing as it is."""

    seconds: int | None = None
    add_seconds: int | None = None
    due: datetime | None = None
    repeat: str | None = None  # empty to repeat no more
    paused: bool | None = None
    skip: date | Literal["next"] | None = None

    @property
    def is_relative(self) -> bool:
        return self.seconds is not None or self.add_seconds is not None


def rescheduled(timer: Timer, when: When, now: datetime, zone: tzinfo) -> Timer:
    """Raises Refusal if that would put it in the past or too far ahead, or if its rule is of no use."""
    if when.repeat == "":
        timer = timer.model_copy(update={"repeat": None, "occurrence": None, "skipped": []})
    if when.is_relative:
        timer = _counted_anew(timer, when, now)
    if repeat := when.repeat or (when.due and timer.repeat and repeats.at_another_time(timer.repeat)):
        start = when.due or (timer.due if when.is_relative else repeats.start_for(timer, repeat, now, zone))
        left_s = (start - now).total_seconds()
        # A series may have begun already.
        _check_ahead(timer, 0 if -limits.TIMER_AHEAD_S < left_s < 0 else left_s, now)
        old = timer if when.due or when.is_relative else repeats.with_days_off(timer, now, zone)
        timer = repeats.begun(old, repeat, start, now - timedelta(seconds=_JUST_PAST_S), zone)
        if timer.occurrence == old.occurrence and not when.due:  # One that was moved stays moved.
            timer = timer.model_copy(update={"due": old.due})
    elif when.due:
        _check_ahead(timer, (when.due - now).total_seconds(), now)
        timer = _held(timer.model_copy(update={"due": when.due.astimezone(UTC), "seconds": None}), now)
    if when.skip:
        timer = repeats.skipping(timer, None if when.skip == "next" else when.skip, now, zone)
    if when.paused and not timer.paused:
        timer = _held(timer.model_copy(update={"paused": True}), now)
    elif when.paused is False and timer.paused:
        timer = _resumed(timer, now, zone)
    return timer


def _counted_anew(timer: Timer, when: When, now: datetime) -> Timer:
    """Of a repeating one, this moves only the next occurrence."""
    if when.add_seconds is None:
        left_s, length_s = float(when.seconds or 0), when.seconds
    else:
        left_s = max(timer.left_s(now), 0) + when.add_seconds
        length_s = timer.seconds and max(timer.seconds + when.add_seconds, 1)
    _check_ahead(timer, left_s, now)
    update = {"due": now + timedelta(seconds=left_s), "seconds": None if timer.repeat else length_s}
    return _held(timer.model_copy(update=update), now)


def _held(timer: Timer, now: datetime) -> Timer:
    """A paused countdown keeps what it had left. An alarm for seven keeps its time."""
    is_held = timer.paused and not timer.repeat and (timer.seconds or timer.kind == "timer")
    left_s = max((timer.due - now).total_seconds(), 0) if is_held else None
    return timer.model_copy(update={"seconds_left": left_s})


def _resumed(timer: Timer, now: datetime, zone: tzinfo) -> Timer:
    if timer.seconds_left is not None:
        timer = timer.model_copy(update={"due": now + timedelta(seconds=timer.seconds_left)})
    elif timer.due < now:
        timer = repeats.following(timer, now, zone) or timer
        _check_ahead(timer, min(timer.left_s(now), 0), now)
    return timer.model_copy(update={"paused": False, "seconds_left": None})


def _check_ahead(timer: Timer, left_s: float, now: datetime) -> None:
    if left_s < -_JUST_PAST_S:
        message = f"That time has passed: it is {now:%FT%TZ}. Give a later one."
        raise Refusal(400, "time_past", message, plain="That time has passed. Choose a later one.")
    if timer.by_guest and left_s > limits.GUEST_TIMER_AHEAD_S:
        raise Refusal(400, "too_long_for_guest", "A guest's timer may run for a day at most.")
    if left_s > limits.TIMER_AHEAD_S:
        raise Refusal(400, "time_too_far", "That is more than two years ahead. Give an earlier time.")


def is_abandoned(timer: Timer, now: datetime) -> bool:
    """Paused timers would otherwise use up the guests' share for good."""
    return timer.by_guest and timer.paused and (now - timer.due).total_seconds() > limits.GUEST_TIMER_AHEAD_S


def rooms_to_ring(
    timer: Timer, occupied: list[str], trusted: list[str], failed_tries: int, running_s: float
) -> list[str]:
    """Only `trusted` rooms hear another's. None at all means that it waits, and is announced as late."""
    others = [] if timer.by_guest else [room for room in trusted if room != timer.room]
    if timer.room in occupied:
        return [timer.room] if failed_tries < TRIES_IN_OWN_ROOM else [timer.room, *others]
    return others if running_s >= SETTLING_S else []


def notice_of(timer: Timer, zone: tzinfo) -> tuple[str, str]:
    """Its title and text, for a phone."""
    due = f"{timer.kind.capitalize()} at {timer.due.astimezone(zone):%H:%M}"
    return due, timer.label or f"In {timer.room.replace('-', ' ')}"


def bell_for(due: list[Due]) -> Bell | None:
    ringing = [one.timer for one in due if one.late_s < _LATE_S[one.timer.kind]]
    if not ringing:
        return None
    label = ", ".join(dict.fromkeys(timer.label or timer.kind for timer in ringing))
    for_s, is_station = (
        max(RINGS_FOR_S[timer.kind] for timer in ringing),
        all(timer.station for timer in ringing),
    )
    return Bell(label=label[: limits.LABEL_CHARS], for_s=for_s, is_station=is_station)
