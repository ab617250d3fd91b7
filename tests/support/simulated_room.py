"""What the agent uses of LiveKit's SDK, with no network: sound goes straight between it and phones."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
from livekit import rtc

from agent.audio.noise_gate import Gate
from agent.audio.samples import WINDOW_S, WINDOW_SAMPLES
from agent.runtime.clock import now
from agent.transport.playout import TRACK_RATE
from roomtone.sound_source import SoundSource
from tests.support.phone import Transcript
from tests.support.recordings import AUDIBLE, RATE, Clip, from_pcm, recording_or_voice, synthesise, to_pcm
from tests.support.sound import Sound
from tests.support.waiting import until

# From the agent to a phone's loudspeaker, and so back into its microphone.
ROUND_TRIP_WINDOWS = 7


class Loudspeaker(SoundSource):
    """In place of the agent's audio source. It keeps the sound until the room plays it."""

    queued = b""

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        self.queued += frame.data.tobytes()

    def clear_queue(self) -> None:
        self.queued = b""

    def next_window(self) -> np.ndarray:
        size = 2 * WINDOW_SAMPLES * TRACK_RATE // RATE
        pcm, self.queued = self.queued[:size], self.queued[size:]
        return from_pcm(pcm.ljust(size, b"\0")).reshape(WINDOW_SAMPLES, -1).mean(axis=1)


def follow(track: SimpleNamespace, is_lively: Callable[[], bool], deliver: Callable) -> Future:
    """In place of the worker's, whose thread and streams are the SDK's. The noise gate is the real one."""
    gate = Gate()
    track.send = lambda pcm: deliver(gate.passed(pcm, held_open=is_lively()))
    return Future()


class _Agent:
    """The local participant."""

    identity = sid = "agent"
    kind = rtc.ParticipantKind.PARTICIPANT_KIND_AGENT

    def __init__(self) -> None:
        self.attributes: dict[str, str] = {}
        self.transcripts: list[Transcript] = []
        self.methods: dict[str, Callable] = {}
        self.register_rpc_method, self.unregister_rpc_method = self.methods.__setitem__, self.methods.pop

    async def set_attributes(self, attributes: dict[str, str]) -> None:
        self.attributes |= attributes

    async def publish_track(self, *_: object) -> SimpleNamespace:
        return SimpleNamespace(sid="voice", wait_for_subscription=lambda: asyncio.sleep(0))

    async def stream_text(
        self, *, topic: str, attributes: dict, sender_identity: str | None
    ) -> SimpleNamespace:
        identity = sender_identity or self.identity
        shown = Transcript(now(), identity, identity == self.identity, attributes["lk.segment_id"])
        self.transcripts.append(shown)

        async def write(text: str) -> None:
            shown.text += text

        async def aclose(attributes: dict = attributes) -> None:
            shown.final = attributes["lk.transcription_final"] == "true"

        return SimpleNamespace(write=write, aclose=aclose)


class SimulatedRoom(rtc.EventEmitter):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.local_participant = _Agent()
        self.remote_participants: dict[str, SimulatedPhone] = {}
        self.loudspeaker: Loudspeaker | None = None
        self.played: list[tuple[float, np.ndarray]] = []  # each window, with the time of its end
        self.audible_at: list[float] = []
        self.handlers: dict[str, Callable] = {}
        self.register_text_stream_handler = self.register_byte_stream_handler = self.handlers.__setitem__
        self.unregister_text_stream_handler = self.unregister_byte_stream_handler = self.handlers.pop

    def isconnected(self) -> bool:
        return True

    async def carry_sound(self) -> None:
        silence = np.zeros(WINDOW_SAMPLES, np.float32)
        on_its_way = deque([silence] * ROUND_TRIP_WINDOWS, ROUND_TRIP_WINDOWS)
        while True:
            await asyncio.sleep(WINDOW_S)
            window = self.loudspeaker.next_window() if self.loudspeaker else silence
            self.played.append((now(), window))
            if np.square(window).mean() > AUDIBLE**2 / 2:
                self.audible_at.append(now())
            for phone in self.remote_participants.values():
                phone.send_window(on_its_way[0])
            on_its_way.append(window)


@dataclass(eq=False)
class Speech:
    clip: Clip
    began_at: float = field(default_factory=now)
    sent: int = 0

    @property
    def ended_at(self) -> float:
        return self.began_at + min(self.clip.speech_end_s, self.clip.seconds)

    @property
    def finished(self) -> bool:
        return now() >= self.ended_at


class TypedText:
    """A text stream, as its reader."""

    def __init__(self, text: str, attributes: dict[str, str] | None = None) -> None:
        self._text, self.info = text, SimpleNamespace(attributes=attributes)

    async def __aiter__(self) -> AsyncIterator[str]:
        yield self._text


class SimulatedPhone:
    """A remote participant to the agent, and to a test what `Phone` is."""

    kind = rtc.ParticipantKind.PARTICIPANT_KIND_STANDARD

    def __init__(
        self, room: SimulatedRoom, identity: str, name: str, *, microphone: bool, echo: float
    ) -> None:
        self.identity, self.sid, self.name = identity, identity, name
        self.attributes: dict[str, str] = {}
        self.track_publications: dict[str, SimpleNamespace] = {}
        self.agents = [room.local_participant]
        self.transcripts = room.local_participant.transcripts
        self._room = room
        self._echo = echo
        self._speech: Speech | None = None
        self._listened_until = now()
        self._track = SimpleNamespace(kind=rtc.TrackKind.KIND_AUDIO, send=lambda _pcm: None)
        room.remote_participants[identity] = self
        if microphone:
            publication = self.track_publications[identity] = SimpleNamespace(
                sid=identity, kind=self._track.kind, track=self._track, set_subscribed=lambda _: None
            )
            room.emit("track_subscribed", self._track, publication, self)

    def send_window(self, from_loudspeaker: np.ndarray) -> None:
        window = from_loudspeaker * self._echo
        if speech := self._speech:
            part = speech.clip.samples[speech.sent : speech.sent + WINDOW_SAMPLES]
            window[: len(part)] += part
            speech.sent += WINDOW_SAMPLES
        self._track.send(to_pcm(window).tobytes())

    def start_speaking(self, what: Clip | str) -> Speech:
        """Plays a clip, a recording named with its .flac, or any other text in a Piper voice."""
        if isinstance(what, str):
            what = recording_or_voice(what) if what.endswith(".flac") else synthesise(what)
        self._listened_until, self._speech = now(), Speech(what)
        return self._speech

    async def speak(self, what: Clip | str) -> Speech:
        speech = self.start_speaking(what)
        await asyncio.sleep(speech.ended_at - now())
        return speech

    async def type(self, text: str) -> None:
        self._listened_until = now()
        self._room.handlers["lk.chat"](TypedText(text), self.identity)
        await asyncio.sleep(WINDOW_S)

    async def rpc(self, method: str, payload: str = "") -> None:
        self.agents[0].methods[method](SimpleNamespace(caller_identity=self.identity, payload=payload))
        await asyncio.sleep(WINDOW_S)

    @property
    def agent_state(self) -> str | None:
        return self.agents[0].attributes.get("lk.agent.state")

    async def wait_for_sound(self, within_s: float = 20) -> float:
        """The time of the agent's first sound since this phone last spoke, typed or listened."""
        return (await until(self._audible_at, "a sound", within_s))[0]

    async def listen(self, within_s: float = 30, *, quiet_s: float = 0.4) -> Sound:
        """The agent's next speech, to its end."""
        await self.wait_for_sound(within_s)
        await until(
            lambda: now() - self._room.audible_at[-1] >= quiet_s and self.agent_state == "listening",
            "the agent to finish speaking",
            within_s,
        )
        return await self.listen_for(0)

    async def listen_for(self, seconds: float) -> Sound:
        """Whatever comes in that time, and came since this phone last spoke, typed or listened."""
        await asyncio.sleep(seconds)
        samples = np.concatenate([window for at, window in self._room.played if at >= self._listened_until])
        audible_at, self._listened_until = self._audible_at(), now()
        gaps_s = [float(gap) - WINDOW_S for gap in np.diff(audible_at) if gap > 2 * WINDOW_S]
        return Sound(samples, audible_at, gaps_s)

    def shown(self, *, from_agent: bool) -> list[str]:
        """One side's lines as a page would show them: the latest text of each segment."""
        latest = {t.segment_id: t.text for t in self.transcripts if t.from_agent == from_agent}
        return [text for text in latest.values() if text]

    def _audible_at(self) -> list[float]:
        return [at for at in self._room.audible_at if at > self._listened_until]
