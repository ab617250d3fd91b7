"""Keeps each timer until somebody has heard it announced."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from typing import Literal

from roomtone.events import TimerChanged, new_id
from roomtone.household import Timer
from roomtone.link import Ring
from token_server import limits
from token_server.refusal import Refusal
from token_server.store.database import StoreError
from token_server.store.journal import Journal
from token_server.store.timers import Timers
from token_server.timing import rules
from token_server.timing.clock import Clock
from token_server.timing.ringer import Ringer
from token_server.timing.rules import When

# It looks and does not sleep until the time, since the clock may be set and people come and go.
LOOK_EVERY_S = 0.2
RETRY_S = 2.0
# The two clocks drift apart by far less than this, unless one of them was set.
_JUMP_S = 2.0

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, timers: Timers, journal: Journal, ringer: Ringer, clock: Clock) -> None:
        self._timers = timers
        self._journal = journal
        self._ringer = ringer
        self.clock = clock
        self._changing = asyncio.Lock()
        # Ten minutes stay ten minutes when the clock is set. Only for those begun in this run: after a
        # boot with a wrong clock, the stored time is the right one.
        self._ends_at_steady_s: dict[str, float] = {}
        self._ringing: set[str] = set()
        self._failed_tries: Counter[str] = Counter()

    def check_new(self, room: str, when: When) -> None:
        """Raises the Refusal that `set` would."""
        if len(self._timers.all()) >= limits.TIMERS:
            raise Refusal(409, "too_many_timers", f"{limits.TIMERS} timers are set already. Cancel some.")
        now = self.clock.now()
        rules.rescheduled(Timer(id="", room=room, kind="timer", label="", due=now), when, now)

    async def set(
        self, room: str, kind: Literal["timer", "alarm", "reminder"], label: str, when: When
    ) -> Timer:
        async with self._changing:
            self.check_new(room, when)
            blank = Timer(id=new_id(), room=room, kind=kind, label=label, due=self.clock.now())
            return await self._save(blank, when, "set")

    async def change(self, room: str, timer_id: str, label: str | None, when: When) -> Timer:
        async with self._changing:
            timer = self._existing(room, timer_id)
            if label is not None:
                timer = timer.model_copy(update={"label": label})
            return await self._save(timer, when, "changed")

    async def cancel(self, room: str, timer_id: str) -> None:
        async with self._changing:
            timer = self._existing(room, timer_id)
            await self._remove(TimerChanged(action="cancelled", timer=timer))

    async def run(self) -> None:
        started_s = self.clock.steady_s()
        async with asyncio.TaskGroup() as rings:
            while True:
                with suppress(StoreError):  # They still ring on time, by the steady clock.
                    await self._follow_clock()
                occupied, running_s = self._ringer.look_for_people(), self.clock.steady_s() - started_s
                for timer in self.overdue():
                    rooms = rules.rooms_to_ring(timer.room, occupied, self._failed_tries[timer.id], running_s)
                    if rooms and timer.id not in self._ringing:
                        self._ringing.add(timer.id)
                        rings.create_task(self._ring(timer, rooms))
                await asyncio.sleep(LOOK_EVERY_S)

    def overdue(self) -> list[Timer]:
        return [timer for timer in self._timers.all() if self._left_s(timer) <= 0]

    def _left_s(self, timer: Timer) -> float:
        if timer.id in self._ends_at_steady_s:
            return self._ends_at_steady_s[timer.id] - self.clock.steady_s()
        return (timer.due - self.clock.now()).total_seconds()

    def _existing(self, room: str, timer_id: str) -> Timer:
        timer = self._timers.get(timer_id)
        if timer is None or timer.room != room:
            raise Refusal(404, "no_such_timer", "That room has no such timer. It may have rung already.")
        return timer

    async def _save(self, timer: Timer, when: When, action: Literal["set", "changed"]) -> Timer:
        now, now_s = self.clock.now(), self.clock.steady_s()
        timer = rules.rescheduled(timer, when, now)
        await self._timers.save(timer)
        if when != When():
            del self._failed_tries[timer.id]  # At its new time, its own room comes first again.
        if timer.seconds is None:
            self._ends_at_steady_s.pop(timer.id, None)
        elif when != When():
            self._ends_at_steady_s[timer.id] = now_s + (timer.due - now).total_seconds()
        await self._journal.record(timer.room, TimerChanged(action=action, timer=timer))
        return timer

    async def _remove(self, event: TimerChanged) -> None:
        await self._timers.delete(event.timer.id)
        self._ends_at_steady_s.pop(event.timer.id, None)
        del self._failed_tries[event.timer.id]
        await self._journal.record(event.timer.room, event)

    async def _follow_clock(self) -> None:
        async with self._changing:
            for timer in self._timers.all():
                due = self.clock.now() + timedelta(seconds=self._left_s(timer))
                if abs((due - timer.due).total_seconds()) > _JUMP_S and timer.id not in self._ringing:
                    await self._save(timer.model_copy(update={"due": due}), When(), "changed")

    async def _ring(self, timer: Timer, rooms: list[str]) -> None:
        turn_id, heard = new_id(), False

        def order() -> Ring | None:
            if not (heard or self._is_unchanged(timer)):
                return None
            return Ring(turn_id=turn_id, timer=timer, late_s=max(0, -self._left_s(timer)))

        async def ring_in(room: str) -> None:
            nonlocal heard
            if await self._ringer.ring(room, order) and not heard:
                heard = True
                await self._finish(timer, turn_id)

        try:
            for outcome in await asyncio.gather(*map(ring_in, rooms), return_exceptions=True):
                if outcome:
                    log.error("Ringing failed, and will be tried again.", exc_info=outcome)
            if self._is_unchanged(timer):
                self._failed_tries[timer.id] += 1
                await asyncio.sleep(RETRY_S)
        finally:
            self._ringing.discard(timer.id)

    async def _finish(self, timer: Timer, turn_id: str) -> None:
        """On a full disk this goes on trying, and so keeps the timer from ringing again."""
        while True:
            with suppress(StoreError):
                async with self._changing:
                    if self._is_unchanged(timer):
                        await self._remove(TimerChanged(action="rang", timer=timer, turn_id=turn_id))
                return
            await asyncio.sleep(RETRY_S)

    def _is_unchanged(self, timer: Timer) -> bool:
        """One that was cancelled or put off while it waited to ring is left alone."""
        stored = self._timers.get(timer.id)
        return stored is not None and stored.due == timer.due
