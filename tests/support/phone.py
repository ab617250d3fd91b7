"""A device in a room. It joins through the public routes with LiveKit's Python SDK, speaks and listens."""

import asyncio
import contextlib
import os
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass

from livekit import rtc

from roomtone.media import MUSIC_TRACK
from roomtone_cli.joining import connect
from tests.support.recordings import Clip, recording_or_voice, synthesise
from tests.support.sound import Ear, Microphone, Sound, Speech
from tests.support.waiting import until

# The SDK would send even ws://127.0.0.1 through a proxy, whatever NO_PROXY says.
for _name in ("HTTP_PROXY", "http_proxy"):
    os.environ.pop(_name, None)

AGENT = rtc.ParticipantKind.PARTICIPANT_KIND_AGENT
# Gives {server_url, participant_token}, as `POST /api/token` does.
TokenSource = Callable[[], Awaitable[dict]]


@dataclass
class Transcript:
    """One `lk.transcription` stream: an update of a person's words, or a whole reply of the agent."""

    at: float
    identity: str
    from_agent: bool
    segment_id: str | None
    text: str = ""
    final: bool = False


class Phone:
    def __init__(self, token_source: TokenSource, *, microphone: bool = True) -> None:
        self._token_source = token_source
        self._publishes = microphone
        self._tasks: set[asyncio.Task] = set()
        self._listened_until = time.time()
        self.room = rtc.Room()
        self.microphone = Microphone()
        self.ear, self.music = Ear(), Ear(frame_ms=50)
        self.transcripts: list[Transcript] = []
        self.states: list[tuple[float, str]] = []  # each `lk.agent.state`, with its wall time

    async def join(self, *, wait_for_agent: bool = True, within_s: float = 30) -> None:
        """Joins with a fresh token. Called again, it leaves first, like a page that is reloaded."""
        await self.leave()
        grant = await self._token_source()
        self.room = room = rtc.Room()
        room.on("track_subscribed", self._on_track)
        room.on("track_unsubscribed", self._on_track_gone)
        room.on("participant_attributes_changed", self._on_attributes)
        room.register_text_stream_handler("lk.transcription", lambda *args: self._spawn(self._read(*args)))
        await connect(room, grant["server_url"], grant["participant_token"])
        if self._publishes:
            self.track = rtc.LocalAudioTrack.create_audio_track("microphone", self.microphone.source)
            publish = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
            publication = await room.local_participant.publish_track(self.track, publish)
        if wait_for_agent:
            await until(lambda: self.agent_state and self.ear.attached, "an agent to join", within_s)
            await until(lambda: self.agent_state != "initializing", "the agent to start", within_s)
            if self._publishes:
                await asyncio.wait_for(publication.wait_for_subscription(), within_s)
                await asyncio.sleep(0.3)  # Media flows a moment after the subscription is signalled.

    async def leave(self) -> None:
        await self.ear.aclose()
        await self.music.aclose()
        if self.room.isconnected():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.room.disconnect(), 5)

    async def aclose(self) -> None:
        await self.leave()
        await self.microphone.aclose()
        for task in self._tasks:
            task.cancel()

    @property
    def identity(self) -> str:
        return self.room.local_participant.identity

    @property
    def agents(self) -> list[rtc.RemoteParticipant]:
        return [who for who in self.room.remote_participants.values() if who.kind == AGENT]

    @property
    def agent_state(self) -> str | None:
        return self.agents[-1].attributes.get("lk.agent.state") if self.agents else None

    async def wait_for_state(self, state: str, within_s: float = 20) -> None:
        await until(lambda: self.agent_state == state, f"the agent to be {state}", within_s)

    def start_speaking(self, what: Clip | str) -> Speech:
        """Plays a clip, a recording named with its .flac, or any other text in a Piper voice."""
        if isinstance(what, str):
            what = recording_or_voice(what) if what.endswith(".flac") else synthesise(what)
        self._listened_until = time.time()
        return self.microphone.play(what)

    async def speak(self, what: Clip | str) -> Speech:
        """Like `start_speaking`, but returns when the last word has been sent."""
        speech = self.start_speaking(what)
        await until(lambda: speech.finished, "the clip to be sent", speech.clip.seconds + 20)
        return speech

    async def type(self, text: str) -> None:
        self._listened_until = time.time()
        await self.room.local_participant.send_text(text, topic="lk.chat")

    async def send_photo(self, data: bytes, mime_type: str = "image/jpeg") -> None:
        writer = await self.room.local_participant.stream_bytes(
            "photo", total_size=len(data), mime_type=mime_type, topic="roomtone.photo"
        )
        await writer.write(data)
        await writer.aclose()

    async def rpc(self, method: str, payload: str = "") -> str:
        return await self.room.local_participant.perform_rpc(
            destination_identity=self.agents[-1].identity, method=method, payload=payload
        )

    async def wait_for_sound(self, within_s: float = 20) -> float:
        """The wall time of the agent's first sound since this phone last spoke, typed or listened."""
        heard = await until(lambda: self.ear.audible_after(self._listened_until), "a sound", within_s)
        return heard[0]

    async def listen(self, within_s: float = 30, *, quiet_s: float = 0.4) -> Sound:
        """The agent's next speech, to its end, counted from when this phone last spoke, typed or listened."""
        await self.wait_for_sound(within_s)
        await until(
            lambda: self.ear.quiet_s >= quiet_s and self.agent_state not in ("speaking", "thinking"),
            "the agent to finish speaking",
            within_s,
        )
        return self._take_sound()

    async def listen_for(self, seconds: float) -> Sound:
        """Whatever comes in that time, and came since this phone last spoke, typed or listened."""
        await asyncio.sleep(seconds)
        return self._take_sound()

    def _take_sound(self) -> Sound:
        since, self._listened_until = self._listened_until, time.time()
        return self.ear.sound(since)

    def shown(self, *, from_agent: bool) -> list[str]:
        """One side's lines as a page would show them: the latest text of each segment."""
        latest = {t.segment_id: t.text for t in self.transcripts if t.from_agent == from_agent}
        return [text for text in latest.values() if text]

    def _on_track(
        self, track: rtc.Track, publication: rtc.RemoteTrackPublication, who: rtc.RemoteParticipant
    ) -> None:
        if who.kind == AGENT and track.kind == rtc.TrackKind.KIND_AUDIO:
            (self.music if publication.name == MUSIC_TRACK else self.ear).attach(track)

    def _on_track_gone(self, _track: object, publication: rtc.RemoteTrackPublication, _who: object) -> None:
        self.ear.detach(publication.sid)
        self.music.detach(publication.sid)

    def _on_attributes(self, changed: dict[str, str], _who: rtc.Participant) -> None:
        if state := changed.get("lk.agent.state"):
            self.states.append((time.time(), state))

    async def _read(self, reader: rtc.TextStreamReader, identity: str) -> None:
        from_agent = any(agent.identity == identity for agent in self.agents)
        segment_id = (reader.info.attributes or {}).get("lk.segment_id")
        transcript = Transcript(time.time(), identity, from_agent, segment_id)
        self.transcripts.append(transcript)
        with contextlib.suppress(rtc.StreamError):  # Its sender left in mid-sentence.
            async for chunk in reader:
                transcript.text += chunk
        transcript.final = (reader.info.attributes or {}).get("lk.transcription_final") == "true"

    def _spawn(self, work: Coroutine) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
