"""One stretch of speech on its way through Microsoft's SDK.

LiveKit's plug-in is not used for this: once the sound has ended, it tells of a failure only in its log,
and not whose stream that was.
"""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import azure.cognitiveservices.speech as sdk

# The free tier hears one stream at a time, so another room's may have to end first.
AGAIN_AFTER_S = 0.5


class AzureStream:
    def __init__(self, config: Callable[[], sdk.SpeechConfig], after: "AzureStream | None") -> None:
        """It connects once the stream `after` is done, and keeps its sound meanwhile."""
        self.phrases = [""]  # the final ones, then the unsettled one
        self.failure: str | None = None
        self.is_turned_away = False  # for now: it goes on trying
        self.done = asyncio.Event()
        self._config = config
        self._sound: list[bytes] = []
        self._has_ended = False
        self._input: sdk.audio.PushAudioInputStream | None = None
        self._loop = asyncio.get_running_loop()
        self._running = asyncio.create_task(self._run(after))

    def push(self, pcm: bytes) -> None:
        """16 kHz mono, which is the SDK's default."""
        self._sound.append(pcm)
        if self._input:
            self._input.write(pcm)

    def end(self) -> None:
        """No more sound comes. The last words follow."""
        self._has_ended = True
        if self._input:
            self._input.close()

    def close(self) -> None:
        if not self.done.is_set():
            self._running.cancel()

    async def _run(self, after: "AzureStream | None") -> None:
        try:
            if after:
                await after.done.wait()
            while error := await self._recognise():
                if error.code != sdk.CancellationErrorCode.TooManyRequests:
                    self.failure = error.error_details or "it cancelled the stream"
                    break
                self.is_turned_away = True
                await asyncio.sleep(AGAIN_AFTER_S)
        except (RuntimeError, ValueError) as error:  # The native SDK's.
            self.failure = str(error) or type(error).__name__
        finally:
            self.is_turned_away = False
            self.done.set()

    async def _recognise(self) -> sdk.CancellationDetails | None:
        outcome: asyncio.Queue[sdk.CancellationDetails | None] = asyncio.Queue()
        self.phrases = [""]
        self._input = sound = sdk.audio.PushAudioInputStream()
        for pcm in self._sound:
            sound.write(pcm)
        if self._has_ended:
            sound.close()
        # Starting, stopping and freeing a recogniser all block: for many seconds if the service hangs.
        thread, started = ThreadPoolExecutor(1, "azure"), list[sdk.SpeechRecognizer]()
        try:
            await self._loop.run_in_executor(thread, lambda: started.append(self._start(sound, outcome)))
            return await outcome.get()
        finally:
            self._input = None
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
        self.phrases[-1] = text.strip() or self.phrases[-1]
        if is_final:
            self.phrases.append("")

    def _soon(self, call: Callable[..., None], *arguments: object) -> None:
        """From the SDK's thread."""
        with contextlib.suppress(RuntimeError):  # The room has closed.
            self._loop.call_soon_threadsafe(call, *arguments)
