"""Voices of any server with OpenAI's `/audio/speech`."""

import asyncio
import contextlib
import json
from typing import Any

import openai

from agent.services.openai import OpenAIService
from agent.tts.plugin_engine import PluginEngine
from roomtone.settings import Settings

# The names that OpenAI and most servers modelled on it answer to.
OPENAI_VOICES = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")
_LIST_TIMEOUT_S = 2


class OpenAIEngine(PluginEngine):
    _service: OpenAIService

    def __init__(self, settings: Settings, configured: str | None) -> None:
        """`configured` is MODEL, MODEL@VOICE or @VOICE."""
        model, _, voice = (configured or "").partition("@")
        super().__init__(OpenAIService("voice", settings, model), voice)

    async def _others(self) -> list[str]:
        return await self._served() or list(OPENAI_VOICES)

    async def _usual(self) -> str:
        """The voice that the setting names, else OpenAI's first, unless the server has only others."""
        if not self._default and (served := await self._served()):
            self._default = OPENAI_VOICES[0] if OPENAI_VOICES[0] in served else served[0]
        return self._default or OPENAI_VOICES[0]

    async def _served(self) -> list[str]:
        """OpenAI has no such route, but servers with voices of their own do."""
        if self._service.is_openai:
            return []
        with contextlib.suppress(openai.APIConnectionError, TimeoutError):
            try:
                async with asyncio.timeout(_LIST_TIMEOUT_S), self._service.client() as client:
                    found: Any = json.loads(await client.get("/audio/voices", cast_to=bytes))
                    listed = found["voices"] if isinstance(found, dict) else found
                    return [str(_name_of(each) if isinstance(each, dict) else each) for each in listed]
            except (openai.APIStatusError, ValueError, KeyError, TypeError) as error:
                # It has no list, and need not be asked before every clause.
                if getattr(error, "status_code", 0) < 500:
                    self._default = self._default or OPENAI_VOICES[0]
        return []


def _name_of(voice: dict[str, object]) -> object:
    return voice.get("voice_id") or voice.get("id") or voice["name"]
