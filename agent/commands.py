"""Carries out what the token server tells a room's agent."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

from agent.dialog.history import History
from agent.dialog.turn import Turn
from agent.lang import readings
from agent.lang.notices import notice
from agent.lang.ringing import ring_announcement
from agent.llm.images import downscaled
from agent.stt.engines import SttEngines
from agent.transport.chimes import BELL_S
from agent.wiring import Parts
from roomtone import link
from roomtone.events import Heard
from roomtone.forgetting import turn_of
from roomtone.household import Setup
from roomtone.media import Playing

# A request that an earlier agent died on is answered if it is no older than this.
UNANSWERED_S = 60.0
# After an outage the agent may be back before the phones are.
RETURN_WITHIN_S = 10.0
SUBSCRIBED_AFTER_S = 0.7


class Commands:
    def __init__(self, parts: Parts, stt_engines: SttEngines, tasks: asyncio.TaskGroup) -> None:
        self._parts = parts
        self._conversation = parts.conversation
        self._stt_engines = stt_engines
        self._tasks = tasks

    def settle_in(self, welcome: link.Welcome) -> None:
        self._parts.transcript.history = History(welcome.history, welcome.forgotten)
        self._parts.kept.take_over(welcome.kept)
        if welcome.forgotten:
            self._parts.answerer.forget()
        self._take_settings(welcome)

    def catch_up(self, welcome: link.Welcome) -> None:
        """Answers what an earlier agent died on, or else owns up to what it may have missed."""
        if welcome.ringing:
            self._parts.ringer.start(welcome.ringing)
        heard = self._parts.transcript.history.unanswered()
        # The token server asks a program's question again by itself.
        if heard and heard.source != "api" and _is_recent(heard):
            self._conversation.take(_recovered(heard, welcome))
        elif welcome.after_outage and not welcome.ringing:
            self._tasks.create_task(self._own_up(welcome))

    async def obey(self, command: link.ToJob) -> None:
        transcript = self._parts.transcript
        match command:
            case link.Welcome():
                # What was hidden may have been erased while this agent could not be told.
                transcript.history.erase(transcript.history.hidden() - set(map(turn_of, command.history)))
                transcript.history.forgotten = command.forgotten
                self._parts.kept.send_again()
                self._take_settings(command)
                # The token server is back. Phones signal through it, so they lost their line too.
                self._tasks.create_task(self._own_up(command))
            case link.SettingsChanged():
                self._take_settings(command)
            case link.SetupChanged():
                self._take_setup(command.setup)
                self._warm()
            case link.Forget():
                self._conversation.cut_off()
                transcript.history = History(forgotten=transcript.history.forgotten)
                self._parts.kept.clear()
                self._forget()
            case link.Hide():
                transcript.history.forgotten = command.forgotten
                transcript.history.erase(command.erased_turns)
                self._forget()
            case link.Silence():
                self._parts.ringer.end()
            case link.Play():
                self._take_playing(command.playing)
            case link.AddContext():
                self._parts.transcript.history.add(command.event)
                self._warm()
            case link.Award():
                self._parts.bids.on_award(command)
            case link.Say():
                self._announce(command.text, command.turn_id)
            case link.Ring():
                self._tasks.create_task(self._ring(command))
            case link.Ask():
                await self._ask(command)

    def _take_settings(self, command: link.Welcome | link.SettingsChanged) -> None:
        if isinstance(command, link.Welcome):
            self._take_setup(command.setup)
            self._take_playing(command.playing)
        if command.settings.attention != self._parts.room.settings().attention:
            self._parts.attention.close(quietly=True)
        self._parts.room.update(command.settings)
        self._stt_engines.prepare(command.settings)
        self._tasks.create_task(asyncio.to_thread(readings.warm, command.settings.language))
        self._warm()

    def _take_setup(self, setup: Setup) -> None:
        if setup.wake_word != self._parts.room.setup.wake_word:
            self._parts.attention.rename(self._parts.answerer.rename(setup.wake_word))
        self._parts.room.setup = setup

    def _take_playing(self, playing: Playing | None) -> None:
        if playing or self._parts.room.playing:
            self._parts.signals.show_playing(playing)
        self._parts.room.playing = playing
        self._parts.music.follow(playing)

    def _warm(self) -> None:
        if not self._conversation.is_replying:
            self._parts.answerer.warm()

    def _forget(self) -> None:
        self._conversation.drop_speculation()
        self._parts.answerer.forget()
        self._warm()

    async def _own_up(self, welcome: link.Welcome) -> None:
        """Not in a room that overhears: nobody need have said a thing there, and it may be night."""
        parts, last_reply = self._parts, self._parts.transcript.history.last_reply()
        with suppress(TimeoutError):
            async with asyncio.timeout(RETURN_WITHIN_S):
                while not parts.transport.has_listener():
                    await asyncio.sleep(0.1)
        await asyncio.sleep(SUBSCRIBED_AFTER_S)
        is_waiting = (
            parts.transport.has_listener()
            and parts.conversation.is_quiet()
            and parts.transcript.history.last_reply() == last_reply
        )
        if not is_waiting or parts.room.settings().overhears:
            return
        # Told only to ask again, they would have the same thing done twice.
        heard, words = parts.transcript.history.last_request, ""
        is_theirs = heard and _is_recent(heard) and parts.transport.is_here(heard.asker)
        if heard and is_theirs and (done := parts.answerer.recovery_of(_recovered(heard, welcome)).report):
            # It quotes them, or they could take this for the answer to a later request that was lost.
            request = heard.text
            if parts.transcript.history.is_hidden(heard):
                request, done = "Forget …", "I've forgotten that."
            words = notice("was_away_after", parts.room.settings().language).format(
                request=request, report=done
            )
        self._conversation.give_notice(
            "was_away",
            "The assistant was away for a moment.",
            "Ask again what it has not answered.",
            words=words,
        )

    async def _ring(self, ring: link.Ring) -> None:
        if self._parts.transport.has_listener():
            self._parts.ringer.start(ring.bell)
            await asyncio.sleep(BELL_S)
        self._announce(ring_announcement(ring.due, self._parts.room.settings().language), ring.turn_id)

    def _announce(self, text: str, turn_id: str) -> None:
        def on_done(reply: str) -> None:
            # A reminder that never began is rung again.
            has_begun = turn.reply.sounding_since is not None
            self._parts.link.done(turn_id, reply, heard=has_begun and self._parts.transport.has_listener())

        turn = Turn(text, kind="announcement", id=turn_id, on_done=on_done)
        if self._parts.transport.has_listener():
            self._conversation.take(turn)
        else:
            on_done("")

    async def _ask(self, ask: link.Ask) -> None:
        turn = Turn(
            ask.text,
            ask.speaker,
            id=ask.turn_id,
            on_done=lambda reply: self._done(turn, reply),
            asker=ask.asker,
            sent_at=ask.sent_at,
            button=ask.answers,
            effects=ask.effects,
        )
        try:
            turn.image = await asyncio.to_thread(downscaled, ask.image) if ask.image else None
        except ValueError as error:
            self._conversation.refuse_picture(str(error), turn)
        else:
            self._conversation.take(turn)

    def _done(self, turn: Turn, reply: str) -> None:
        self._parts.link.done(turn.id, reply, self._parts.transport.has_listener(), turn.reply.skill)


def _is_recent(heard: Heard) -> bool:
    return (datetime.now(UTC) - heard.at).total_seconds() < UNANSWERED_S


def _recovered(heard: Heard, welcome: link.Welcome) -> Turn:
    turn_id = heard.turn_id or heard.id
    return Turn(
        heard.text,
        heard.speaker,
        source=heard.source,
        id=turn_id,
        is_recovered=True,
        asker=heard.asker or "",
        sent_at=heard.at,
        level=0.0 if heard.source == "voice" else None,  # Unknown, so a spoken yes is asked for again.
        effects=welcome.effects.get(turn_id, link.Effects()),
    )
