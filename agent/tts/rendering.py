"""Makes a clause's sound on this box, a piece at a time, each in its turn among the rooms."""

from collections.abc import AsyncGenerator, Callable, Iterator

import onnxruntime

from agent.runtime.clock import now
from agent.runtime.scheduler import InferenceQueue
from agent.tts.engine import SAMPLE_RATE
from roomtone.cores import usable_cores

# A piece that is needed sooner than this counts as a first clause does. Shorter, and a busy box
# leaves a gap before it; longer, and other rooms' first clauses wait for sound that is in no hurry.
TIME_TO_RENDER_S = 0.6


def voice_queue(name: str) -> InferenceQueue:
    """A piece runs on its slot's thread, helped by the few that its model has for all of them."""
    return InferenceQueue(name, max(usable_cores() - 1, 1))


async def rendered(
    render: Callable[[onnxruntime.RunOptions], Iterator[bytes]], queue: InferenceQueue, due_at: float
) -> AsyncGenerator[bytes, None]:
    """Closing it stops the model."""
    run = onnxruntime.RunOptions()
    run.log_severity_level = 4
    try:
        pieces = render(run)
        while True:
            due_in_s = due_at - now() - TIME_TO_RENDER_S
            pcm = await queue.run(lambda: next(pieces, None), due_in_s=due_in_s)
            if pcm is None:
                return
            due_at = max(due_at, now()) + len(pcm) / 2 / SAMPLE_RATE
            yield pcm
    finally:
        run.terminate = True
