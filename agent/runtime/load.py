"""Whether a worker has more to do than it can, from how much of the time its rooms hold each other up."""

import math

# Shorter, and one announcement in every room would turn new rooms away.
MEMORY_S = 10.0
# The shares of that time at which each state begins, and ends.
STRAINED = (0.2, 0.1)
OVERLOADED = (0.5, 0.2)


class Load:
    def __init__(self) -> None:
        self.is_strained = self.is_overloaded = False
        self._share = 0.0
        self._is_held_up = False
        self._noted_at = 0.0

    def note(self, is_held_up: bool, now: float) -> None:
        """What was noted before has lasted until now."""
        kept = math.exp(min(self._noted_at - now, 0) / MEMORY_S)
        self._share = self._share * kept + self._is_held_up * (1 - kept)
        self._is_held_up, self._noted_at = is_held_up, now
        self.is_strained = self._is_beyond(*STRAINED, was=self.is_strained)
        self.is_overloaded = self._is_beyond(*OVERLOADED, was=self.is_overloaded)

    def _is_beyond(self, begins: float, ends: float, *, was: bool) -> bool:
        return self._share > (ends if was else begins)
