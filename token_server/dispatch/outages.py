"""Who was left without an agent, and so may have spoken to nobody."""

from collections.abc import Collection

# When LiveKit dies, its people vanish before its agent is missed.
JUST_LEFT_S = 10.0
# Somebody who has been away for longer is no longer waiting for an answer.
BACK_WITHIN_S = 60.0


class Outages:
    """People are known by their device, since each rejoining gives them a new identity."""

    def __init__(self) -> None:
        self._seen_s: dict[tuple[str, str], float] = {}
        self._unheard: set[tuple[str, str]] = set()

    def saw(self, room: str, callers: Collection[str], now_s: float) -> None:
        self._lapse(now_s)
        self._seen_s |= {(room, caller): now_s for caller in callers}

    def agent_lost(self, room: str, now_s: float) -> None:
        self._unheard |= {
            key for key, seen_s in self._seen_s.items() if key[0] == room and now_s - seen_s <= JUST_LEFT_S
        }

    def end(self, room: str, callers: Collection[str], now_s: float) -> bool:
        """Whether the agent that comes now, to these people or ahead of them, follows an outage."""
        self._lapse(now_s)
        unheard = {caller for where, caller in self._unheard if where == room}
        self.forget(room)
        return bool(unheard.intersection(callers) if callers else unheard)

    def forget(self, room: str) -> None:
        self._unheard = {key for key in self._unheard if key[0] != room}

    def _lapse(self, now_s: float) -> None:
        self._seen_s = {key: at_s for key, at_s in self._seen_s.items() if now_s - at_s <= BACK_WITHIN_S}
        self._unheard &= self._seen_s.keys()
