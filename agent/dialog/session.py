"""One room's `AgentSession`, with the framework's own nodes: its STT, LLM and TTS are the room's."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from livekit import rtc
from livekit.agents import (
    Agent,
    AgentSession,
    APIConnectOptions,
    llm,
    room_io,
    stt,
    utils,
)
from livekit.agents.voice.agent_session import SessionConnectOptions
from livekit.agents.voice.events import AgentEvent, EventTypes
from livekit.agents.voice.io import AudioOutput

from agent.audio.vad import load_vad
from agent.dialog.answerer import Answerer
from agent.dialog.room_tts import RoomTTS
from agent.dialog.turn import ActiveTurn
from agent.stt.stream import SttStream, recognized, speech_event

_NO_LIMIT = 10**6
# The engines have their own fallbacks, and a second try at an answer could run a tool twice.
_ONCE = APIConnectOptions(max_retry=0)


class RoomSTT(stt.STT[Any]):
    """Each microphone has its own listener. The stream carries the words of whoever has the floor."""

    def __init__(self, stt_stream: Callable[[], SttStream]) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.stt_stream = stt_stream
        self.events: asyncio.Queue[stt.SpeechEvent] = asyncio.Queue()

    def preflight(self, text: str) -> None:
        """Starts the model and the voice on words that may not be all."""
        self.events.put_nowait(speech_event(text, stt.SpeechEventType.PREFLIGHT_TRANSCRIPT))

    def commit(self, text: str) -> None:
        self.events.put_nowait(speech_event(text))
        self.events.put_nowait(speech_event(text, stt.SpeechEventType.END_OF_SPEECH))

    def stream(self, *, conn_options: APIConnectOptions = _ONCE, **_: Any) -> stt.RecognizeStream:
        return _Turns(stt=self, conn_options=conn_options)

    async def _recognize_impl(self, buffer: utils.AudioBuffer, **_: Any) -> stt.SpeechEvent:
        return await recognized(self.stt_stream(), buffer)


class _Turns(stt.RecognizeStream):
    _stt: RoomSTT

    async def _run(self) -> None:
        while True:
            self._event_ch.send_nowait(await self._stt.events.get())


class RoomLLM(llm.LLM[Any]):
    """Answers the active turn: from a template, a plug-in or the room's back end."""

    def __init__(self, active: ActiveTurn, answerer: Answerer) -> None:
        super().__init__()
        self.active = active
        self.answerer = answerer

    def chat(
        self, *, chat_ctx: llm.ChatContext, conn_options: APIConnectOptions = _ONCE, **_: Any
    ) -> llm.LLMStream:
        return _Answer(self, chat_ctx=chat_ctx, tools=[], conn_options=conn_options)


class _Answer(llm.LLMStream):
    _llm: RoomLLM

    async def _run(self) -> None:
        if turn := self._llm.active.turn:
            async with aclosing(self._llm.answerer.answer(turn)) as answer:
                async for text in answer:
                    delta = llm.ChoiceDelta(role="assistant", content=text)
                    self._event_ch.send_nowait(llm.ChatChunk(id=turn.id, delta=delta))


class Assistant(Agent):
    @property
    def chat_ctx(self) -> llm.ChatContext:
        """The journal is the history. On any change here, the session would start a reply over."""
        return llm.ChatContext.empty()


class Session(AgentSession[ActiveTurn]):
    def __init__(self, room_stt: RoomSTT, model: RoomLLM, room_tts: RoomTTS, playout: AudioOutput) -> None:
        super().__init__(
            vad=load_vad(),
            stt=room_stt,
            llm=model,
            tts=room_tts,
            userdata=model.active,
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
            # By default, the fourth failure in a row would leave the room deaf.
            conn_options=SessionConnectOptions(_ONCE, _ONCE, _ONCE, max_unrecoverable_errors=_NO_LIMIT),
            tts_text_transforms=None,
            aec_warmup_duration=None,
            user_away_timeout=None,
            # No words are on their way, and a closing agent holds the lease that its successor needs.
            session_close_transcript_timeout=0,
        )
        self.room_stt = room_stt
        self.output.audio = playout

    def emit(self, event: EventTypes, arg: AgentEvent) -> None:
        """Keeps no record. The framework's own has every event and message, for a report at the job's end."""
        rtc.EventEmitter.emit(self, event, arg)
        self.history.items.clear()

    async def start_in(self, room: rtc.Room) -> None:
        """Of the framework's room handling, only `lk.agent.state` is wanted: the rest serves one person."""
        options = room_io.RoomOptions(
            audio_input=False,
            audio_output=False,
            text_input=False,
            text_output=False,
            close_on_disconnect=False,
        )
        agent = Assistant(instructions="")
        await self.start(agent, room=room, room_options=options, record=False, session_host=False)
