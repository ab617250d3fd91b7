"""xAI Grok, which speaks OpenAI's protocol, less pictures and truncation."""

import aiohttp
from livekit.agents import NOT_GIVEN
from livekit.plugins.xai import realtime

from agent.realtime.connection import NO_RETRIES
from agent.realtime.openai import FASTEST, OpenAIRealtime

SLOWEST = 0.7


class Grok(OpenAIRealtime):
    sees = False

    def _new_model(self, http: aiohttp.ClientSession) -> realtime.RealtimeModel:
        return realtime.RealtimeModel(
            model=self._model or NOT_GIVEN,
            voice=self._voice or NOT_GIVEN,
            speed=min(max(self.setup.rate, SLOWEST), FASTEST),
            api_key=self._key,
            base_url=self._settings.realtime_url or NOT_GIVEN,
            turn_detection=None,
            input_audio_transcription=None,
            http_session=http,
            conn_options=NO_RETRIES,
        )

    def interrupt(self) -> None:
        self.close()

    def cut(self, heard: str) -> bool:
        return False
