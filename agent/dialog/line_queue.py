"""A reply's lines, between where they are cut and where they are voiced."""

import asyncio
from collections import deque
from contextlib import suppress

from agent.dialog.turn import Line
from agent.dialog.voiced_lines import VoicedLines
from agent.tts.allowance import Batching
from agent.tts.clauses import Clause

# A request is sent while this much sound is still to be played. Less, and a slow answer leaves a gap.
_ROUND_TRIP_S = 1.0


class LineQueue:
    """None ends the reply."""

    def __init__(self) -> None:
        self._waiting: deque[Line | VoicedLines | None] = deque()
        self._has_grown = asyncio.Event()

    def put_nowait(self, line: Line | VoicedLines | None) -> None:
        self._waiting.append(line)
        self._has_grown.set()

    async def get(self) -> Line | VoicedLines | None:
        await self._next()
        return self._waiting.popleft()

    async def extend(self, line: Line, batching: Batching | None, unplayed_s: float) -> None:
        """Joins the following lines onto this one, where each would cost a request or a wait."""
        if not batching or line.kind == "holding":
            return
        wait_s = unplayed_s - _ROUND_TRIP_S if line.reply.lines else batching.first_wait_s
        with suppress(TimeoutError):
            async with asyncio.timeout(max(wait_s, 0)):
                while isinstance(more := await self._next(), Line) and more.kind == line.kind:
                    joined = _joined(line.clause, more.clause)
                    if len(joined.spoken) > batching.most_chars:
                        return
                    line.clause = joined
                    self._waiting.popleft()

    async def _next(self) -> Line | VoicedLines | None:
        while not self._waiting:
            self._has_grown.clear()
            await self._has_grown.wait()
        return self._waiting[0]


def _joined(first: Clause, second: Clause) -> Clause:
    spoken = f"{first.spoken} {second.spoken}".strip()
    return Clause(first.written + second.written, spoken, (second if second.spoken else first).ends_sentence)
