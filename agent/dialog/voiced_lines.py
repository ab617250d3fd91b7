"""Makes lines of a reply that brings its own sound, so that it is played and cut short like any other."""

import asyncio
from collections.abc import AsyncGenerator

from agent.dialog.turn import Line, Reply
from agent.realtime.pacing import BYTES_PER_S, STEP, Pacing
from agent.realtime.voiced import Voiced
from agent.tts.clauses import Clause

# A piece is cut this long before it is due. Shorter, and a busy box leaves a gap before it.
LEAD_S = 1.0


class VoicedLines:
    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._pacing = Pacing()
        self._changed = asyncio.Event()

    def add(self, more: Voiced) -> None:
        self._pacing.add(more)
        self._changed.set()

    def end(self) -> None:
        self._pacing.is_complete = True
        self._changed.set()

    async def sound(self, *, is_heard: bool) -> AsyncGenerator[tuple[bytes, Line], None]:
        """With nobody to hear it, the words pass at once."""
        lines: list[Line] = []
        made = 0
        while piece := await self._next():
            if piece.text or not lines or lines[-1].clause.written:
                lines.append(Line(self._reply, Clause(piece.text, piece.text.strip(), False), "answer"))
                self._reply.lines.append(lines[-1])
                self._reply.reach("first_clause")
            pcm = piece.pcm if is_heard and piece.pcm else bytes(STEP)
            made += len(pcm)
            yield pcm, lines[-1]
            while made - sum(line.played for line in lines) > LEAD_S * BYTES_PER_S:
                await asyncio.sleep(0.05)

    async def _next(self) -> Voiced | None:
        while not (piece := self._pacing.take()) and not self._pacing.is_complete:
            self._changed.clear()
            await self._changed.wait()
        return piece
