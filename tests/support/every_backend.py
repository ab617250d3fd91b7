"""One house in which a room can choose any row of the table. Clouds are stand-ins; the rest is real."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.azure_voice import AzureVoice
from tests.support.house import House
from tests.support.kokoro import kokoro_folder
from tests.support.realtime_services import RealtimeServices
from tests.support.scripted_model import ScriptedModel
from tests.support.speech_server import SpeechServer
from tests.support.text_detector import fill_hub_cache


@dataclass(frozen=True)
class EveryBackend:
    house: House
    llm: ScriptedModel
    azure: AzureVoice
    speech: SpeechServer
    realtime: RealtimeServices


@asynccontextmanager
async def house_with_every_backend(llm: ScriptedModel, scratch: Path) -> AsyncIterator[EveryBackend]:
    async with AzureVoice() as azure, SpeechServer() as speech, RealtimeServices(llm) as realtime:
        settings = {
            "ROOMTONE_TTS": f"piper,kokoro:{kokoro_folder()}",
            "ROOMTONE_TURN_DETECTOR": "text",
            "ROOMTONE_MAX_ROOMS": "16",
            **azure.settings,
            **speech.settings,
            **realtime.settings,
            **fill_hub_cache(scratch),
        }
        async with House(llm, **settings) as house:
            yield EveryBackend(house, llm, azure, speech, realtime)
