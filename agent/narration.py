"""Turns a reply's text into frames of sound, each marked with the line that it says."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from contextlib import aclosing

from livekit import rtc

from agent.lanes import CORES
from agent.line_queue import LineQueue
from agent.playout import BYTES_PER_S, LINE
from agent.plugins import Hooks
from agent.realtime.playing import VoicedLines
from agent.realtime.voiced import Voiced
from agent.speaking import SAMPLE_RATE, Clause, ClauseStream, VoiceError, Voices
from agent.turn import Kind, Line, Reply
from roomtone.events import Fault
from roomtone.rooms import RoomSettings

# A line with no sound still passes through the track, so that its text shows in its place.
_NO_SOUND = bytes(BYTES_PER_S // 100)
# A line is begun this long before it is due. Shorter, and a busy box leaves a gap before it.
LEAD_S = 1.2
LEAD_PER_WORD_S = 0.1


class Words(str):
    """Text that remembers its reply on the way from the session's model node to its voice node."""

    reply: Reply
    kind: Kind
    voiced: Voiced | None  # if it brings its own sound; the text then only keeps the session from dropping it

    def __new__(cls, text: str, reply: Reply, kind: Kind, voiced: Voiced | None = None) -> "Words":
        words = super().__new__(cls, text)
        words.reply, words.kind, words.voiced = reply, kind, voiced
        return words


class Narration:
    def __init__(
        self,
        voices: Voices,
        settings: Callable[[], RoomSettings],
        has_listener: Callable[[], bool],
        hooks: Hooks,
    ) -> None:
        self._voices = voices
        self._settings = settings
        self._has_listener = has_listener
        self._hooks = hooks

    async def frames(self, text: AsyncIterable[str]) -> AsyncGenerator[rtc.AudioFrame, None]:
        lines = LineQueue()
        # On its own, since where a clause is cut depends on when its words arrive.
        cutter = asyncio.create_task(self._cut(text, lines))
        settings, has_voice, made, starts_sentence = self._settings(), True, 0, False
        try:
            while line := await lines.get():
                if isinstance(line, VoicedLines):
                    async for pcm, part in line.sound(is_heard=self._has_listener()):
                        made += len(pcm)
                        yield _frame(pcm, part)
                    continue
                await _until_needed(line, made)
                settings = self._settings() if starts_sentence else settings
                context = line.reply.context
                if context and (CORES.is_strained or not self._voices.is_local(settings)):
                    await context.go_ahead()
                if has_voice and self._has_listener():
                    await lines.extend(line, self._voices.batching(settings), _unplayed_s(line, made))
                starts_sentence, made_before = line.clause.ends_sentence, made
                if context:
                    line.clause = await self._hooks.before_voice(context, line.clause)
                line.reply.lines.append(line)
                try:
                    if has_voice and self._has_listener():
                        sound = self._voices.speak(line.clause, settings, due_in_s=_unplayed_s(line, made))
                        sound = self._hooks.after_voice(context, sound) if context else sound
                        async with aclosing(sound):
                            async for pcm in sound:
                                made += len(pcm)
                                yield _frame(pcm, line)
                except VoiceError as error:
                    has_voice = False
                    line.reply.faults.append(
                        Fault(code="no_voice", message=error.message, remedy=error.remedy)
                    )
                if made == made_before:
                    yield _frame(_NO_SOUND, line)
            await cutter
        finally:
            cutter.cancel()

    async def _cut(self, text: AsyncIterable[str], lines: LineQueue) -> None:
        clauses: ClauseStream | None = None
        voiced: VoicedLines | None = None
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
                if clauses and last and (words.kind != last.kind or words.voiced):
                    put(clauses.flush())
                    clauses = None
                last = words
                if words.voiced:
                    if not voiced:
                        lines.put_nowait(voiced := VoicedLines(words.reply))
                    voiced.add(words.voiced)
                    continue
                if voiced:
                    voiced.end()
                    voiced = None
                clauses = clauses or ClauseStream(self._settings().language, self._settings().rate)
                put(clauses.feed(words))
                if words.kind == "holding":
                    put(clauses.flush())
                    clauses = None
            if clauses:
                put(clauses.flush())
        finally:
            if voiced:
                voiced.end()
            lines.put_nowait(None)


async def _until_needed(line: Line, made: int) -> None:
    """Sound made early may never be heard, or be wanted in another voice."""
    lead_s = LEAD_S + LEAD_PER_WORD_S * len(line.clause.spoken.split())
    while _unplayed_s(line, made) > lead_s:
        await asyncio.sleep(0.05)


def _unplayed_s(line: Line, made: int) -> float:
    return (made - sum(earlier.played for earlier in line.reply.lines)) / BYTES_PER_S


def _frame(pcm: bytes, line: Line) -> rtc.AudioFrame:
    return rtc.AudioFrame(pcm, SAMPLE_RATE, 1, len(pcm) // 2, userdata={LINE: line})
