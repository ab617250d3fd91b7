"""The turns that wait for the one under way, and when the first of them may begin."""

from collections import deque
from collections.abc import Callable

from agent.dialog.turn import Turn
from agent.runtime import clock

MOST_WAITING = 20
# What waits to be said lets people finish first, but a television never does.
POLITE_WAIT_S = 6.0
# Between pressing the button and the first word.
BREATH_S = 1.0
# A spoken request that waited this long behind other replies is no longer what they want.
STALE_S = 30.0
# Words that may not even be a request are not worth a backlog.
OVERHEARD_STALE_S = 4.0


class TurnQueue:
    def __init__(self, on_stale: Callable[[Turn], None]) -> None:
        self._turns: deque[Turn] = deque()
        self._on_stale = on_stale
        self._interrupted_at = float("-inf")

    def __len__(self) -> int:
        return len(self._turns)

    def add(self, turn: Turn) -> bool:
        """False if there is no room for it."""
        if has_room := len(self._turns) < MOST_WAITING:
            self._turns.append(turn)
        return has_room

    def withdraw(self, turn_id: str) -> None:
        self._turns = deque(turn for turn in self._turns if turn.id != turn_id)

    def note_interruption(self) -> None:
        self._interrupted_at = clock.now()

    def next(self, is_floor_free: bool) -> Turn | None:
        while self._turns and not self._must_wait(self._turns[0], is_floor_free):
            turn = self._turns.popleft()
            stale_s = OVERHEARD_STALE_S if turn.is_overheard else STALE_S
            if not turn.utterance or clock.now() - turn.asked_at <= stale_s:
                return turn
            self._on_stale(turn)
        return None

    def _must_wait(self, turn: Turn, is_floor_free: bool) -> bool:
        """Whoever has interrupted goes first, and a program lets people finish."""
        now = clock.now()
        if turn.source == "typed":
            return False
        since = max(self._interrupted_at, turn.asked_at) if turn.source == "api" else self._interrupted_at
        return now - self._interrupted_at < BREATH_S or (now - since < POLITE_WAIT_S and not is_floor_free)
