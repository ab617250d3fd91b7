"""Voices of any server with OpenAI's `/audio/speech`."""

import asyncio
import contextlib
import re
from collections.abc import AsyncGenerator
from typing import Any

import aiohttp
from livekit.agents.utils.codecs import AudioStreamDecoder

from agent.speaking.engine import SAMPLE_RATE, VoiceError
from agent.speech_service import SpeechService
from roomtone.link import Voice
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

# The names that OpenAI and most servers modelled on it answer to.
OPENAI_VOICES = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")
_VOICE = re.compile(r"\w[\w .+()/-]*")
_LIST_TIMEOUT_S = 2


class OpenAIEngine:
    def __init__(self, settings: Settings, configured: str | None) -> None:
        """`configured` is MODEL, MODEL@VOICE or @VOICE."""
        model, _, self._default = (configured or "").partition("@")
        self._service = SpeechService(
            settings, "voice", settings.tts_url, settings.tts_key, VoiceError, model
        )
        self.label = self._service.label
        # A server on the LAN may run on a CPU, and send nothing until the whole clause is made.
        self.patience_s = 15.0 if self._service.local else 5.0

    def load(self) -> None:
        """Nothing to load."""

    async def synthesize(
        self, text: str, voice: str | None, room: RoomSettings, *, due_at: float
    ) -> AsyncGenerator[bytes, None]:
        voice = voice or await self._usual()
        # WAV says what its sample rate is. Raw PCM does not, and servers differ.
        body = {
            "model": self._service.model,
            "input": text,
            "voice": voice,
            "response_format": "wav",
        }
        async with self._service.request(
            "POST", "/audio/speech", json=body | {"speed": room.rate}
        ) as response:
            if response.content_type.startswith(("text/", "application/json")):
                raise VoiceError(f"{self.label} sent text, not sound.", self._service.check_the_address)
            if voice == OPENAI_VOICES[0]:  # It works, so the list need not be asked for again.
                self._default = self._default or voice
            decoder = AudioStreamDecoder(sample_rate=SAMPLE_RATE, num_channels=1)
            feeding = asyncio.create_task(_feed(decoder, response))
            try:
                async for frame in decoder:
                    yield bytes(frame.data)
                await feeding
            finally:
                feeding.cancel()
                await asyncio.gather(feeding, return_exceptions=True)
                await decoder.aclose()

    def knows(self, voice: str) -> bool:
        """Only the server can tell."""
        return _VOICE.fullmatch(voice) is not None

    def speaks(self, language: str) -> bool:
        return True

    async def voices(self) -> list[Voice]:
        usual = await self._usual()
        names = dict.fromkeys([usual, *(await self._served() or OPENAI_VOICES)])
        return [
            Voice(id=name, name=name, language="und", locale="und", default=name == usual)
            for name in names
            if self.knows(name)
        ]

    async def check(self, voice: str) -> None:
        """It never puts one voice in place of another."""

    def download(self, voice: str) -> None:
        """Nothing to fetch."""

    async def _usual(self) -> str:
        """The voice that the setting names, else OpenAI's first, unless the server has only others."""
        if not self._default and (served := await self._served()):
            self._default = OPENAI_VOICES[0] if OPENAI_VOICES[0] in served else served[0]
        return self._default or OPENAI_VOICES[0]

    async def _served(self) -> list[str]:
        """OpenAI has no such route, but servers with voices of their own do."""
        if self._service.is_openai:
            return []
        with contextlib.suppress(VoiceError, TimeoutError, ValueError, KeyError, TypeError):
            async with (
                asyncio.timeout(_LIST_TIMEOUT_S),
                self._service.request("GET", "/audio/voices") as answer,
            ):
                found: Any = await answer.json(content_type=None)
                listed = found["voices"] if isinstance(found, dict) else found
                return [str(_name_of(each) if isinstance(each, dict) else each) for each in listed]
        return []


def _name_of(voice: dict[str, object]) -> object:
    return voice.get("voice_id") or voice.get("id") or voice["name"]


async def _feed(decoder: AudioStreamDecoder, response: aiohttp.ClientResponse) -> None:
    try:
        async for piece in response.content.iter_any():
            decoder.push(piece)
    finally:
        decoder.end_input()
