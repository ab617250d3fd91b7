"""The session's TTS: turns a reply's text into frames of sound, each marked with the line that it says."""

import asyncio
import sys
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from contextlib import aclosing
from typing import Any

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, APIConnectOptions, tts

from agent.dialog.line_queue import LineQueue
from agent.dialog.turn import BYTES_PER_S, LINE, ActiveTurn, Cue, Line, Reply
from agent.dialog.voiced_lines import VoicedLines
from agent.plugins.hooks import Hooks
from agent.runtime.scheduler import SCHEDULER
from agent.tts.allowance import Batching
from agent.tts.clauses import Clause, ClauseStream
from agent.tts.engine import SAMPLE_RATE, PcmStream, VoiceError, begin_pcm, push_pcm
from agent.tts.voices import Voices
from roomtone.events import Fault
from roomtone.rooms import RoomSettings

# A line with no sound still passes through the track, so that its text shows in its place.
_NO_SOUND = bytes(BYTES_PER_S // 100)
# Each such line takes its 10 ms, so those that nobody hears are joined.
_UNHEARD = Batching(most_chars=sys.maxsize)
# A line is begun this long before it is due. Shorter, and a busy box leaves a gap before it.
LEAD_S = 1.2
LEAD_PER_WORD_S = 0.1


class RoomTTS(tts.TTS[Any]):
    def __init__(
        self,
        active: ActiveTurn,
        voices: Voices,
        settings: Callable[[], RoomSettings],
        has_listener: Callable[[], bool],
        hooks: Hooks,
    ) -> None:
        super().__init__(
            capabilities=tts.TTSCapabilities(streaming=True), sample_rate=SAMPLE_RATE, num_channels=1
        )
        self._active = active
        self._voices = voices
        self._settings = settings
        self._has_listener = has_listener
        self._hooks = hooks

    def synthesize(self, text: str, **_: Any) -> tts.ChunkedStream:
        return PcmStream(self, text, self._voices.speak(Clause(text, text, True), self._settings()))

    def stream(
        self, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> tts.SynthesizeStream:
        return _Stream(self, self._active, conn_options)

    async def sound(self, reply: Reply, cues: AsyncIterable[Cue]) -> AsyncGenerator[tuple[bytes, Line], None]:
        lines = LineQueue()
        # On its own, since where a clause is cut depends on when its words arrive.
        cutter = asyncio.create_task(self._cut(reply, cues, lines))
        settings, has_voice, made, starts_sentence = self._settings(), True, 0, False
        try:
            while line := await lines.get():
                if isinstance(line, VoicedLines):
                    async for pcm, part in line.sound(is_heard=self._has_listener()):
                        made += len(pcm)
                        yield pcm, part
                    continue
                await _until_needed(line, made)
                settings = self._settings() if starts_sentence else settings
                context = reply.context
                if context and (SCHEDULER.is_strained or not self._voices.is_local(settings)):
                    await context.go_ahead()
                if not self._has_listener():
                    await lines.extend(line, _UNHEARD, 0)
                elif has_voice:
                    await lines.extend(line, self._voices.batching(settings), _unplayed_s(line, made))
                starts_sentence, made_before = line.clause.ends_sentence, made
                if context:
                    line.clause = await self._hooks.before_voice(context, line.clause)
                reply.lines.append(line)
                try:
                    if has_voice and self._has_listener():
                        sound = self._voices.speak(line.clause, settings, due_in_s=_unplayed_s(line, made))
                        sound = self._hooks.after_voice(context, sound) if context else sound
                        async with aclosing(sound):
                            async for pcm in sound:
                                made += len(pcm)
                                yield pcm, line
                except VoiceError as error:
                    has_voice = False
                    reply.faults.append(Fault(code="no_voice", message=error.message, remedy=error.remedy))
                if made == made_before:
                    yield _NO_SOUND, line
            await cutter
        finally:
            cutter.cancel()

    async def _cut(self, reply: Reply, cues: AsyncIterable[Cue], lines: LineQueue) -> None:
        clauses: ClauseStream | None = None
        voiced: VoicedLines | None = None
        last: Cue | None = None

        def put(ready: list[Clause]) -> None:
            for clause in ready:
                assert last is not None
                if last.kind != "holding":
                    reply.reach("first_clause")
                lines.put_nowait(Line(reply, clause, last.kind))

        try:
            async for cue in cues:
                if clauses and last and (cue.kind != last.kind or cue.voiced):
                    put(clauses.flush())
                    clauses = None
                last = cue
                if cue.voiced:
                    if not voiced:
                        lines.put_nowait(voiced := VoicedLines(reply))
                    voiced.add(cue.voiced)
                    continue
                if voiced:
                    voiced.end()
                    voiced = None
                clauses = clauses or ClauseStream(self._settings().language, self._settings().rate)
                put(clauses.feed(cue.text))
                if cue.kind == "holding":
                    put(clauses.flush())
                    clauses = None
            if clauses:
                put(clauses.flush())
        finally:
            if voiced:
                voiced.end()
            lines.put_nowait(None)


class _Stream(tts.SynthesizeStream):
    _tts: RoomTTS

    def __init__(self, room_tts: RoomTTS, active: ActiveTurn, conn_options: APIConnectOptions) -> None:
        super().__init__(tts=room_tts, conn_options=conn_options)
        self._active = active
        # The emitter makes new frames, so their lines wait here: one for every 10 ms.
        self._lines: deque[Line] = deque()

    async def __anext__(self) -> tts.SynthesizedAudio:
        while True:
            audio = await super().__anext__()
            if self._lines:
                for _ in range(2 * audio.frame.samples_per_channel // len(_NO_SOUND)):
                    audio.frame.userdata[LINE] = self._lines.popleft()
                return audio

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        begin_pcm(output_emitter, stream=True)
        first = await anext(self._input_ch, None)
        self._mark_started()
        if turn := self._active.turn:
            async with aclosing(self._tts.sound(turn.reply, self._cues(turn.reply, first))) as sound:
                async for pcm, line in sound:
                    pcm += bytes(-len(pcm) % len(_NO_SOUND))
                    self._lines.extend([line] * (len(pcm) // len(_NO_SOUND)))
                    push_pcm(output_emitter, pcm)
        push_pcm(output_emitter, _NO_SOUND)  # It is not played. To the framework, no sound is a failure.

    async def _cues(self, reply: Reply, text: object) -> AsyncGenerator[Cue, None]:
        """Text that the reply has no cue for is the end, or is left from a draft that was thrown away."""
        while reply.cues and reply.cues[0].text == text:
            yield reply.cues.popleft()
            text = await anext(self._input_ch, None)


async def _until_needed(line: Line, made: int) -> None:
    """Sound made early may never be heard, or be wanted in another voice."""
    lead_s = LEAD_S + LEAD_PER_WORD_S * len(line.clause.spoken.split())
    while _unplayed_s(line, made) > lead_s:
        await asyncio.sleep(0.05)


def _unplayed_s(line: Line, made: int) -> float:
    return (made - sum(earlier.played for earlier in line.reply.lines)) / BYTES_PER_S
