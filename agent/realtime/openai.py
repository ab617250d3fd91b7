"""OpenAI Realtime."""

import ssl
from dataclasses import replace
from typing import Any

import aiohttp
from livekit import rtc
from livekit.agents import llm
from livekit.plugins.openai import realtime

from agent.realtime.connection import NO_RETRIES, Connection, Inbox, Said
from agent.realtime.pacing import BYTES_PER_S, sound_size_of
from agent.realtime.trouble import trouble_of
from agent.realtime.voiced import Voiced
from roomtone import openai_models

# The service refuses the whole setup for anything faster.
FASTEST = 1.5


class OpenAIRealtime(Connection):
    _status: object = None  # of the latest response
    _cause = ""
    _has_asked_again = False

    def _new_model(self, http: aiohttp.ClientSession) -> realtime.RealtimeModel:
        return realtime.RealtimeModel(
            model=self._model or openai_models.default_model("backend", self._settings.realtime_url),
            voice=self._voice or "marin",
            speed=min(self.setup.rate, FASTEST),
            api_key=self._key,
            base_url=self._settings.realtime_url or openai_models.OPENAI_URL,
            turn_detection=None,
            input_audio_transcription=None,
            max_session_duration=None,
            http_session=http,
            conn_options=NO_RETRIES,
        )

    def _start(self, tls: ssl.SSLContext) -> llm.RealtimeSession[Any]:
        http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=tls), trust_env=True)
        self._closers.push_async_callback(http.close)
        session = self._new_model(http).session()
        session.on("openai_server_event_received", self._on_event)
        return session

    def _send_sound(self, frame: rtc.AudioFrame) -> None:
        self._session.push_audio(frame)
        self._session.commit_audio()

    def _insist_on_a_call(self, insists: bool) -> None:
        self._session.update_options(tool_choice="required" if insists else "auto")

    async def _read(self, generation: llm.GenerationCreatedEvent, inbox: Inbox) -> None:
        said: list[Said] = []
        async for message in generation.message_stream:
            if said:  # A reasoning model's preamble and its answer are two messages, with nothing between.
                inbox.put_nowait(Voiced(text=" "))
            said.append(await self._pass_on(message, inbox))
        calls = [call async for call in generation.function_stream]
        if inbox is not self._inbox or not self.is_open:
            return
        if self._status != "failed":
            self._has_asked_again = False
            if said:
                said[-1].is_complete = self._status == "completed"
            inbox.put_nowait(calls)
        elif said or calls or self._has_asked_again:
            self.end(trouble_of(llm.RealtimeError(self._cause), was_open=True))
        else:
            self._has_asked_again = True
            self._prompt()

    def _on_event(self, event: dict[str, Any]) -> None:
        if event.get("type") == "session.updated":
            self._is_ready.set()
        elif event.get("type") == "response.done":
            response = event.get("response") or {}
            self._status, details = response.get("status"), response.get("status_details")
            error = (details.get("error") if isinstance(details, dict) else None) or {}
            self._cause = str(error.get("code") or error.get("type") or "the response failed")

    def interrupt(self) -> None:
        if self.is_open and self.said and self.said.size:
            self._session.interrupt()
            self.said = replace(self.said)  # What is still on its way reaches no room.
        else:
            self.close()

    def cut(self, heard: str) -> bool:
        said = self.said
        if not said or not said.size:
            return False
        # Its reply may be several messages, and only the last can be cut.
        unheard = len(self.known[-1].text.strip()) - len(heard)
        share = 1 - unheard / max(len(said.text.strip()), 1)
        whole = said.size if said.is_complete else max(said.size, sound_size_of(said.text))
        end_ms = int(min(share * whole, said.size) * 1000 / BYTES_PER_S)
        if end_ms <= 0:
            return False
        self._session.truncate(message_id=said.id, modalities=["audio"], audio_end_ms=end_ms)
        self.report("truncated", f"at {end_ms} ms")
        return True
