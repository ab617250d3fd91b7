"""One LiveKit room, as the rest of the agent sees it: who is there, and the ways in and out."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from livekit import rtc

from agent.dialog.conversation import Conversation
from agent.dialog.turn import Line
from agent.stt.engines import SttEngines
from agent.tools.tool import TurnContext
from agent.transport.camera import Camera
from agent.transport.captions import Captions
from agent.transport.controls import Controls
from agent.transport.microphones import Microphones, is_person
from agent.transport.music import Music
from agent.transport.playout import Playout
from agent.transport.signals import Signals
from agent.turns.floor import Floor
from roomtone.identity import caller_behind
from roomtone.link import Progress
from roomtone.rooms import RoomSettings

SUBSCRIBER_WAIT_S = 2.0
# Less than the token server gives an agent to leave by itself.
NEWS_OF_LEAVING_S = 1.5


class Transport:
    def __init__(self, room: rtc.Room) -> None:
        self._room = room
        self.name, self.identity = room.name, room.local_participant.identity

    def has_listener(self) -> bool:
        return any(is_person(participant) for participant in self._room.remote_participants.values())

    def is_here(self, caller_id: str | None) -> bool:
        return caller_id in map(caller_behind, self._room.remote_participants)

    def open_outputs(
        self, settings: Callable[[], RoomSettings], on_played: Callable[[TurnContext, str, bytes], None]
    ) -> tuple[Playout, Captions, Signals]:
        """`on_played` is given a clause's text as it begins, and its sound as somebody hears it."""

        def played(line: Line, pcm: bytes) -> None:
            captions.show_progress(line)
            if context := line.reply.context:
                text = line.clause.written if line.played == len(pcm) else ""
                on_played(context, text, pcm if self.has_listener() else b"")

        captions, playout = Captions(self._room), Playout(played, lambda: settings().volume)
        return playout, captions, Signals(self._room, playout)

    def open_music(self, server_url: str, send: Callable[[Progress], object]) -> Music:
        return Music(self._room, server_url, send)

    def open_camera(self, on_refused: Callable[[str], None]) -> Camera:
        return Camera(self._room, on_refused)

    def open_inputs(
        self,
        stt_engines: SttEngines,
        playout: Playout,
        music: Music,
        floor: Floor,
        conversation: Conversation,
        settings: Callable[[], RoomSettings],
        closing: AsyncExitStack,
    ) -> None:
        microphones = Microphones(
            self._room, stt_engines, (playout.own_sound, music.own_sound), floor, settings
        )
        closing.push_async_callback(microphones.aclose)
        closing.callback(Controls(self._room, conversation, microphones).close)

    async def publish(self, playout: Playout, captions: Captions) -> None:
        publication = await playout.publish(self._room)
        captions.track_sid = publication.sid
        if self.has_listener():
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(publication.wait_for_subscription()), SUBSCRIBER_WAIT_S)

    async def until_tracks_are_gone(self) -> None:
        """The native SDK never frees a room that it leaves while it knows of somebody's track."""
        room = self._room
        gone = list(room.remote_participants.values())
        with suppress(TimeoutError):
            async with asyncio.timeout(NEWS_OF_LEAVING_S):
                while any(who.track_publications for who in gone if who.identity in room.remote_participants):
                    await asyncio.sleep(0.05)
