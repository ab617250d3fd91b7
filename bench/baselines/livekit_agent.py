"""A LiveKit agent, `stock` or `tuned`. The benchmark starts it, and reads its marks from stdout."""

import asyncio
import json
import os
import re
import sys
import time
from pathlib import Path

import numpy as np
from livekit.agents import (
    Agent,
    AgentServer,
    AgentSession,
    FlushSentinel,
    JobContext,
    JobExecutorType,
    function_tool,
    inference,
    room_io,
)
from livekit.plugins import openai, silero
from piper import PiperVoice

from agent.stt.whisper.transcriber import Whisper
from bench.baselines.livekit_parts import BatchWhisper, Piper


def mark(name: str) -> None:
    print(json.dumps({"mark": name, "at": time.time()}), flush=True)


class Stock:
    """The voice quickstart with local parts, and every setting left alone."""

    def __init__(self, whisper: Whisper) -> None:
        self.stt = lambda: BatchWhisper(whisper, full_window=True)
        self.vad = silero.VAD.load()
        self.agent = Agent
        self.room_options = room_io.RoomOptions()

    def session_options(self) -> dict:
        return {"turn_handling": {"turn_detection": inference.TurnDetector(version="v1-mini")}}


class FirstClauseAgent(Agent):
    """Sends the first clause to the voice at its comma, without waiting for the sentence."""

    async def llm_node(self, chat_ctx, tools, model_settings):
        flushed = False
        async for chunk in Agent.default.llm_node(self, chat_ctx, tools, model_settings):
            yield chunk
            text = chunk.delta.content if chunk.delta else None
            if not flushed and text and re.search(r"[,.!?;:]\s*$", text):
                flushed = True
                yield FlushSentinel()


class Tuned:
    """Every documented setting that shortens the wait, and roomtone's recogniser."""

    def __init__(self, whisper: Whisper) -> None:
        self.stt = lambda: BatchWhisper(whisper, full_window=False)
        self.vad = inference.VAD(min_silence_duration=0.25)  # The turn detector refuses less.
        self.agent = FirstClauseAgent
        microphone = room_io.AudioInputOptions(sample_rate=16000, frame_size_ms=10, auto_gain_control=False)
        self.room_options = room_io.RoomOptions(audio_input=microphone)

    def session_options(self) -> dict:
        return {
            "aec_warmup_duration": None,
            "turn_handling": {
                "turn_detection": inference.TurnDetector(version="v1-mini"),
                # The longest wait that is of use: it outlasts a 1.2 s pause and the next word's onset.
                "endpointing": {"min_delay": 0.25, "max_delay": 1.5},
                "interruption": {"mode": "vad"},
                "preemptive_generation": {"enabled": True, "preemptive_tts": True},
            },
        }


async def _done(raw_arguments: dict[str, object]) -> str:
    return "Done."


async def converse(ctx: JobContext, recipe: Stock | Tuned, voice: PiperVoice, setup: dict) -> None:
    model = json.loads(ctx.job.metadata)
    session = AgentSession(
        stt=recipe.stt(),
        llm=openai.LLM(model=model["name"], base_url=model["url"], api_key="none"),
        tts=Piper(voice),
        vad=recipe.vad,
        **recipe.session_options(),
    )
    session.on("user_input_transcribed", lambda event: event.is_final and mark("words"))
    session.on("agent_state_changed", lambda event: mark(event.new_state))
    session.on("close", lambda _: ctx.shutdown())
    ctx.room.on("data_received", lambda packet: packet.topic == "interrupt" and session.interrupt(force=True))
    tools = [function_tool(_done, raw_schema=schema) for schema in setup["tools"]]
    agent = recipe.agent(instructions=setup["prompt"], tools=tools)
    await session.start(agent, room=ctx.room, room_options=recipe.room_options, record=False)


async def main(name: str, setup: dict) -> None:
    whisper = Whisper(Path(setup["whisper"]), threads=os.cpu_count())
    voice = PiperVoice.load(setup["voice"])
    whisper.read(np.zeros(16000, np.float32), full_window=name == "stock")
    list(voice.synthesize("Warm."))
    recipe = {"stock": Stock, "tuned": Tuned}[name](whisper)
    # With a process for each job, a spare one would load its models while the first turns are timed.
    server = AgentServer(
        job_executor_type=JobExecutorType.THREAD,
        host="127.0.0.1",
        port=0,
        load_fnc=lambda: 0.0,
        http_proxy=None,
    )

    @server.rtc_session(agent_name=name)
    async def entrypoint(ctx: JobContext) -> None:
        await converse(ctx, recipe, voice, setup)

    server.on("worker_registered", lambda *_: mark("ready"))
    await server.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
