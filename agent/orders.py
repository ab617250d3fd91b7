"""Carries out what the token server tells a room's agent."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from agent.chimes import BELL_S
from agent.hearing.ears import Ears
from agent.history import History
from agent.seeing import downscaled
from agent.tools.everyday import ring_announcement
from agent.turn import Turn
from agent.wiring import Parts
from roomtone import link

# A request that an earlier agent died on is answered if it is no older than this.
UNANSWERED_S = 60.0
# After an outage the agent may be back before the phones are.
RETURN_WITHIN_S = 10.0
SUBSCRIBED_AFTER_S = 0.7


class Orders:
    def __init__(self, parts: Parts, ears: Ears, tasks: asyncio.TaskGroup) -> None:
        self._parts = parts
        self._conversation = parts.conversation
        self._ears = ears
        self._tasks = tasks

    def settle_in(self, welcome: link.Welcome) -> None:
        self._parts.minutes.history = History(welcome.history)
        self._take_settings(welcome)

    def catch_up(self, welcome: link.Welcome) -> None:
        """Answers what an earlier agent died on, or else owns up to what it may have missed."""
        heard = self._parts.minutes.history.unanswered()
        # The token server asks a program's question again by itself.
        if heard and heard.source != "api" and (datetime.now(UTC) - heard.at).total_seconds() < UNANSWERED_S:
            turn_id = heard.turn_id or heard.id
            self._conversation.take(
                Turn(heard.text, heard.speaker, source=heard.source, id=turn_id, is_journaled=True)
            )
        elif welcome.after_outage:
            self._tasks.create_task(self._own_up())

    async def obey(self, order: link.ToJob) -> None:
        match order:
            case link.Welcome():
                self._take_settings(order)
                # The token server is back. Phones signal through it, so they lost their line too.
                self._tasks.create_task(self._own_up())
            case link.SettingsChanged():
                self._take_settings(order)
            case link.Forget():
                self._parts.minutes.history = History()
                self._warm()
            case link.AddContext():
                self._parts.minutes.history.add(order.event)
                self._warm()
            case link.Award():
                self._parts.bids.on_award(order)
            case link.Say():
                self._announce(order.text, order.turn_id)
            case link.Ring():
                self._tasks.create_task(self._ring(order))
            case link.Ask():
                await self._ask(order)

    def _take_settings(self, order: link.Welcome | link.SettingsChanged) -> None:
        answerer = self._parts.answerer
        if order.settings.attention != answerer.settings.attention:
            self._parts.attention.close(quietly=True)
        answerer.settings, answerer.time_zone = order.settings, order.time_zone
        self._ears.prepare(order.settings)
        self._warm()

    def _warm(self) -> None:
        if not self._conversation.is_replying:
            self._parts.answerer.warm()

    async def _own_up(self) -> None:
        """Not in a room that overhears: nobody need have said a thing there, and it may be night."""
        parts, last_reply = self._parts, self._parts.last_reply
        with suppress(TimeoutError):
            async with asyncio.timeout(RETURN_WITHIN_S):
                while not parts.has_listener():
                    await asyncio.sleep(0.1)
        await asyncio.sleep(SUBSCRIBED_AFTER_S)
        is_waiting = parts.has_listener() and parts.is_quiet() and parts.last_reply == last_reply
        if is_waiting and not parts.room_settings().overhears:
            self._conversation.give_notice(
                "was_away", "The assistant was away for a moment.", "Ask again what you asked meanwhile."
            )

    async def _ring(self, ring: link.Ring) -> None:
        if self._parts.has_listener():
            self._parts.ringer.start(ring.timer, ring.late_s)
            await asyncio.sleep(BELL_S)
        language = self._parts.room_settings().language
        self._announce(ring_announcement(ring.timer, ring.late_s, language), ring.turn_id)

    def _announce(self, text: str, turn_id: str) -> None:
        def on_done(reply: str) -> None:
            # A reminder that never began is rung again.
            has_begun = turn.reply.sounding_since is not None
            self._parts.link.done(turn_id, reply, heard=has_begun and self._parts.has_listener())

        turn = Turn(text, kind="announcement", id=turn_id, on_done=on_done)
        if self._parts.has_listener():
            self._conversation.take(turn)
        else:
            on_done("")

    async def _ask(self, ask: link.Ask) -> None:
        turn = Turn(ask.text, ask.speaker, id=ask.turn_id, on_done=partial(self._done, ask.turn_id))
        try:
            turn.image = await asyncio.to_thread(downscaled, ask.image) if ask.image else None
        except ValueError as error:
            self._parts.refuse_picture(str(error), turn)
        else:
            self._conversation.take(turn)

    def _done(self, turn_id: str, reply: str) -> None:
        self._parts.link.done(turn_id, reply, heard=self._parts.has_listener())
