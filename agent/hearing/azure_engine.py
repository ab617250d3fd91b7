"""Azure Speech as a recogniser. It gets sound only while somebody speaks."""

import asyncio
import re
import time
from collections.abc import Callable

import azure.cognitiveservices.speech as sdk
import numpy as np

from agent.azure_speech import addresses, language_code, usual_locale
from agent.hearing.azure_stream import AzureStream
from agent.hearing.dictation import Dictation, HearingError, Reading, UnknownLanguage
from agent.hearing.mel import Samples, as_pcm
from roomtone.errors import SettingsError, SetupError
from roomtone.logs import redact
from roomtone.settings import Settings

# Its last words come only when the stream is closed, which a breath between words should not do.
REAL_PAUSE_S = 0.15
PATIENCE_S = 5.0
_REMEDY = "Check AZURE_SPEECH_KEY, AZURE_SPEECH_REGION and the internet connection."
_LOCALE = re.compile(r"([a-z]{2,3})[-_]([a-z]{2})(-[a-z]+)?")


class AzureEngine:
    label = "Azure Speech"

    def __init__(self, settings: Settings, locale: str | None) -> None:
        region, endpoint = settings.azure_speech_region, settings.azure_speech_endpoint
        if not settings.azure_speech_key or not (region or endpoint):
            raise SetupError("ROOMTONE_STT names azure. Set AZURE_SPEECH_KEY and AZURE_SPEECH_REGION for it.")
        self._key = settings.azure_speech_key.get_secret_value()
        self._where = addresses(settings).recognition
        self._locale = _well_spelt(locale) if locale else ""

    def dictation(self, language: str) -> Dictation:
        is_named = self._locale.partition("-")[0] in (language, language_code(language))
        if not (locale := self._locale if is_named else usual_locale(language)):
            return _Refusal(language)
        return AzureDictation(
            lambda: sdk.SpeechConfig(self._key, speech_recognition_language=locale, **self._where), self._key
        )


def _well_spelt(typed: str) -> str:
    if parts := _LOCALE.fullmatch(typed.lower()):
        return f"{language_code(parts[1])}-{parts[2].upper()}{parts[3] or ''}"
    if locale := usual_locale(typed.lower()):
        return locale
    raise SettingsError(f"ROOMTONE_STT names the Azure locale {typed!r}. Use one such as en-GB.")


class _Refusal:
    """For a language that Azure does not have. No sound is sent."""

    def __init__(self, language: str) -> None:
        self._language = language

    def add(self, samples: Samples) -> None:
        """It goes nowhere."""

    async def glance(self) -> Reading | None:
        return None

    async def read(self, *, background: bool = False) -> Reading:
        raise UnknownLanguage(
            f"Azure Speech is not known to hear the language {self._language!r}.",
            "Choose Whisper for that room, or name the locale in ROOMTONE_STT, as in azure:en-GB.",
        )

    def close(self) -> None:
        """Nothing is open."""


class AzureDictation:
    def __init__(self, config: Callable[[], sdk.SpeechConfig], key: str) -> None:
        self._config = config
        self._key = key
        self._open: AzureStream | None = None
        self._streams: list[AzureStream] = []
        self._after_pause: list[Samples] = []
        self._speaking = True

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
            self._open.end()
        self._open, self._speaking = None, False
        deadline = time.monotonic() + PATIENCE_S
        while not (cause := next((stream.failure for stream in self._streams if stream.failure), None)):
            if not (waited_for := next((each for each in self._streams if not each.done.is_set()), None)):
                return self._words()
            try:
                await asyncio.wait_for(waited_for.done.wait(), deadline - time.monotonic())
            except TimeoutError:
                raise _too_late(waited_for) from None
        cause = redact(cause, [self._key]).partition(" SessionId")[0][:200].rstrip(".")
        raise HearingError(f"Azure Speech failed: {cause}.", _REMEDY)

    def close(self) -> None:
        for stream in self._streams:
            stream.close()

    def _words(self) -> Reading:
        return Reading(" ".join(phrase for stream in self._streams for phrase in stream.phrases if phrase))

    def _send(self) -> None:
        if not self._after_pause:
            return
        if not self._open:
            self._open = AzureStream(self._config, after=self._streams[-1] if self._streams else None)
            self._streams.append(self._open)
        self._open.push(as_pcm(np.concatenate(self._after_pause)))
        self._after_pause.clear()


def _too_late(stream: AzureStream) -> HearingError:
    if stream.is_turned_away:
        return HearingError(
            "Azure Speech is over its quota (429). Its free tier hears one microphone at a time.",
            "List a fallback, as in ROOMTONE_STT=azure,whisper, or move the resource to the standard tier.",
        )
    return HearingError(f"Azure Speech gave no words within {PATIENCE_S:g} s.", _REMEDY)
