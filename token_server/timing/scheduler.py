"""Keeps each timer until somebody has heard it announced."""

import asyncio
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from roomtone.changes import TimerEdit
from roomtone.events import TimerChanged, new_id
from roomtone.household import Timer
from roomtone.link import Due, Ring
from token_server import limits
from token_server.notices.outbox import Outbox
from token_server.refusal import Refusal
from token_server.store.changes import Author
from token_server.store.database import StoreError
from token_server.store.journal import Journal
from token_server.store.timers import Timers
from token_server.timing import repeats, rules
from token_server.timing.clock import Clock
from token_server.timing.ringer import Ringer
from token_server.timing.rules import When

# It looks and does not sleep until the time, since the clock may be set and people come and go.
LOOK_EVERY_S = 0.2
RETRY_S = 2.0
# The two clocks drift apart by far less than this, unless one of them was set.
_JUMP_S = 2.0

log = logging.getLogger(__name__)


def no_such_timer() -> Refusal:
    return Refusal(404, "no_such_timer", "That room has no such timer. It may have rung already.")


class Scheduler:
    def __init__(
        self,
        timers: Timers,
        journal: Journal,
        ringer: Ringer,
        clock: Clock,
        time_zone: Callable[[], str | None],
        outbox: Outbox,
    ) -> None:
        self._outbox = outbox
        self._time_zone = time_zone
        self._timers = timers
        self._journal = journal
        self.ringer = ringer
        self.clock = clock
        self.changing = asyncio.Lock()
        # Ten minutes stay ten minutes when the clock is set. Only for those begun in this run: after a
        # boot with a wrong clock, the stored time is the right one.
        self._ends_at_steady_s: dict[str, float] = {}
        self._ringing: set[str] = set()
        self._failed_tries: Counter[str] = Counter()

    @property
    def zone(self) -> tzinfo:
        name = self._time_zone()
        return ZoneInfo(name) if name else get_localzone()

    def check_new(self, blank: Timer, when: When) -> None:
        """Raises the Refusal that `set` would."""
        rivals = [timer for timer in self._timers.all() if timer.by_guest or not blank.by_guest]
        if len(self._timers.all()) >= limits.TIMERS or (
            blank.by_guest and len(rivals) >= limits.TIMERS_FOR_GUESTS
        ):
            raise Refusal(409, "too_many_timers", f"{len(rivals)} timers are set already. Cancel some.")
        rules.rescheduled(blank, when, self.clock.now(), self.zone)

    async def set(self, blank: Timer, when: When, author: Author) -> Timer:
        async with self.changing:
            self.check_new(blank, when)
            return await self._save(None, blank, when, author)

    async def change(self, timer_id: str, label: str | None, when: When, author: Author) -> Timer:
        """More time for one that has just rung makes it ring again, and moves no later occurrence."""
        async with self.changing:
            timer = (when.is_relative and self.ringer.rung(timer_id)) or self.find(timer_id)
            stored = self._timers.get(timer_id)
            if stored is None and not (when.is_relative or when.due):
                raise no_such_timer()
            renamed = timer.model_copy(update={"label": (stored or timer).label if label is None else label})
            changed = await self._save(stored, renamed, when, author)
        if when != When():
            self.ringer.forget(timer_id)
        return changed

    async def cancel(self, timer_id: str, author: Author | None) -> None:
        async with self.changing:
            timer = self.find(timer_id)
            if self._timers.get(timer_id):
                await self._remove(TimerChanged(action="cancelled", timer=timer), author)
        self.ringer.forget(timer_id)

    def find(self, timer_id: str) -> Timer:
        """One that is set, or has only just rung."""
        if timer := self._timers.get(timer_id) or self.ringer.rung(timer_id):
            return timer
        raise no_such_timer()

    async def follow(self, edit: TimerEdit) -> None:
        """For an edit that undoing has put on the disk."""
        self._timers.follow(edit)
        timer = edit.after or edit.before
        assert timer
        self._reset(timer.id)
        if edit.after:
            self._count_down(timer)
        event = TimerChanged(
            action="cancelled" if not edit.after else "changed" if edit.before else "set", timer=timer
        )
        await self._journal.record(timer.room, event)

    async def stop(self, timer_ids: Collection[str], heard_in: str | None = None) -> None:
        """Somebody knows of these, so they ring no more and are not announced again."""
        self.ringer.silence({*timer_ids})
        # A page counts down by itself, and may be a moment ahead.
        due = [one for one in self._timers.all() if one.id in timer_ids and self._left_s(one) <= _JUMP_S]
        await self._rang(due, self.clock.now(), None, heard_in)

    async def stop_in(self, room: str) -> None:
        """One "stop" also ends those that were about to ring there. A reminder must still be said."""
        ids = self.ringer.stopped_in(room) | {timer.id for timer in self.overdue() if timer.room == room}
        reminders = {timer.id for timer in self._timers.all() if timer.kind == "reminder"}
        self.ringer.silence(ids)
        await self.stop(ids - reminders, room)

    async def run(self) -> None:
        started_s = self.clock.steady_s()
        async with asyncio.TaskGroup() as rings:
            while True:
                with suppress(StoreError):  # They still ring on time, by the steady clock.
                    await self._follow_clock()
                    await self._drop_abandoned()
                for rooms, timers in self._batches(self.clock.steady_s() - started_s).items():
                    if not rooms:
                        with suppress(StoreError, Refusal):
                            await self._drop_guests(timers)
                            if self.clock.steady_s() - started_s >= rules.SETTLING_S:
                                await self._send_on(timers)
                    elif not (self._awaits_another(timers) or all(map(self.ringer.is_announcing, rooms))):
                        self._ringing |= {timer.id for timer in timers}
                        rings.create_task(self._ring(timers, rooms))
                await asyncio.sleep(LOOK_EVERY_S)

    def overdue(self) -> list[Timer]:
        return [timer for timer in self._timers.all() if self._left_s(timer) <= 0]

    def _batches(self, running_s: float) -> dict[tuple[str, ...], list[Timer]]:
        """Those that wait to be announced, by the rooms that they go to."""
        occupied = self.ringer.look_for_people()
        batches = defaultdict(list)
        if waiting := [timer for timer in self.overdue() if timer.id not in self._ringing]:
            trusted = [room for room in occupied if self.ringer.is_trusted(room)]
            for timer in waiting:
                # Somebody's reminder is not for a stranger who happens to be in its room.
                is_private = timer.kind == "reminder" and timer.speaker
                fit = [room for room in occupied if not (is_private and self.ringer.has_only_guests(room))]
                rooms = rules.rooms_to_ring(timer, fit, trusted, self._failed_tries[timer.id], running_s)
                batches[tuple(rooms)].append(timer)
        return batches

    def _awaits_another(self, timers: list[Timer]) -> bool:
        rooms, waited_s = {timer.room for timer in timers}, -self._left_s(timers[0])
        coming = (self._left_s(timer) for timer in self._timers.all() if timer.room in rooms)
        return any(0 < left_s <= rules.TOGETHER_S - waited_s for left_s in coming)

    async def _drop_guests(self, unheard: list[Timer]) -> None:
        for timer in unheard:
            if timer.by_guest and -self._left_s(timer) > rules.GUEST_WAIT_S:
                await self.cancel(timer.id, None)

    async def _send_on(self, unheard: list[Timer]) -> None:
        """To whoever set them. Until one has gone, it still waits for somebody to come."""
        for timer in unheard:
            notice_id = f"{timer.id}-{timer.due.timestamp():.0f}"
            if self._outbox.is_sent(notice_id):
                await self._rang([timer], self.clock.now(), None, None)
            elif not timer.by_guest and self._outbox.can_reach(timer.speaker):
                await self._outbox.add(notice_id, timer.speaker, *rules.notice_of(timer, self.zone))

    async def _drop_abandoned(self) -> None:
        async with self.changing:
            for timer in self._timers.all():
                if rules.is_abandoned(timer, self.clock.now()):
                    await self._remove(TimerChanged(action="cancelled", timer=timer))

    def _left_s(self, timer: Timer) -> float:
        if timer.paused:
            return math.inf
        if timer.id in self._ends_at_steady_s:
            return self._ends_at_steady_s[timer.id] - self.clock.steady_s()
        return (timer.due - self.clock.now()).total_seconds()

    async def _save(self, old: Timer | None, timer: Timer, when: When, author: Author | None) -> Timer:
        timer = rules.rescheduled(timer, when, self.clock.now(), self.zone)
        await self._timers.edit(TimerEdit(before=old, after=timer), author)
        if when != When():
            self._reset(timer.id)  # At its new time, its own room comes first again.
            self._count_down(timer)
        await self._journal.record(timer.room, TimerChanged(action="changed" if old else "set", timer=timer))
        return timer

    def _count_down(self, timer: Timer) -> None:
        if timer.seconds is not None and not timer.paused:
            self._ends_at_steady_s[timer.id] = self._left_s(timer) + self.clock.steady_s()

    def _reset(self, timer_id: str) -> None:
        self._ends_at_steady_s.pop(timer_id, None)
        del self._failed_tries[timer_id]

    async def _remove(
        self, event: TimerChanged, author: Author | None = None, successor: Timer | None = None
    ) -> None:
        await self._timers.edit(TimerEdit(before=event.timer, after=successor), author)
        self._reset(event.timer.id)
        await self._journal.record(event.timer.room, event)

    async def _follow_clock(self) -> None:
        async with self.changing:
            for timer in self._timers.all():
                right = repeats.in_zone(timer, self.zone)
                if timer.id in self._ends_at_steady_s:
                    due = self.clock.now() + timedelta(seconds=self._left_s(timer))
                    right = timer.model_copy(update={"due": due})
                if abs((right.due - timer.due).total_seconds()) > _JUMP_S and timer.id not in self._ringing:
                    await self._save(timer, right, When(), None)

    async def _ring(self, timers: list[Timer], rooms: tuple[str, ...]) -> None:
        turn_id, heard = new_id(), False
        ordered_at = self.clock.now()

        def order() -> Ring | None:
            nonlocal ordered_at
            ordered_at = self.clock.now()
            wanted = [timer for timer in timers if heard or self._is_unchanged(timer)]
            wanted = [repeats.caught_up(timer, ordered_at, self.zone) for timer in wanted]
            due = [Due(timer=timer, late_s=max(0, -self._left_s(timer))) for timer in wanted]
            return Ring(turn_id=turn_id, due=due, bell=rules.bell_for(due)) if due else None

        async def ring_in(room: str) -> None:
            nonlocal heard
            if await self.ringer.ring(room, order) and not heard:
                heard = True
                # On a full disk this goes on trying, and so keeps them from ringing again.
                while any(map(self._is_unchanged, timers)):
                    try:
                        await self._rang(timers, ordered_at, turn_id, room)
                    except StoreError:
                        await asyncio.sleep(RETRY_S)

        try:
            for outcome in await asyncio.gather(*map(ring_in, rooms), return_exceptions=True):
                if outcome:
                    log.error("Ringing failed, and will be tried again.", exc_info=outcome)
            if unheard := [timer.id for timer in timers if self._is_unchanged(timer)]:
                self._failed_tries.update(unheard)
                await asyncio.sleep(RETRY_S)
        finally:
            self._ringing -= {timer.id for timer in timers}

    async def _rang(self, timers: list[Timer], at: datetime, turn_id: str | None, room: str | None) -> None:
        async with self.changing:
            for timer in filter(self._is_unchanged, timers):
                heard_in = [room] if room else []
                event = TimerChanged(action="rang", timer=timer, turn_id=turn_id, heard_in=heard_in)
                # As it is stored, since it may have been renamed while it rang.
                await self._remove(event, successor=repeats.following(self.find(timer.id), at, self.zone))

    def _is_unchanged(self, timer: Timer) -> bool:
        """One that was cancelled, paused or put off while it waited to ring is left alone."""
        stored = self._timers.get(timer.id)
        return stored is not None and stored.due == timer.due and not stored.paused
