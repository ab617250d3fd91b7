"""Azure Speech as a recogniser. It gets sound only while somebody speaks."""

import re
from contextlib import nullcontext

import azure.cognitiveservices.speech as sdk
from livekit.agents import stt

from agent.services.azure import addresses, language_code, usual_locale
from agent.stt.azure_stream import AzureStream, AzureSTT
from agent.stt.plugin_engine import STTEngine
from agent.stt.stream import HearingError, UnknownLanguage
from roomtone.errors import SettingsError, SetupError
from roomtone.logs import redact
from roomtone.settings import Settings

_REMEDY = "Check AZURE_SPEECH_KEY, AZURE_SPEECH_REGION and the internet connection."
_LOCALE = re.compile(r"([a-z]{2,3})[-_]([a-z]{2})(-[a-z]+)?")


class AzureEngine(STTEngine):
    label = "Azure Speech"
    ends_its_streams = True

    def __init__(self, settings: Settings, locale: str | None) -> None:
        region, endpoint = settings.azure_speech_region, settings.azure_speech_endpoint
        if not settings.azure_speech_key or not (region or endpoint):
            raise SetupError("ROOMTONE_STT names azure. Set AZURE_SPEECH_KEY and AZURE_SPEECH_REGION for it.")
        self._key = settings.azure_speech_key.get_secret_value()
        self._where = addresses(settings).recognition
        self._locale = _well_spelt(locale) if locale else ""

    def open(self, language: str) -> nullcontext[AzureSTT]:
        is_named = self._locale.partition("-")[0] in (language, language_code(language))
        if not (locale := self._locale if is_named else usual_locale(language)):
            raise UnknownLanguage(
                f"Azure Speech is not known to hear the language {language!r}.",
                "Choose Whisper for that room, or name the locale in ROOMTONE_STT, as in azure:en-GB.",
            )
        return nullcontext(
            AzureSTT(lambda: sdk.SpeechConfig(self._key, speech_recognition_language=locale, **self._where))
        )

    def explain(self, error: Exception, stream: stt.RecognizeStream | None) -> HearingError:
        if not isinstance(error, TimeoutError):
            cause = redact(str(error) or type(error).__name__, [self._key]).partition(" SessionId")[0]
            return HearingError(f"Azure Speech failed: {cause[:200].rstrip('.')}.", _REMEDY)
        if isinstance(stream, AzureStream) and stream.is_turned_away:
            return HearingError(
                "Azure Speech is over its quota (429). Its free tier hears one microphone at a time.",
                "List a fallback, as in ROOMTONE_STT=azure,whisper, "
                "or move the resource to the standard tier.",
            )
        return HearingError(f"Azure Speech gave {error}.", _REMEDY)


def _well_spelt(typed: str) -> str:
    if parts := _LOCALE.fullmatch(typed.lower()):
        return f"{language_code(parts[1])}-{parts[2].upper()}{parts[3] or ''}"
    if locale := usual_locale(typed.lower()):
        return locale
    raise SettingsError(f"ROOMTONE_STT names the Azure locale {typed!r}. Use one such as en-GB.")
