"""Makes a clause's sound on this box, a piece at a time, each in its turn among the rooms."""

import time
from collections.abc import AsyncGenerator, Callable, Iterator

import onnxruntime

from agent.lanes import Lanes
from agent.speaking.engine import SAMPLE_RATE
from roomtone.cores import usable_cores

# A piece that is needed sooner than this counts as a first clause does. Shorter, and a busy box
# leaves a gap before it; longer, and other rooms' first clauses wait for sound that is in no hurry.
TIME_TO_RENDER_S = 0.6
# A room asks for its next piece this soon after it has one.
_NEXT_PIECE_S = 0.03


def voice_lanes(name: str) -> Lanes:
    return Lanes(name, voice_width(), kept_s=_NEXT_PIECE_S)


def voice_width(*, is_helped: bool = True) -> int:
    """A piece runs on its lane's thread, helped by the few that its model may have for all of them."""
    return max(usable_cores() - is_helped, 1)


async def rendered(
    render: Callable[[onnxruntime.RunOptions], Iterator[bytes]],
    lanes: Lanes,
    due_at: float,
    *,
    can_resume: bool = False,
) -> AsyncGenerator[bytes, None]:
    """Closing it stops the model. One that `can_resume` is also stopped for other rooms, once a piece."""
    run = onnxruntime.RunOptions()
    run.log_severity_level = 4

    def stop() -> None:
        run.terminate = True

    try:
        pieces = render(run)
        while True:
            may_stop, run.terminate = can_resume and not run.terminate, False
            due_in_s = due_at - time.monotonic() - TIME_TO_RENDER_S
            pcm = await lanes.run(
                lambda: next(pieces, None), due_in_s=due_in_s, stop=stop if may_stop else None
            )
            if pcm is None:
                return
            due_at = max(due_at, time.monotonic()) + len(pcm) / 2 / SAMPLE_RATE
            yield pcm
    finally:
        stop()
