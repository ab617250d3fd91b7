"""One agent's stay in one room, from taking the lease to leaving."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from livekit import rtc
from livekit.agents import AutoSubscribe, JobContext

from agent.answerer import Answerer
from agent.captions import Captions
from agent.controls import Controls
from agent.conversation import Conversation
from agent.hearing.ears import Ears
from agent.hearing.floor import Floor
from agent.hearing.microphones import Microphones, is_person
from agent.history import History
from agent.links import RoomLink
from agent.narration import Narration
from agent.playout import Playout
from agent.seeing import Eyes, downscaled
from agent.session import new_session, start_session
from agent.speaking import Voices
from agent.thinking import Thinker
from agent.turn import Turn
from roomtone import link
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings

log = logging.getLogger(__name__)

# A request that an earlier agent died on is answered if it is no older than this.
UNANSWERED_S = 60.0
SUBSCRIBER_WAIT_S = 2.0


@dataclass(frozen=True)
class Shared:
    """What all of a worker's jobs have in common."""

    settings: Settings
    livekit_secret: str
    model: ModelChoice
    ears: Ears
    voices: Voices


class _Over(Exception):
    pass


async def attend(shared: Shared, ctx: JobContext) -> None:
    connecting = asyncio.create_task(ctx.connect(auto_subscribe=AutoSubscribe.SUBSCRIBE_NONE))
    stay = asyncio.create_task(_stay(shared, ctx, connecting))

    async def leave() -> None:
        stay.cancel()
        # A connection that is abandoned half-way makes the native SDK end the whole process.
        await asyncio.wait([stay, connecting])

    ctx.add_shutdown_callback(leave)
    # A fresh agent is in the room sooner than this one would have found its way back.
    ctx.room.on("reconnecting", lambda: stay.cancel())
    ctx.room.on("disconnected", lambda _reason: stay.cancel())
    stay.add_done_callback(lambda _: ctx.shutdown())
    # The job goes on after this returns. The framework would wait for it when told to stop.
    await asyncio.wait([connecting])


async def _stay(shared: Shared, ctx: JobContext, connecting: asyncio.Task[None]) -> None:
    name = ctx.job.room.name
    try:
        await asyncio.shield(connecting)
        async with asyncio.TaskGroup() as tasks, AsyncExitStack() as closing:
            await _Job(shared, ctx.room).run(tasks, closing)
    except* _Over as over:
        log.info("Left %s: %s", name, over.exceptions[0])
    except* Exception:
        log.exception("The agent in %s failed, and another will take its place", name)


class _Job:
    def __init__(self, shared: Shared, room: rtc.Room) -> None:
        self._shared = shared
        self._room = room
        identity = room.local_participant.identity
        self._link = RoomLink(shared.settings.server_url, shared.livekit_secret, room.name, identity)
        self._thinker = Thinker(shared.model)
        self._eyes = Eyes(room, self._refuse_picture)
        self._captions = Captions(room)
        self._playout = Playout(self._captions.show_progress)
        self._answerer = answerer = Answerer(shared.settings.assistant_name, self._thinker, self._eyes)
        self._session = new_session(self._thinker.llm, self._playout)
        narration = Narration(shared.voices, lambda: answerer.settings, self._has_listener)
        self._conversation = Conversation(
            self._session, answerer, narration, self._playout, self._captions, self._eyes, self._link.record
        )

    async def run(self, tasks: asyncio.TaskGroup, closing: AsyncExitStack) -> None:
        for part in (self._thinker, self._eyes, self._playout.source):
            closing.push_async_callback(part.aclose)
        closing.callback(self._answerer.rest)
        tasks.create_task(self._link.run())
        welcome = await self._link.orders.get()
        if not isinstance(welcome, link.Welcome):
            raise _Over("another agent is there")
        self._answerer.history = History(welcome.history)
        await self._obey(welcome)

        floor = Floor(self._conversation)
        self._conversation.is_floor_free = lambda: floor.is_free
        publishing = tasks.create_task(self._publish())
        microphones = Microphones(
            self._room, self._shared.ears, self._playout.own_sound, floor, lambda: self._answerer.settings
        )
        closing.push_async_callback(microphones.aclose)
        Controls(self._room, self._conversation, microphones)
        closing.push_async_callback(self._session.aclose)
        await publishing
        await start_session(self._session, self._conversation.pipeline, self._room)
        for loop in (self._playout.run, self._captions.run, self._conversation.run):
            tasks.create_task(loop())
        log.info("Listening in %s", self._room.name)
        self._answer_what_was_left()
        while True:
            await self._obey(await self._link.orders.get())

    def _has_listener(self) -> bool:
        return any(is_person(participant) for participant in self._room.remote_participants.values())

    async def _publish(self) -> None:
        track = rtc.LocalAudioTrack.create_audio_track("voice", self._playout.source)
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
        publication = await self._room.local_participant.publish_track(track, options)
        self._captions.track_sid = publication.sid
        if self._has_listener():
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(publication.wait_for_subscription()), SUBSCRIBER_WAIT_S)

    def _answer_what_was_left(self) -> None:
        heard = self._answerer.history.unanswered()
        # The token server asks a program's question again by itself.
        if heard and heard.source != "api" and (datetime.now(UTC) - heard.at).total_seconds() < UNANSWERED_S:
            self._conversation.take(
                Turn(
                    heard.text,
                    heard.speaker,
                    source=heard.source,
                    id=heard.turn_id or heard.id,
                    is_journaled=True,
                )
            )

    async def _obey(self, order: link.ToJob) -> None:
        match order:
            case link.Welcome() | link.SettingsChanged():
                self._answerer.settings, self._answerer.time_zone = order.settings, order.time_zone
                if not self._conversation.is_replying:
                    self._answerer.warm()
            case link.Forget():
                self._answerer.history = History()
            case link.Say():
                on_done = partial(self._done, order.turn_id)
                if self._has_listener():
                    self._conversation.take(
                        Turn(order.text, kind="announcement", id=order.turn_id, on_done=on_done)
                    )
                else:
                    on_done("")
            case link.Ask():
                await self._ask(order)
            case link.Leave():
                self._conversation.interrupt()
                await self._link.drain(within_s=1)
                raise _Over(order.reason)

    async def _ask(self, ask: link.Ask) -> None:
        turn = Turn(ask.text, ask.speaker, id=ask.turn_id, on_done=partial(self._done, ask.turn_id))
        try:
            turn.image = await asyncio.to_thread(downscaled, ask.image) if ask.image else None
        except ValueError as error:
            self._refuse_picture(str(error), turn)
        else:
            self._conversation.take(turn)

    def _refuse_picture(self, cause: str, turn: Turn | None = None) -> None:
        self._conversation.give_notice("bad_image", cause, "Send a smaller JPEG, PNG or WebP picture.", turn)

    def _done(self, turn_id: str, reply: str) -> None:
        self._link.done(turn_id, reply, heard=self._has_listener())
