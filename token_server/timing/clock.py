"""The two kinds of time that a timer can be set by."""

import time
from datetime import UTC, datetime

# Linux's plain monotonic clock stands still while the box sleeps, and an egg does not.
_STEADY = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class Clock:
    def now(self) -> datetime:
        """It jumps when somebody, or the network, sets it."""
        return datetime.now(UTC)

    def steady_s(self) -> float:
        return time.clock_gettime(_STEADY)
