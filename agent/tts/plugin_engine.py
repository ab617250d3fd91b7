"""Any LiveKit TTS plug-in as a speech engine."""

import re
from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager, aclosing
from typing import Any

from livekit.agents import APIError, tts

from agent.services.speech import SpeechService
from agent.tts.engine import SpeechEngine, VoiceError
from roomtone.link import Voice
from roomtone.rooms import RoomSettings

_VOICE = re.compile(r"\w[\w .+()/-]*")
# For a room to choose the plug-in by, when no voice of its is known.
_ITS_OWN = "default"


class PluginEngine(SpeechEngine):
    def __init__(self, service: SpeechService, default_voice: str) -> None:
        self._service = service
        self._default = default_voice
        self.label = service.label
        # A server on the LAN may run on a CPU, and send nothing until the whole clause is made.
        self.patience_s = 15.0 if service.local else 5.0

    def open(
        self, voice: str | None, room: RoomSettings, due_at: float
    ) -> AbstractAsyncContextManager[tts.TTS[Any]]:
        voice = voice if voice and (voice != _ITS_OWN or voice == self._default) else self._default
        return self._service.plugin(voice=voice, language=room.language, rate=room.rate)

    async def synthesize(
        self, text: str, voice: str | None, room: RoomSettings, *, due_at: float
    ) -> AsyncGenerator[bytes, None]:
        voice = voice or await self._usual()
        try:
            async with aclosing(super().synthesize(text, voice, room, due_at=due_at)) as sound:
                async for pcm in sound:
                    yield pcm
        except APIError as error:
            raise VoiceError(*self._service.explain(error)) from error

    def knows(self, voice: str) -> bool:
        """Only the service can tell."""
        return _VOICE.fullmatch(voice) is not None

    async def voices(self) -> list[Voice]:
        usual = await self._usual()
        return [
            Voice(id=name, name=name, language="und", locale="und", default=name == usual)
            for name in dict.fromkeys([usual, *await self._others()])
            if self.knows(name)
        ]

    async def _usual(self) -> str:
        return self._default or _ITS_OWN

    async def _others(self) -> list[str]:
        return []
