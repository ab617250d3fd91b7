"""Gives every microphone in the room a listener of its own."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from livekit import rtc

from agent.audio.echo import OwnSound
from agent.audio.samples import WINDOW_S, WINDOW_SAMPLES, Samples
from agent.runtime import clock
from agent.stt.engines import SttEngines
from agent.transport.intake import follow
from agent.turns.addressing.speech import Person
from agent.turns.floor import Floor
from agent.turns.listener import Listener
from roomtone.rooms import RoomSettings

log = logging.getLogger(__name__)

# A track that stops in mid-sentence sends no silence to end the turn with.
STALLED_S = 0.5
# If the worker falls further behind than this, the oldest sound is dropped.
BACKLOG_S = 10
# For this long after anybody's voice, ours too, nothing is gated. It is as far as a listener looks back.
LIVELY_S = 12.0


def is_person(participant: rtc.Participant) -> bool:
    return participant.kind != rtc.ParticipantKind.PARTICIPANT_KIND_AGENT


def name_of(participant: rtc.Participant) -> str:
    return participant.name or "Someone"


class Microphones:
    def __init__(
        self,
        room: rtc.Room,
        stt_engines: SttEngines,
        own_sounds: tuple[OwnSound, OwnSound],
        floor: Floor,
        settings: Callable[[], RoomSettings],
    ) -> None:
        self._room = room
        self._stt_engines = stt_engines
        self._voice, self._music = own_sounds
        self._floor = floor
        self._settings = settings
        self._listeners: dict[str, Listener] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._holding: set[str] = set()
        room.on("track_published", self._on_published)
        room.on("track_subscribed", self._on_subscribed)
        room.on("track_unsubscribed", self._on_unsubscribed)
        for participant in room.remote_participants.values():
            for publication in participant.track_publications.values():
                self._on_published(publication, participant)
                if publication.track:
                    self._on_subscribed(publication.track, publication, participant)

    def hold(self, identity: str, is_down: bool) -> None:
        # The press may come before the microphone's track does.
        (self._holding.add if is_down else self._holding.discard)(identity)
        for listener in self._listeners.values():
            if listener.person.identity == identity:
                listener.hold(is_down)

    def start_afresh(self) -> None:
        for listener in self._listeners.values():
            listener.start_afresh()

    async def aclose(self) -> None:
        self._room.off("track_subscribed", self._on_subscribed)
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _on_published(
        self, publication: rtc.RemoteTrackPublication, participant: rtc.RemoteParticipant
    ) -> None:
        if publication.kind == rtc.TrackKind.KIND_AUDIO and is_person(participant):
            publication.set_subscribed(True)

    def _on_subscribed(
        self, track: rtc.Track, publication: rtc.RemoteTrackPublication, participant: rtc.RemoteParticipant
    ) -> None:
        if (
            track.kind == rtc.TrackKind.KIND_AUDIO
            and is_person(participant)
            and publication.sid not in self._tasks
        ):
            person = Person(participant.identity, name_of(participant), publication.sid)
            self._tasks[publication.sid] = asyncio.create_task(self._listen(track, person))

    def _on_unsubscribed(
        self, _track: rtc.Track, publication: rtc.RemoteTrackPublication, _participant: rtc.RemoteParticipant
    ) -> None:
        if task := self._tasks.pop(publication.sid, None):
            task.cancel()

    async def _listen(self, track: rtc.Track, person: Person) -> None:
        listener = self._listeners[person.track_sid] = Listener(
            person, self._stt_engines, self._voice, self._floor, self._settings, self._music
        )
        listener.hold(person.identity in self._holding)
        inbox, voice_at = _Inbox(), float("-inf")

        def is_lively() -> bool:
            latest = max(voice_at, self._voice.ends_at, self._music.ends_at)
            return person.identity in self._holding or clock.now() < latest + LIVELY_S

        following = follow(track, is_lively, inbox.put)
        following.add_done_callback(lambda _: inbox.put([None]))
        try:
            while (window := await inbox.get(within_s=STALLED_S if listener.utterance else None)) is not None:
                try:
                    listener.hear(window)
                except Exception:  # One bad moment must not leave this person unheard for good.
                    log.exception("Listening to %s failed", person.name)
                    self._abandon(listener)
                if listener.utterance:
                    voice_at = clock.now()
            if error := following.exception():
                log.error("The sound of %s was lost", person.name, exc_info=error)
        finally:
            following.cancel()
            if self._listeners.get(person.track_sid) is listener:
                del self._listeners[person.track_sid]
            self._abandon(listener)
            await listener.aclose()

    def _abandon(self, listener: Listener) -> None:
        if listener.utterance:
            self._floor.abandon(listener.utterance)
        listener.forget()


class _Inbox:
    """One microphone's windows, on their way from the SDK's thread to the room's. None ends them."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._windows: deque[Samples | None] = deque(maxlen=round(BACKLOG_S / WINDOW_S))
        self._arrived = asyncio.Event()

    def put(self, windows: Sequence[Samples | None]) -> None:
        self._windows.extend(windows)
        with suppress(RuntimeError):  # The room's loop has closed.
            self._loop.call_soon_threadsafe(self._arrived.set)

    async def get(self, within_s: float | None) -> Samples | None:
        try:
            async with asyncio.timeout(within_s):
                while not self._windows:
                    await self._arrived.wait()
                    self._arrived.clear()
        except TimeoutError:
            if not self._windows:
                return np.zeros(WINDOW_SAMPLES, np.float32)
        return self._windows.popleft()
