"""Gemini Live."""

import asyncio
import logging
import ssl
from contextlib import suppress
from typing import Any

from google.genai import types
from livekit import rtc
from livekit.agents import NOT_GIVEN, llm
from livekit.agents.metrics import RealtimeModelMetrics
from livekit.plugins.google import realtime
from livekit.plugins.google.utils import create_tools_config

from agent.realtime.connection import NO_RETRIES, Calls, Connection, Inbox
from agent.realtime.trouble import RealtimeError

log = logging.getLogger(__name__)

# Gemini ends its turn only when it thinks that its sound has been played. A call comes long before that.
CALL_WAIT_S = 0.3
# The plugin ends an answer at a `goAway` or a drop as if it were whole, and shows the cause only afterwards.
DOUBT_S = 2.0


class GeminiLive(Connection):
    _latest: llm.GenerationCreatedEvent | None = None
    _is_turn_over = False
    _billed: str | None = None  # the latest answer whose usage came, which it does at the very end

    def _start(self, tls: ssl.SSLContext) -> llm.RealtimeSession[Any]:
        session = realtime.RealtimeModel(
            model=self._model or NOT_GIVEN,
            voice=self._voice or "Puck",
            api_key=self._key,
            vertexai=False,
            input_audio_transcription=None,
            realtime_input_config=types.RealtimeInputConfig(
                automatic_activity_detection=types.AutomaticActivityDetection(disabled=True)
            ),
            context_window_compression=types.ContextWindowCompressionConfig(
                sliding_window=types.SlidingWindow()
            ),
            # Left alone, the SDK reads every authority's certificate three times, on the room's loop.
            http_options=types.HttpOptions(
                base_url=self._settings.realtime_url,
                client_args={"verify": tls},
                async_client_args={"verify": tls, "ssl": tls},
            ),
            conn_options=NO_RETRIES,
        ).session()
        session.on("input_speech_stopped", self._on_turn_over)
        return session

    def _accepts(self, tool: llm.Tool) -> bool:
        """One schema that it cannot express would otherwise end every connection."""
        try:
            create_tools_config(llm.ToolContext([tool]), use_parameters_json_schema=False)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            log.warning("Gemini Live is not offered the tool %s, because of its schema: %s", tool.id, error)
            return False
        return True

    def _send_sound(self, frame: rtc.AudioFrame) -> None:
        self._session.start_user_activity()
        self._session.push_audio(frame)

    async def _read(self, generation: llm.GenerationCreatedEvent, inbox: Inbox) -> None:
        said = await self._pass_on(await anext(aiter(generation.message_stream)), inbox)
        is_whole = not self._is_turn_over or self._billed == generation.response_id
        calls: Calls = []
        with suppress(TimeoutError):
            async with asyncio.timeout(CALL_WAIT_S):
                calls = [call async for call in generation.function_stream]
        if not calls and not is_whole:
            await asyncio.sleep(DOUBT_S)
        # The end of the sound and the request to answer may each start an answer. The second stops the first.
        if generation is self._latest and (calls or said.text or said.size):
            inbox.put_nowait(calls)

    def _on_generation(self, generation: llm.GenerationCreatedEvent) -> None:
        self._latest, self._is_turn_over = generation, False
        super()._on_generation(generation)

    def _on_turn_over(self, _: object) -> None:
        self._is_turn_over = True

    def _on_metrics(self, metrics: object) -> None:
        super()._on_metrics(metrics)
        if not isinstance(metrics, RealtimeModelMetrics):
            return
        if metrics.request_id:
            self._billed = metrics.request_id
        elif self._is_ready.is_set():
            # The plugin has connected again by itself, to a state that may lack the latest turn.
            self.end(RealtimeError("dropped", "goAway"))
        else:
            self._is_ready.set()
