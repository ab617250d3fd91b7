"""What every speech engine offers: a list of voices, and a LiveKit `tts.TTS` for each."""

from abc import abstractmethod
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, aclosing
from typing import Any

from livekit import rtc
from livekit.agents import APIConnectOptions, APIError, tts, utils

from agent.audio.mono import MonoConverter
from roomtone.link import Voice
from roomtone.rooms import RoomSettings

SAMPLE_RATE = 24000


class VoiceError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


class SpeechEngine:
    """Used from many threads and event loops at once. Voices are named without the engine's prefix."""

    label: str
    # How long it may go without giving sound before it is taken to have hung.
    patience_s: float

    def load(self) -> None:
        """Blocks while it gets its default voice ready. Only called if the settings list the engine.

        Any other is made too, for rooms that choose it, so making one must cost nothing and ask no service.
        """

    @abstractmethod
    def open(
        self, voice: str | None, room: RoomSettings, due_at: float
    ) -> AbstractAsyncContextManager[tts.TTS[Any]]:
        """With no `voice`, one that suits the room's language. The first sound is needed by `due_at`."""

    async def synthesize(
        self, text: str, voice: str | None, room: RoomSettings, *, due_at: float
    ) -> AsyncGenerator[bytes, None]:
        """Mono 16-bit PCM at SAMPLE_RATE."""
        once = APIConnectOptions(max_retry=0, timeout=self.patience_s)
        async with self.open(voice, room, due_at) as speaker:
            stream: tts.SynthesizeStream | tts.ChunkedStream
            if speaker.capabilities.streaming:
                stream = speaker.stream(conn_options=once)
                stream.push_text(text)
                stream.end_input()
            else:
                stream = speaker.synthesize(text, conn_options=once)
            converter = MonoConverter(SAMPLE_RATE)
            try:
                async with stream:
                    async for audio in stream:
                        yield converter.push(audio.frame)
            except APIError as error:
                if not error.message.startswith("no audio frames"):  # That is silence, and quotes the text.
                    raise
            yield converter.flush()

    @abstractmethod
    def knows(self, voice: str) -> bool: ...

    def speaks(self, language: str) -> bool:
        """Whether it has a voice for the language."""
        return True

    @abstractmethod
    async def voices(self) -> list[Voice]: ...

    async def check(self, voice: str) -> None:
        """Raises VoiceError if `synthesize` would have to use another voice in its place."""

    def download(self, voice: str) -> None:
        """Starts to fetch the voice, if it is of a kind that needs fetching."""


class LocalTTS(tts.TTS[Any]):
    """A voice that runs on this box."""

    def __init__(self, render: Callable[[str], AsyncGenerator[bytes, None]]) -> None:
        super().__init__(
            capabilities=tts.TTSCapabilities(streaming=False), sample_rate=SAMPLE_RATE, num_channels=1
        )
        self._render = render

    def synthesize(self, text: str, **_: Any) -> tts.ChunkedStream:
        return PcmStream(self, text, self._render(text))


class PcmStream(tts.ChunkedStream):
    """Mono 16-bit sound at SAMPLE_RATE, as the framework takes it."""

    def __init__(self, source: tts.TTS[Any], text: str, sound: AsyncGenerator[bytes, None]) -> None:
        super().__init__(tts=source, input_text=text, conn_options=APIConnectOptions(max_retry=0))
        self._sound = sound

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        begin_pcm(output_emitter, stream=False)
        async with aclosing(self._sound):
            async for pcm in self._sound:
                push_pcm(output_emitter, pcm)


def begin_pcm(emitter: tts.AudioEmitter, *, stream: bool) -> None:
    id = utils.shortuuid()
    emitter.initialize(
        request_id=id, sample_rate=SAMPLE_RATE, num_channels=1, mime_type="audio/pcm", stream=stream
    )
    if stream:
        emitter.start_segment(segment_id=id)


def push_pcm(emitter: tts.AudioEmitter, pcm: bytes) -> None:
    """Whole and at once. Plain bytes would be cut into small frames, and the last one held back."""
    if pcm:
        emitter.push_frame(rtc.AudioFrame(pcm, SAMPLE_RATE, 1, len(pcm) // 2))
        emitter.flush()
