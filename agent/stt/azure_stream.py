"""Microsoft's SDK as a streaming LiveKit STT.

LiveKit's plug-in is not used for this: once the sound has ended, it tells of a failure only in its log,
and not whose stream that was.
"""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import azure.cognitiveservices.speech as sdk
from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, APIConnectOptions, APIError, stt, utils

from agent.audio.samples import SAMPLE_RATE
from agent.stt.stream import speech_event

# The free tier hears one stream at a time, so another room's may have to end first.
AGAIN_AFTER_S = 0.5


class AzureSTT(stt.STT[Any]):
    def __init__(self, config: Callable[[], sdk.SpeechConfig]) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.config = config

    def stream(
        self, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS, **_: Any
    ) -> "AzureStream":
        return AzureStream(self, conn_options)

    async def _recognize_impl(self, buffer: utils.AudioBuffer, **_: Any) -> stt.SpeechEvent:
        async with self.stream() as stream:
            stream.push_frame(rtc.combine_audio_frames(buffer))
            stream.end_input()
            return [event async for event in stream][-1]


class AzureStream(stt.RecognizeStream):
    """Its words are final only at its end, since it starts again if it is turned away."""

    def __init__(self, azure: AzureSTT, conn_options: APIConnectOptions) -> None:
        super().__init__(stt=azure, conn_options=conn_options, sample_rate=SAMPLE_RATE)
        self.is_turned_away = False  # for now: it goes on trying
        self._config = azure.config
        self._sound: list[bytes] = []
        self._loop = asyncio.get_running_loop()

    async def _run(self) -> None:
        while error := await self._recognise():
            if error.code != sdk.CancellationErrorCode.TooManyRequests:
                raise APIError(error.error_details or "it cancelled the stream", retryable=False)
            self.is_turned_away = True
            await asyncio.sleep(AGAIN_AFTER_S)
        self._event_ch.send_nowait(speech_event(" ".join(self._phrases).strip()))

    async def _feed(self, sound: sdk.audio.PushAudioInputStream) -> None:
        for pcm in self._sound:
            sound.write(pcm)
        async for frame in self._input_ch:
            if isinstance(frame, rtc.AudioFrame):
                self._sound.append(bytes(frame.data))
                sound.write(self._sound[-1])
        sound.close()

    async def _recognise(self) -> sdk.CancellationDetails | None:
        outcome: asyncio.Queue[sdk.CancellationDetails | None] = asyncio.Queue()
        self._phrases = [""]  # the final ones, then the unsettled one
        feeding = asyncio.create_task(self._feed(sound := sdk.audio.PushAudioInputStream()))
        # Starting, stopping and freeing a recogniser all block: for many seconds if the service hangs.
        thread, started = ThreadPoolExecutor(1, "azure"), list[sdk.SpeechRecognizer]()
        try:
            await self._loop.run_in_executor(thread, lambda: started.append(self._start(sound, outcome)))
            return await outcome.get()
        finally:
            feeding.cancel()
            sound.close()
            thread.submit(lambda: started and started.pop().stop_continuous_recognition())
            thread.shutdown(wait=False)

    def _start(
        self, sound: sdk.audio.PushAudioInputStream, outcome: asyncio.Queue[sdk.CancellationDetails | None]
    ) -> sdk.SpeechRecognizer:
        def on_cancelled(event: Any) -> None:
            if event.cancellation_details.reason == sdk.CancellationReason.Error:
                self._soon(outcome.put_nowait, event.cancellation_details)

        recogniser = sdk.SpeechRecognizer(self._config(), sdk.audio.AudioConfig(stream=sound))
        recogniser.recognizing.connect(lambda event: self._soon(self._hear, event.result.text, False))
        recogniser.recognized.connect(lambda event: self._soon(self._hear, event.result.text, True))
        recogniser.canceled.connect(on_cancelled)
        recogniser.session_stopped.connect(lambda _: self._soon(outcome.put_nowait, None))
        recogniser.start_continuous_recognition()
        return recogniser

    def _hear(self, text: str, is_final: bool) -> None:
        self.is_turned_away = False
        self._phrases[-1] = text.strip() or self._phrases[-1]
        if is_final:
            self._phrases.append("")
        if not self._event_ch.closed:
            self._event_ch.send_nowait(
                speech_event(" ".join(self._phrases), stt.SpeechEventType.INTERIM_TRANSCRIPT)
            )

    def _soon(self, call: Callable[..., None], *arguments: object) -> None:
        """From the SDK's thread."""
        with contextlib.suppress(RuntimeError):  # The room has closed.
            self._loop.call_soon_threadsafe(call, *arguments)
