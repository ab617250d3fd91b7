"""Any server with OpenAI's `/audio/transcriptions` as a recogniser."""

from agent.services.openai import OpenAIService
from agent.stt.plugin_engine import PluginEngine
from roomtone.settings import Settings


class OpenAIEngine(PluginEngine):
    def __init__(self, settings: Settings, model: str | None) -> None:
        super().__init__(service := OpenAIService("hearing", settings, model))
        self.label = f"{service.model} ({'OpenAI' if service.is_openai else 'speech server'})"
