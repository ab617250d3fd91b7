"""How much one box accepts. Each limit is well above real use; docs/security.md lists them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from token_server.refusal import Refusal

BODY_BYTES = 64 * 1024
IMAGE_BYTES = 4 * 1024 * 1024
BODY_WITH_IMAGE_BYTES = IMAGE_BYTES * 4 // 3 + BODY_BYTES
IMAGE_PIXELS = 50_000_000
BODY_WAIT_S = 20
TEXT_CHARS = 4000
NAME_CHARS = 64

ROOMS = 200
# Anyone on the network can be a guest, so guests may not use up the household's rooms.
ROOMS_FOR_GUESTS = 50
DEVICES = 200
PAIRING_CODES = 50
QUESTIONS_PER_ROOM = 16  # Fewer than an agent queues, which must have room for what people say too.
EVENTS_PER_PAGE = 1000
PAGE_BYTES = 8 * 1024 * 1024  # An event may hold a picture, and a thousand of those would not fit in memory.

TIMERS = 200
# For all guests together, likewise.
TIMERS_FOR_GUESTS = 50
GUEST_TIMER_AHEAD_S = 24 * 3600
TIMER_AHEAD_S = 2 * 366 * 24 * 3600
SKIPPED_DAYS = 100
LISTS = 50
ITEMS_PER_LIST = 200
MEMORIES = 1000
STATIONS = 100
NOTICES = 200  # that wait to be sent
ROUTINES = 50
STEPS_PER_ROUTINE = 20
LABEL_CHARS = 200
MEMORY_CHARS = 500


@dataclass(frozen=True)
class Rate:
    burst: int
    per_s: float


REQUESTS = Rate(burst=600, per_s=60)
WRONG_CODES = Rate(burst=10, per_s=1 / 10)
# Holds against one machine that takes many addresses. Tighter, and it could lock everyone else out.
WRONG_CODES_FROM_ALL = Rate(burst=100, per_s=1)

_REMEMBERED_SENDERS = 4096


class RateLimiter:
    """A token bucket for each sender."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._buckets: dict[str, tuple[float, float]] = {}

    def take(self, sender: str, now_s: float) -> float:
        """Takes one token and returns 0, or else returns the seconds until there is one."""
        tokens, counted_s = self._buckets.pop(sender, (self._rate.burst, now_s))
        tokens = min(self._rate.burst, tokens + (now_s - counted_s) * self._rate.per_s)
        self._buckets[sender] = (tokens - 1 if tokens >= 1 else tokens, now_s)
        if len(self._buckets) > _REMEMBERED_SENDERS:
            del self._buckets[next(iter(self._buckets))]
        return 0 if tokens >= 1 else (1 - tokens) / self._rate.per_s

    def give_back(self, sender: str) -> None:
        if sender in self._buckets:
            tokens, counted_s = self._buckets[sender]
            self._buckets[sender] = (tokens + 1, counted_s)


class Slots:
    """Counts what stays open, so that no one holder can take it all."""

    def __init__(self, what: str, each: int, total: int) -> None:
        self._what = what
        self.each = each
        self.total = total
        self._held: Counter[str] = Counter()

    @property
    def in_use(self) -> int:
        return self._held.total()

    @contextmanager
    def hold(self, holder: str) -> Iterator[None]:
        if self._held[holder] >= self.each or self.in_use >= self.total:
            raise Refusal(
                429,
                "too_many_connections",
                f"Too many {self._what} are open: at most {self.each} for one device and "
                f"{self.total} in all. Close some pages and try again.",
            )
        self._held[holder] += 1
        try:
            yield
        finally:
            self._held -= Counter([holder])


def event_stream_slots() -> Slots:
    return Slots("event streams", each=32, total=128)


def call_slots() -> Slots:
    return Slots("calls", each=64, total=256)
