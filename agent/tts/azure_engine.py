"""Azure Speech: voices in Microsoft's cloud, through livekit-plugins-azure."""

import logging
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from xml.sax.saxutils import escape

import aiohttp
from livekit.agents import NOT_GIVEN, APIError, APIStatusError
from livekit.agents.utils import http_context
from livekit.plugins.azure.tts import TTS, ProsodyConfig, StyleConfig

from agent.runtime.clock import now
from agent.services.azure import addresses, language_code, usual_locale
from agent.services.speech import plain
from agent.tts.allowance import Allowance, Batching
from agent.tts.engine import SAMPLE_RATE, SpeechEngine, VoiceError
from roomtone.errors import SettingsError
from roomtone.link import Voice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

log = logging.getLogger(__name__)

DEFAULT_VOICE = "en-US-JennyNeural"
FREE_REQUESTS_PER_MINUTE = 20
# The plugin puts the voice and the style into its SSML as they are, so they must be plain names.
_VOICE = re.compile(r"(?P<locale>[a-z]{2,3}(?:-[A-Za-z]+)*?-[A-Z]{2})-[\w:.-]+")
_STYLE = re.compile(r"[\w-]+")
_LIST_TIMEOUT_S = 2
_LIST_RETRY_S = 60


class AzureEngine(SpeechEngine):
    label = "Azure"
    # It usually answers in a third of a second. Waiting longer only delays the engine after it.
    patience_s = 3.0

    def __init__(self, settings: Settings, model: str | None) -> None:
        self._key = plain(settings.azure_speech_key)
        self._addresses = addresses(settings)
        self._allowance = Allowance(FREE_REQUESTS_PER_MINUTE)
        self._default = model or DEFAULT_VOICE
        if not self.knows(self._default):
            raise SettingsError(
                f"ROOMTONE_TTS names the Azure voice {model!r}. Use a name such as {DEFAULT_VOICE}."
            )
        self._listed: list[Voice] = []
        self._list_again_s = float("-inf")
        # A key alone must not make this box call Microsoft, even for the list.
        self._is_chosen = False

    def load(self) -> None:
        self._is_chosen = True

    @asynccontextmanager
    async def open(self, voice: str | None, room: RoomSettings, due_at: float) -> AsyncIterator[TTS]:
        voice = voice or self._default
        async with http_context.open():
            yield TTS(
                voice=voice,
                language=_locale(voice),
                sample_rate=SAMPLE_RATE,
                prosody=ProsodyConfig(rate=room.rate) if room.rate != 1 else NOT_GIVEN,
                style=StyleConfig(room.style) if room.style and _STYLE.fullmatch(room.style) else NOT_GIVEN,
                speech_key=self._key,
                speech_endpoint=self._addresses.synthesis,
            )

    async def synthesize(
        self, text: str, voice: str | None, room: RoomSettings, *, due_at: float
    ) -> AsyncGenerator[bytes, None]:
        self._is_chosen, is_counted = True, False
        voice = voice or await self._suited_to(room.language)
        try:
            async with aclosing(super().synthesize(escape(text), voice, room, due_at=due_at)) as sound:
                async for pcm in sound:
                    if not is_counted:
                        is_counted = True
                        self._allowance.granted(now())
                    yield pcm
        except APIError as error:
            if isinstance(error, APIStatusError) and error.status_code == 429:
                self._allowance.refused(now())
            raise _explained(error, voice) from error

    def batching(self) -> Batching:
        return self._allowance.batching(now())

    def knows(self, voice: str) -> bool:
        return _VOICE.fullmatch(voice) is not None

    def speaks(self, language: str) -> bool:
        if not self._listed:
            return usual_locale(language) is not None
        return any(voice.language == language_code(language) for voice in self._listed)

    async def voices(self) -> list[Voice]:
        if self._is_chosen and not self._listed and now() >= self._list_again_s:
            self._list_again_s = now() + _LIST_RETRY_S
            try:
                self._listed = await self._fetch_list()
            except (aiohttp.ClientError, TimeoutError, ValueError, KeyError, TypeError) as error:
                log.warning("Azure did not list its voices (%s).", type(error).__name__)
        return self._listed or [self._described(self._default, f"{self._default} (Azure)", [])]

    async def _fetch_list(self) -> list[Voice]:
        url = self._addresses.voices
        headers, timeout = {"Ocp-Apim-Subscription-Key": self._key}, aiohttp.ClientTimeout(_LIST_TIMEOUT_S)
        async with (
            http_context.open() as session,
            session.get(url, headers=headers, timeout=timeout) as response,
        ):
            response.raise_for_status()
            return [
                self._described(
                    row["ShortName"], row.get("LocalName") or row["ShortName"], row.get("StyleList", [])
                )
                for row in await response.json()
                if self.knows(row["ShortName"])
            ]

    def _described(self, voice: str, title: str, styles: list[str]) -> Voice:
        locale = _locale(voice)
        language = locale.partition("-")[0]
        return Voice(
            id=voice,
            name=title,
            language=language,
            locale=locale,
            styles=styles,
            default=voice == self._default,
        )

    async def _suited_to(self, language: str) -> str:
        language = language_code(language)
        if self._default.startswith(f"{language}-"):
            return self._default
        suitable = [voice for voice in await self.voices() if voice.language == language]
        # The list is alphabetical, which would give German to Austria and French to Belgium.
        at_home = [voice for voice in suitable if voice.locale == usual_locale(language)]
        return next((voice.id for voice in at_home or suitable), self._default)


def _locale(voice: str) -> str:
    parts = _VOICE.fullmatch(voice)
    return parts["locale"] if parts else "en-US"


def _explained(error: APIError, voice: str) -> VoiceError:
    status = error.status_code if isinstance(error, APIStatusError) else None
    if status in (401, 403):
        return VoiceError("Azure refused the key.", "Check AZURE_SPEECH_KEY and AZURE_SPEECH_REGION.")
    if status == 400:
        return VoiceError(
            f"Azure refused the voice {voice}.", "Choose another, in ROOMTONE_TTS or for the room."
        )
    if status == 429:
        return VoiceError(
            f"Azure's quota is used up. Its free tier allows {FREE_REQUESTS_PER_MINUTE} requests a minute.",
            "List a fallback, as in ROOMTONE_TTS=azure,piper, or move the resource to the standard tier.",
        )
    return VoiceError(
        f"Azure answered with HTTP {status}." if status else "Azure gave no speech.",
        "Check AZURE_SPEECH_REGION and the internet connection.",
    )
