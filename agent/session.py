"""Wires the `AgentSession`. The floor decides the turns, and reaches it as a streaming STT."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from typing import Any

from livekit import rtc
from livekit.agents import Agent, AgentSession, LanguageCode, ModelSettings, llm, room_io, stt
from livekit.agents.voice.events import AgentEvent, EventTypes

from agent.narration import Narration
from agent.playout import Playout

_NO_LIMIT = 10**6


class _DecidedTurns(stt.STT[Any]):
    """Only declares that there is an STT. The events come from `Pipeline.stt_node`."""

    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))

    async def _recognize_impl(self, *_: Any, **__: Any) -> stt.SpeechEvent:
        raise NotImplementedError("Sound is recognised by the listeners.")


class Pipeline(Agent):
    def __init__(self, answer: Callable[[], AsyncIterable[str]], narration: Narration) -> None:
        super().__init__(instructions="")
        self._answer = answer
        self._narration = narration
        self._turn_events: asyncio.Queue[stt.SpeechEvent] = asyncio.Queue()

    @property
    def chat_ctx(self) -> llm.ChatContext:
        """The journal is the history. On any change here, the session would start a reply over."""
        return llm.ChatContext.empty()

    def preflight(self, text: str) -> None:
        """Starts the model and the voice on words that may not be all."""
        self._send(stt.SpeechEventType.PREFLIGHT_TRANSCRIPT, text)

    def commit(self, text: str) -> None:
        self._send(stt.SpeechEventType.FINAL_TRANSCRIPT, text)
        self._send(stt.SpeechEventType.END_OF_SPEECH, text)

    def _send(self, kind: stt.SpeechEventType, text: str) -> None:
        self._turn_events.put_nowait(
            stt.SpeechEvent(kind, alternatives=[stt.SpeechData(LanguageCode("en"), text)])
        )

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: ModelSettings
    ) -> AsyncGenerator[stt.SpeechEvent, None]:
        while True:
            yield await self._turn_events.get()

    def llm_node(
        self, chat_ctx: llm.ChatContext, tools: list[llm.Tool], model_settings: ModelSettings
    ) -> AsyncIterable[str]:
        return self._answer()

    def tts_node(
        self, text: AsyncIterable[str], model_settings: ModelSettings
    ) -> AsyncIterable[rtc.AudioFrame]:
        return self._narration.frames(text)


class _Session(AgentSession[None]):
    """Keeps no record. The framework's own has every event and message, for a report at the job's end."""

    def emit(self, event: EventTypes, arg: AgentEvent) -> None:
        rtc.EventEmitter.emit(self, event, arg)
        self.history.items.clear()


def new_session(model: llm.LLM[Any], playout: Playout) -> AgentSession[None]:
    session = _Session(
        stt=_DecidedTurns(),
        vad=None,
        llm=model,
        turn_handling={
            "turn_detection": "stt",
            "endpointing": {"min_delay": 0.0, "max_delay": 0.0},
            "interruption": {"mode": "vad", "resume_false_interruption": False},
            "preemptive_generation": {
                "enabled": True,
                "preemptive_tts": True,
                "max_speech_duration": _NO_LIMIT,
                "max_retries": _NO_LIMIT,
            },
        },
        tts_text_transforms=None,
        aec_warmup_duration=None,
        user_away_timeout=None,
        # No words are on their way, and a closing agent holds the lease that its successor needs.
        session_close_transcript_timeout=0,
    )
    session.output.audio = playout
    return session


async def start_session(session: AgentSession[None], pipeline: Pipeline, room: rtc.Room) -> None:
    """Of the framework's room handling, only `lk.agent.state` is wanted: the rest serves one person."""
    options = room_io.RoomOptions(
        audio_input=False, audio_output=False, text_input=False, text_output=False, close_on_disconnect=False
    )
    await session.start(pipeline, room=room, room_options=options, record=False, session_host=False)
