"""Azure Speech as a recogniser. It gets sound only while somebody speaks."""

import asyncio
import contextlib
import logging
import time

import numpy as np
from livekit import rtc
from livekit.agents import APIConnectOptions, stt
from livekit.plugins import azure

from agent.hearing.dictation import HearingError, Reading
from agent.hearing.mel import SAMPLE_RATE, Samples, as_pcm
from roomtone.errors import SetupError
from roomtone.logs import redact
from roomtone.settings import Settings

# Its last words come only when the stream is closed, which a breath between words should not do.
REAL_PAUSE_S = 0.15
PATIENCE_S = 5.0
_REMEDY = "Check AZURE_SPEECH_KEY, AZURE_SPEECH_REGION and the internet connection."
# Azure wants a locale. For other languages, the country has the language's own code.
_COUNTRIES = {"en": "US", "ar": "SA", "ca": "ES", "cs": "CZ", "cy": "GB", "da": "DK", "el": "GR", "fa": "IR"}
_COUNTRIES |= {"he": "IL", "hi": "IN", "ja": "JP", "ko": "KR", "nb": "NO", "pt": "BR", "sv": "SE", "uk": "UA"}
_COUNTRIES |= {"vi": "VN", "zh": "CN"}


class _Cancellations(logging.Filter):
    """Once a stream's input has ended, the plug-in only logs a failure, then hangs or ends with no words."""

    latest: logging.LogRecord | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        if hasattr(record, "error_details"):
            self.latest = record
            return False  # It is logged as a HearingError, with its remedy.
        return True


_CANCELLATIONS = _Cancellations()
logging.getLogger("livekit.plugins.azure").addFilter(_CANCELLATIONS)
logging.getLogger("livekit.plugins.azure").setLevel(logging.WARNING)


class AzureEngine:
    label = "Azure Speech"

    def __init__(self, settings: Settings, locale: str | None) -> None:
        region, endpoint = settings.azure_speech_region, settings.azure_speech_endpoint
        if not settings.azure_speech_key or not (region or endpoint):
            raise SetupError("ROOMTONE_STT names azure. Set AZURE_SPEECH_KEY and AZURE_SPEECH_REGION for it.")
        self._key = settings.azure_speech_key.get_secret_value()
        self._region = region
        self._endpoint = endpoint
        self._locale = locale

    def dictation(self, language: str) -> "AzureDictation":
        locale = f"{language}-{_COUNTRIES.get(language, language.upper())}"
        if self._locale and self._locale.startswith(f"{language}-"):
            locale = self._locale
        if self._endpoint:
            plugin = azure.STT(speech_key=self._key, speech_endpoint=self._endpoint, language=locale)
        else:
            plugin = azure.STT(speech_key=self._key, speech_region=self._region or "", language=locale)
        return AzureDictation(plugin, self._key)


class AzureDictation:
    def __init__(self, plugin: azure.STT, key: str) -> None:
        self._plugin = plugin
        self._key = key
        self._open: stt.RecognizeStream | None = None
        self._after_pause: list[Samples] = []
        self._speaking = True
        self._cancelled_before = _CANCELLATIONS.latest
        self._phrases: list[list[str]] = []  # for each stream: its final phrases, then the unsettled one
        self._receivers: list[asyncio.Task[Exception | None]] = []

    def add(self, samples: Samples) -> None:
        self._after_pause.append(samples)
        if self._speaking:
            self._send()

    async def glance(self) -> Reading | None:
        self._speaking = True
        return self._words()

    async def read(self, *, background: bool = False) -> Reading:
        if not self._speaking:
            self._send()
        await asyncio.sleep(REAL_PAUSE_S)
        if self._open:
            with contextlib.suppress(RuntimeError):  # It has failed, as its receiver will tell.
                self._open.end_input()
        self._open, self._speaking = None, False
        deadline = time.monotonic() + PATIENCE_S
        while not (cause := self._failure()):
            if all(receiver.done() for receiver in self._receivers):
                return self._words()
            if time.monotonic() > deadline:
                raise HearingError(f"Azure Speech gave no words within {PATIENCE_S:g} s.", _REMEDY)
            await asyncio.wait(self._receivers, timeout=0.05)
        cause = redact(cause, [self._key]).partition(" SessionId")[0][:200].rstrip(".")
        raise HearingError(f"Azure Speech failed: {cause}.", _REMEDY)

    def _failure(self) -> str | None:
        # The log does not say whose stream it was, but all rooms share the key and the service.
        if _CANCELLATIONS.latest is not self._cancelled_before:
            return str(getattr(_CANCELLATIONS.latest, "error_details", "")) or "it cancelled the stream"
        errors = (receiver.result() for receiver in self._receivers if receiver.done())
        return next((str(error) or type(error).__name__ for error in errors if error), None)

    def close(self) -> None:
        for receiver in self._receivers:
            receiver.cancel()

    def _words(self) -> Reading:
        return Reading(" ".join(phrase for phrases in self._phrases for phrase in phrases if phrase))

    def _send(self) -> None:
        if not self._after_pause:
            return
        if not self._open:
            self._open = self._plugin.stream(conn_options=APIConnectOptions(max_retry=0, timeout=PATIENCE_S))
            self._phrases.append([""])
            self._receivers.append(asyncio.create_task(_receive(self._open, self._phrases[-1])))
        samples = np.concatenate(self._after_pause)
        self._after_pause.clear()
        with contextlib.suppress(RuntimeError):  # It has failed, as `read` will tell.
            self._open.push_frame(rtc.AudioFrame(as_pcm(samples), SAMPLE_RATE, 1, len(samples)))


async def _receive(stream: stt.RecognizeStream, phrases: list[str]) -> Exception | None:
    try:
        async with stream:
            async for event in stream:
                if event.alternatives:
                    phrases[-1] = event.alternatives[0].text.strip()
                if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
                    phrases.append("")
    except Exception as error:  # The native SDK raises RuntimeError and ValueError besides the plug-in's own.
        return error
    return None
