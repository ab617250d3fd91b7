"""One connection to the room, from joining until it is lost."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from typing import Protocol

from livekit import rtc

from roomtone.client import Unreachable
from roomtone.errors import SetupError
from roomtone.media import MUSIC_TRACK
from roomtone_cli.joining import connect
from roomtone_cli.talk.terminal import show, tell

JOIN_WITHIN_S = 20.0
LEAVE_WITHIN_S = 2.0


class Speaker(Protocol):
    name: str
    rate: int

    def play(self, pcm: bytes) -> None: ...
    def play_music(self, stereo_pcm: bytes) -> None: ...
    async def run(self) -> None: ...


class Call:
    def __init__(self, speaker: Speaker, assistant_name: str) -> None:
        self.words_at = 0.0  # when a transcript last came
        self.replied_at = 0.0
        self.is_heard = False  # whether an agent has taken the microphone
        self._speaker = speaker
        self._assistant_name = assistant_name
        self._tasks: set[asyncio.Task[None]] = set()
        self._playing: dict[bool, asyncio.Task[None]] = {}  # by whether it is the music
        self._ended = asyncio.Event()
        self._was_deleted = False
        self._room = room = rtc.Room()
        room.on("track_published", self._on_published)
        room.on("track_subscribed", self._on_subscribed)
        room.on("local_track_subscribed", self._on_heard)
        room.on("disconnected", self._on_disconnected)
        # A fresh token gets in sooner than the SDK's own attempts would.
        room.on("reconnecting", self._ended.set)
        room.register_text_stream_handler("lk.transcription", self._on_words)

    async def join(self, url: str, token: str, microphone: rtc.AudioSource) -> None:
        try:
            async with asyncio.timeout(JOIN_WITHIN_S):
                await connect(self._room, url, token, rtc.RoomOptions(auto_subscribe=False))
                for participant in self._room.remote_participants.values():
                    for publication in participant.track_publications.values():
                        self._on_published(publication, participant)
                await self._room.local_participant.publish_track(
                    rtc.LocalAudioTrack.create_audio_track("microphone", microphone),
                    rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE),
                )
        except Exception as error:  # The SDK has no one class for what can fail here.
            raise Unreachable(
                f"The box answers, but the room cannot be joined ({str(error) or 'it took too long'}). "
                "Run `roomtone doctor` on the box: a firewall may be blocking its media ports."
            ) from None

    async def until_lost(self) -> None:
        await self._ended.wait()
        if self._was_deleted:  # Joining again would make it anew.
            raise SetupError(f"The room {self._room.name} has been deleted. Start again to join another.")

    async def leave(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait([self._spawn(self._room.disconnect())], timeout=LEAVE_WITHIN_S)

    @property
    def agent_state(self) -> str | None:
        """None until there is an agent that listens."""
        state = self._agent.attributes.get("lk.agent.state") if self._agent else None
        return None if state == "initializing" else state

    async def ask_agent(self, method: str, payload: str = "") -> bool:
        """Whether it was done."""
        if self._agent:
            with suppress(rtc.RpcError):
                await self._room.local_participant.perform_rpc(
                    destination_identity=self._agent.identity, method=method, payload=payload
                )
                return True
        tell("The assistant is not in the room. Try again in a moment.")
        return False

    @property
    def _agent(self) -> rtc.RemoteParticipant | None:
        """The latest, since one that was killed lingers."""
        return next(filter(_is_agent, reversed(list(self._room.remote_participants.values()))), None)

    def _on_published(self, publication: rtc.RemoteTrackPublication, who: rtc.RemoteParticipant) -> None:
        if _is_agent(who) and publication.kind == rtc.TrackKind.KIND_AUDIO:
            publication.set_subscribed(True)

    def _on_subscribed(
        self, track: rtc.Track, publication: rtc.RemoteTrackPublication, who: rtc.RemoteParticipant
    ) -> None:
        is_music = publication.name == MUSIC_TRACK
        if earlier := self._playing.get(is_music):
            if who is not self._agent:
                return
            earlier.cancel()
        self._playing[is_music] = self._spawn(self._play(track, is_music))

    def _on_words(self, reader: rtc.TextStreamReader, identity: str) -> None:
        self._spawn(self._read(reader, identity))

    def _on_heard(self, _track: object) -> None:
        self.is_heard = True

    def _on_disconnected(self, reason: int) -> None:
        self._was_deleted = reason == rtc.DisconnectReason.ROOM_DELETED
        self._ended.set()

    async def _play(self, track: rtc.Track, is_music: bool) -> None:
        play, channels = (self._speaker.play_music, 2) if is_music else (self._speaker.play, 1)
        async with aclosing(
            rtc.AudioStream(track, sample_rate=self._speaker.rate, num_channels=channels)
        ) as stream:
            async for event in stream:
                play(event.frame.data.tobytes())

    async def _read(self, reader: rtc.TextStreamReader, identity: str) -> None:
        self.words_at, text = time.monotonic(), ""
        who = self._room.remote_participants.get(identity)
        with suppress(rtc.StreamError):  # Its sender left in mid-sentence.
            async for chunk in reader:
                text += chunk
        if who and _is_agent(who):
            self.words_at = self.replied_at = time.monotonic()
            show(self._assistant_name, text)
        elif text and (reader.info.attributes or {}).get("lk.transcription_final") == "true":
            show((who or self._room.local_participant).name, text)

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _is_agent(who: rtc.Participant) -> bool:
    return who.kind == rtc.ParticipantKind.PARTICIPANT_KIND_AGENT
