"""Any LiveKit `stt.STT` as a recogniser. It gets sound only while somebody speaks.

One that streams gets each stretch between two pauses as it is spoken. Any other gets it all at each pause.
"""

import asyncio
from abc import abstractmethod
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

import numpy as np
from livekit import rtc
from livekit.agents import APIConnectOptions, stt
from livekit.agents.utils import aio

from agent.audio.samples import SAMPLE_RATE, Samples, as_pcm
from agent.runtime.clock import now
from agent.services.speech import SpeechService
from agent.stt.stream import HearingError, Transcription

# A request cannot be taken back, nor a stream opened again, so a breath between words must not count.
REAL_PAUSE_S = 0.12
# For a whole utterance, on top of its length. A server on the LAN may run on a CPU, and load its model first.
PATIENCE_S = 5.0
PATIENCE_ON_THE_LAN_S = 15.0
# Some plug-ins settle their words only on hearing silence, and keep the stream open after its end.
CLOSING_SILENCE_S = 0.5
SETTLED_S = 0.7
_WORDS = (
    stt.SpeechEventType.INTERIM_TRANSCRIPT,
    stt.SpeechEventType.PREFLIGHT_TRANSCRIPT,
    stt.SpeechEventType.FINAL_TRANSCRIPT,
)


class STTEngine:
    label: str
    is_local = False
    ends_its_streams = False

    @abstractmethod
    def open(self, language: str) -> AbstractAsyncContextManager[stt.STT[Any]]: ...

    @abstractmethod
    def explain(self, error: Exception, stream: stt.RecognizeStream | None) -> HearingError:
        """A TimeoutError says how long was waited."""

    def stt_stream(self, language: str) -> "PluginStream":
        return PluginStream(self, language)


class PluginEngine(STTEngine):
    def __init__(self, service: SpeechService) -> None:
        self._service = service
        self.label, self.is_local = service.label, service.local

    def open(self, language: str) -> AbstractAsyncContextManager[stt.STT[Any]]:
        return self._service.plugin(language=language)

    def explain(self, error: Exception, stream: stt.RecognizeStream | None) -> HearingError:
        if isinstance(error, TimeoutError):
            return HearingError(
                f"{self._service.label} gave {error}.",
                "Name a smaller model in ROOMTONE_STT, or try again later.",
            )
        return HearingError(*self._service.explain(error))


class PluginStream:
    def __init__(self, engine: STTEngine, language: str) -> None:
        self._engine = engine
        self._language = language
        self._stretches: list[_Stretch] = []
        self._after_pause: list[Samples] = []
        self._speaking = True

    def add(self, samples: Samples) -> None:
        self._after_pause.append(samples)
        if self._speaking:
            self._send()

    async def interim(self) -> Transcription | None:
        self._speaking = True
        return (
            Transcription(self._stretches[-1].text) if self._stretches and self._stretches[0].stream else None
        )

    async def read(self, *, background: bool = False) -> Transcription:
        self._send()
        await asyncio.sleep(REAL_PAUSE_S)
        last, self._speaking = self._stretches[-1], False
        last.sound.close()
        patience_s = PATIENCE_ON_THE_LAN_S if self._engine.is_local else PATIENCE_S
        if not self._stretches[0].stream:
            patience_s += sum(map(len, last.so_far)) / SAMPLE_RATE
        await asyncio.wait([last.task], timeout=patience_s)
        if not last.task.done():
            stream = next((each.stream for each in reversed(self._stretches) if each.stream), None)
            raise self._engine.explain(TimeoutError(f"no words within {patience_s:.0f} s"), stream)
        if not last.task.cancelled() and (error := last.task.result()):
            raise error if isinstance(error, HearingError) else self._engine.explain(error, None)
        return Transcription(last.text)

    def close(self) -> None:
        for stretch in self._stretches:
            stretch.task.cancel()

    def _send(self) -> None:
        last = self._stretches[-1] if self._stretches else None
        if not last or (last.sound.closed and self._after_pause):
            self._stretches.append(last := _Stretch(self._engine, self._language, last))
        for samples in self._after_pause:
            last.so_far.append(samples)
            last.sound.send_nowait(samples)
        self._after_pause.clear()


class _Stretch:
    """The speech between two pauses. Its task gives what went wrong, with it or with an earlier one."""

    def __init__(self, engine: STTEngine, language: str, earlier: "_Stretch | None") -> None:
        self.sound = aio.Chan[Samples]()
        self.so_far: list[Samples] = list(earlier.so_far) if earlier else []
        self.stream: stt.RecognizeStream | None = None
        self._engine = engine
        self._earlier = earlier
        self._phrases = [""]  # the final ones, then the unsettled one
        self.task = asyncio.create_task(self._run(language))

    @property
    def text(self) -> str:
        """Of the whole utterance."""
        return " ".join(" ".join([self._earlier.text if self._earlier else "", *self._phrases]).split())

    async def _run(self, language: str) -> Exception | None:
        once = APIConnectOptions(max_retry=0)
        try:
            async with self._engine.open(language) as recogniser:
                if recogniser.capabilities.streaming:
                    # A service may allow only one stream at a time.
                    if self._earlier and (error := await self._earlier.task):
                        return error
                    if (first := await anext(self.sound, None)) is not None:
                        async with recogniser.stream(conn_options=once) as self.stream:
                            self.stream.push_frame(_frame(first))
                            await self._follow(self.stream)
                    return None
                if self._earlier:
                    self._earlier.task.cancel()
                    self._earlier = None
                if [samples async for samples in self.sound]:
                    event = await recogniser.recognize(_frame(np.concatenate(self.so_far)), conn_options=once)
                    self._phrases = [each.text for each in event.alternatives[:1]]
        except Exception as error:  # No fault in one engine may keep the next from hearing.
            return error
        return None

    async def _follow(self, stream: stt.RecognizeStream) -> None:
        def end_if_settled() -> None:
            is_settled = self.sound.closed and any(self._phrases) and not self._phrases[-1]
            deadline.reschedule(
                now() + SETTLED_S if is_settled and not self._engine.ends_its_streams else None
            )

        async def feed() -> None:
            with suppress(RuntimeError):  # The stream has ended, and says why to its reader.
                async for samples in self.sound:
                    stream.push_frame(_frame(samples))
                if not self._engine.ends_its_streams:
                    stream.push_frame(_frame(np.zeros(round(CLOSING_SILENCE_S * SAMPLE_RATE), np.float32)))
                stream.end_input()
                end_if_settled()

        feeding, deadline = asyncio.create_task(feed()), asyncio.timeout(None)
        try:
            async with deadline:
                async for event in stream:
                    if event.type in _WORDS and event.alternatives:
                        self._phrases[-1] = event.alternatives[0].text.strip() or self._phrases[-1]
                        if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
                            self._phrases.append("")
                        end_if_settled()
        except TimeoutError:
            if not deadline.expired():
                raise
        finally:
            feeding.cancel()


def _frame(samples: Samples) -> rtc.AudioFrame:
    return rtc.AudioFrame(as_pcm(samples), SAMPLE_RATE, 1, len(samples))
