# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["pipecat-ai[livekit,whisper,piper]==1.15.0"]
# ///
"""A Pipecat bot for one conversation. The benchmark starts it, and reads its marks from stdout.

Its settings are Pipecat's defaults, which are already those for a quick answer: Silero with a 0.2 s
stop, and smart-turn v3. Only the output queue is shorter, so that it can be silenced at once.
"""

import asyncio
import json
import sys
import time
from pathlib import Path

from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.observers.base_observer import BaseObserver, FramePushed
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.livekit.transport import LiveKitParams, LiveKitTransport
from pipecat.workers.runner import WorkerRunner

MARKS = {
    frames.TranscriptionFrame: "words",
    frames.LLMFullResponseStartFrame: "thinking",
    frames.BotStartedSpeakingFrame: "speaking",
    frames.BotStoppedSpeakingFrame: "listening",
    frames.InterruptionFrame: "listening",
}


def mark(name: str) -> None:
    print(json.dumps({"mark": name, "at": time.time()}), flush=True)


class Marker(BaseObserver):
    def __init__(self) -> None:
        super().__init__()
        self._seen: set[int] = set()

    async def on_push_frame(self, data: FramePushed) -> None:
        if (name := MARKS.get(type(data.frame))) and data.frame.id not in self._seen:
            self._seen.add(data.frame.id)
            mark(name)


async def main(setup: dict) -> None:
    logger.remove()
    logger.add(sys.stderr, level="WARNING")
    voice = Path(setup["voice"])
    params = LiveKitParams(audio_in_enabled=True, audio_out_enabled=True, audio_out_queue_size_ms=200)
    transport = LiveKitTransport(setup["livekit_url"], setup["token"], setup["room"], params)
    stt = WhisperSTTService(
        device="cpu", compute_type="int8", settings=WhisperSTTService.Settings(model=setup["whisper"])
    )
    llm = OpenAILLMService(
        api_key="none",
        base_url=setup["model"]["url"],
        settings=OpenAILLMService.Settings(model=setup["model"]["name"], system_instruction=setup["prompt"]),
    )
    tts = PiperTTSService(download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem))
    user, assistant = LLMContextAggregatorPair(
        LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    pipeline = Pipeline([transport.input(), stt, user, llm, tts, transport.output(), assistant])
    worker = PipelineWorker(pipeline, observers=[Marker()], enable_rtvi=False, idle_timeout_secs=None)

    @transport.event_handler("on_data_received")
    async def interrupt(*_: object) -> None:
        await worker.queue_frame(frames.InterruptionFrame())

    @worker.event_handler("on_pipeline_started")
    async def started(*_: object) -> None:
        mark("ready")

    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main(json.loads(sys.argv[1])))
