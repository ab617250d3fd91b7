"""Asks the token server whether another room heard a request better."""

import asyncio
from collections.abc import Callable

from pydantic import BaseModel

from agent.runtime import clock
from roomtone import link
from roomtone.events import new_id

# Past this the token server is away, and two answers are better than none.
AWARD_WITHIN_S = 1.0


class Bids:
    def __init__(self, send: Callable[[BaseModel], bool]) -> None:
        """`send` says whether there is a connection."""
        self._send = send
        self._open: dict[str, asyncio.Future[str | None]] = {}
        self._is_hearing = False

    def set_hearing(self, is_hearing: bool) -> None:
        if is_hearing != self._is_hearing:
            self._is_hearing = is_hearing
            self._send(link.Hearing(active=is_hearing))

    async def better_room(self, text: str, clarity_db: float, ended_at: float) -> str | None:
        bid = link.Bid(
            bid_id=new_id(),
            text=text,
            clarity_db=clarity_db,
            ended_s_ago=clock.now() - ended_at,
        )
        award = self._open[bid.bid_id] = asyncio.get_running_loop().create_future()
        try:
            return await asyncio.wait_for(award, AWARD_WITHIN_S) if self._send(bid) else None
        except TimeoutError:
            return None
        finally:
            del self._open[bid.bid_id]

    def on_award(self, award: link.Award) -> None:
        if (waiting := self._open.get(award.bid_id)) and not waiting.done():
            waiting.set_result(award.winner)
