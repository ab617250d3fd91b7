"""Holds the rooms' bids for a few seconds, asks the rule, and answers. Their words go nowhere else."""

import asyncio
import logging
import time
from collections.abc import Callable

from roomtone.link import Award, Bid
from token_server import limits
from token_server.claims import rule
from token_server.claims.rule import Claim

# A room on a busy worker can bid this long after the winner did.
REMEMBERED_S = 10.0
_LOOK_EVERY_S = 0.02

log = logging.getLogger(__name__)


class Contest:
    def __init__(self, wake_word: Callable[[], str | None]) -> None:
        self._wake_word = wake_word
        self._hearing: set[str] = set()
        self._waiting: dict[Claim, tuple[str, Callable[[Award], None]]] = {}
        self._won: list[Claim] = []
        self._lost: list[Claim] = []
        self._next_look: asyncio.TimerHandle | None = None

    @property
    def open_bids(self) -> int:
        return len(self._waiting)

    def hearing(self, room: str, active: bool) -> None:
        (self._hearing.add if active else self._hearing.discard)(room)
        self._settle()

    def bid(self, room: str, bid: Bid, answer: Callable[[Award], None]) -> None:
        now_s = time.monotonic()
        words = rule.request_words(bid.text[-limits.TEXT_CHARS :], self._wake_word())
        claim = Claim(room, words, bid.clarity_db, now_s - bid.ended_s_ago, now_s)
        self._waiting[claim] = (bid.bid_id, answer)
        self._settle()

    def _settle(self) -> None:
        loop = asyncio.get_running_loop()
        # The clearest first, so that the others are told the room that won in the end.
        for claim in sorted(self._waiting, key=lambda one: -one.clarity_db):
            verdict = rule.decide(
                claim,
                waiting=self._waiting,
                won=self._won,
                lost=self._lost,
                hearing=self._hearing,
                now_s=time.monotonic(),
            )
            if verdict.action == "wait":
                continue
            log.debug("%s: its bid is decided: %s, %s.", claim.room, verdict.action, verdict.reason)
            bid_id, answer = self._waiting.pop(claim)
            answer(Award(bid_id=bid_id, winner=verdict.winner))
            decided = self._won if verdict.action == "win" else self._lost
            decided.append(claim)
            loop.call_later(REMEMBERED_S, decided.remove, claim)
        if self._next_look:
            self._next_look.cancel()
        self._next_look = loop.call_later(_LOOK_EVERY_S, self._settle) if self._waiting else None
