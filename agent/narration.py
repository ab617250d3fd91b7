"""Turns a reply's text into frames of sound, each marked with the line that it says."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from contextlib import aclosing

from livekit import rtc

from agent.playout import LINE
from agent.speaking import SAMPLE_RATE, Clause, ClauseStream, VoiceError, Voices
from agent.turn import Kind, Line, Reply
from roomtone.events import Fault
from roomtone.rooms import RoomSettings

# A line with no sound still passes through the track, so that its text shows in its place.
_NO_SOUND = bytes(2 * SAMPLE_RATE // 100)


class Words(str):
    """Text that remembers its reply on the way from the session's model node to its voice node."""

    reply: Reply
    kind: Kind

    def __new__(cls, text: str, reply: Reply, kind: Kind) -> "Words":
        words = super().__new__(cls, text)
        words.reply, words.kind = reply, kind
        return words


class Narration:
    def __init__(
        self, voices: Voices, settings: Callable[[], RoomSettings], has_listener: Callable[[], bool]
    ) -> None:
        self._voices = voices
        self._settings = settings
        self._has_listener = has_listener

    async def frames(self, text: AsyncIterable[str]) -> AsyncGenerator[rtc.AudioFrame, None]:
        lines: asyncio.Queue[Line | None] = asyncio.Queue()
        # On its own, since where a clause is cut depends on when its words arrive.
        cutter = asyncio.create_task(self._cut(text, lines))
        settings, is_first, has_voice = self._settings(), True, True
        try:
            while line := await lines.get():
                line.reply.lines.append(line)
                is_silent = True
                if has_voice and self._has_listener():
                    try:
                        async with aclosing(
                            self._voices.speak(line.clause, settings, first=is_first)
                        ) as sound:
                            async for pcm in sound:
                                is_silent = is_first = False
                                yield _frame(pcm, line)
                    except VoiceError as error:
                        has_voice = False
                        line.reply.faults.append(
                            Fault(code="no_voice", message=error.message, remedy=error.remedy)
                        )
                if is_silent:
                    yield _frame(_NO_SOUND, line)
                else:
                    await self._keep_pace(line)
                if line.clause.ends_sentence:
                    settings = self._settings()
            await cutter
        finally:
            cutter.cancel()

    async def _keep_pace(self, newest: Line) -> None:
        """Makes no more than one line ahead: the rest may never be heard, or be wanted in another voice."""
        earlier = newest.reply.lines[-2:-1]
        while earlier and (not earlier[0].size or earlier[0].played < earlier[0].size):
            await asyncio.sleep(0.05)

    async def _cut(self, text: AsyncIterable[str], lines: asyncio.Queue[Line | None]) -> None:
        clauses: ClauseStream | None = None
        last: Words | None = None

        def put(ready: list[Clause]) -> None:
            for clause in ready:
                assert last is not None
                if last.kind != "holding":
                    last.reply.reach("first_clause")
                lines.put_nowait(Line(last.reply, clause, last.kind))

        try:
            async for words in text:
                assert isinstance(words, Words)
                if clauses and last and words.kind != last.kind:
                    put(clauses.flush())
                    clauses = None
                last = words
                clauses = clauses or ClauseStream(self._settings().language, self._settings().rate)
                put(clauses.feed(words))
                if words.kind == "holding":
                    put(clauses.flush())
                    clauses = None
            if clauses:
                put(clauses.flush())
        finally:
            lines.put_nowait(None)


def _frame(pcm: bytes, line: Line) -> rtc.AudioFrame:
    return rtc.AudioFrame(pcm, SAMPLE_RATE, 1, len(pcm) // 2, userdata={LINE: line})
