"""One room's way into the plug-ins.

No function is called until `go_ahead` has returned, so none sees speculation, or speech that was
not for the assistant. Where there is no function, nothing waits for it.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from agent.audio.samples import Samples
from agent.llm.faults import SpokenFault
from agent.plugins.guard import Guarded, Skipped
from agent.plugins.loading import Plugins
from agent.plugins.sounds import as_samples, as_sound, pcm_at
from agent.plugins.turns import PluginTurn, report
from agent.stt.stream import HearingError, SttStream
from agent.tools.tool import Tool, TurnContext
from agent.tts.clauses import Clause
from agent.tts.engine import SAMPLE_RATE
from roomtone.events import Fault
from roomtone.plugins import DROP, Answer, Point, Sound

MOST_TEXT_CHARS = 20_000
MOST_SOUND_S = 120
# About a minute of sound. An output that is further behind loses what comes next.
MOST_WAITING = 1000

_Part = TypeVar("_Part")
_Waiting = asyncio.Queue[tuple[TurnContext, str | Sound]]


class Hooks:
    def __init__(self, plugins: Plugins, stt_stream: Callable[[], SttStream]) -> None:
        """`stt_stream` gives a fresh one, for sound that a hook has changed."""
        self.tools = plugins.tools
        self.screens_speech = "before_recognition" in plugins.at or "after_recognition" in plugins.at
        self.precedes_model = "before_model" in plugins.at
        self.follows_model = "after_model" in plugins.at
        self._plugins = plugins
        self._at = plugins.at
        self.answered_by = ""  # the plug-in, after `before_model` has returned an Answer
        self._stt_stream = stt_stream
        self._outputs: dict[Guarded, tuple[_Waiting, asyncio.Task[None]]] = {}
        self._reported: deque[tuple[Guarded, str]] = deque(maxlen=64)

    @property
    def skill_tools(self) -> list[Tool]:
        return [skill.tool for skill in self._plugins.skills]

    async def around_recognition(self, context: TurnContext, text: str, samples: Samples) -> str | None:
        """The words to go on with, or None if the request is dropped. `text` was read from `samples`."""
        if "before_recognition" in self._at:
            heard = as_sound(samples)
            sound = await self._through("before_recognition", context, heard)
            if sound is DROP:
                return None
            if sound != heard:
                try:
                    text = await self._read(sound)
                except HearingError as error:
                    fault = Fault(code="cannot_hear", message=error.message, remedy=error.remedy)
                    context.record(fault.model_copy(update={"turn_id": context.turn_id}))
        words = await self._through("after_recognition", context, text) if text.strip() else DROP
        return None if words is DROP else words.strip()

    async def before_model(self, context: TurnContext, text: str) -> str | Answer:
        """What to ask the model, or what to say in its place. A dropped request has an empty answer."""
        result = await self._through("before_model", context, text)
        return Answer("") if result is DROP else result

    def after_model(
        self, context: TurnContext, parts: AsyncGenerator[str | _Part, None]
    ) -> AsyncGenerator[str | _Part, None]:
        """Closing what this returns closes `parts`. No text comes of an answer that is dropped."""
        return self._whole_answer(context, parts) if "after_model" in self._at else parts

    async def before_voice(self, context: TurnContext, clause: Clause) -> Clause:
        if "before_voice" not in self._at or not clause.spoken:
            return clause
        spoken = await self._through("before_voice", context, clause.spoken)
        is_silent = spoken is DROP or not any(character.isalnum() for character in spoken)
        return replace(clause, spoken="" if is_silent else spoken)

    def after_voice(
        self, context: TurnContext, pcm: AsyncGenerator[bytes, None]
    ) -> AsyncGenerator[bytes, None]:
        return self._whole_sound(context, pcm) if "after_voice" in self._at else pcm

    def played(self, context: TurnContext, text: str, pcm: bytes) -> None:
        """Hands the outputs a clause that has begun to play, or sound that has been played, or both."""
        if text:
            self._send("text_output", context, text)
        if pcm:
            self._send("audio_output", context, Sound(pcm, SAMPLE_RATE))

    async def aclose(self) -> None:
        """The agent leaves an empty room straight after its answer, so the outputs get a moment to finish."""
        outputs = list(self._outputs.values())
        try:
            await asyncio.wait_for(asyncio.gather(*(waiting.join() for waiting, _ in outputs)), 0.5)
        except TimeoutError:
            pass
        finally:
            for _, task in outputs:
                task.cancel()

    async def _through(self, point: Point, context: TurnContext, value: str | Sound) -> Any:
        """Each hook is given what the one before it returned. DROP or an Answer ends the row."""
        if point not in self._at:
            return value
        await context.go_ahead()
        turn, check = PluginTurn(context), partial(_check, point, Sound if isinstance(value, Sound) else str)
        for hook in self._at[point]:
            try:
                result = await hook.call(check, turn, value)
            except Skipped as skipped:
                self._report(hook, context, skipped)
                continue
            if point == "before_model":
                self.answered_by = hook.plugin
            if isinstance(result, Answer):
                return result
            if result is DROP or (isinstance(result, str) and not result.strip()):
                return DROP
            value = value if result is None else result
        return value

    async def _read(self, sound: Sound) -> str:
        if not sound.pcm:
            return ""
        stt_stream = self._stt_stream()
        try:
            stt_stream.add(as_samples(sound))
            return (await stt_stream.read()).text
        finally:
            stt_stream.close()

    async def _whole_answer(
        self, context: TurnContext, parts: AsyncGenerator[str | _Part, None]
    ) -> AsyncGenerator[str | _Part, None]:
        written, failures = "", list[_Part]()
        async with aclosing(parts):
            async for part in parts:
                if isinstance(part, str):
                    written += part
                elif isinstance(part, SpokenFault):
                    failures.append(part)  # It is said after the words that came before it.
                else:
                    yield part
        if written.strip() and (text := await self._through("after_model", context, written)) is not DROP:
            yield text
        for failure in failures:
            yield failure

    async def _whole_sound(
        self, context: TurnContext, pcm: AsyncGenerator[bytes, None]
    ) -> AsyncGenerator[bytes, None]:
        async with aclosing(pcm):
            whole = b"".join([piece async for piece in pcm])
        sound = await self._through("after_voice", context, Sound(whole, SAMPLE_RATE)) if whole else DROP
        if sound is not DROP and (changed := pcm_at(SAMPLE_RATE, sound)):
            yield changed

    def _send(self, point: Point, context: TurnContext, value: str | Sound) -> None:
        for output in self._at.get(point, ()):
            if output not in self._outputs:
                waiting: _Waiting = asyncio.Queue(MOST_WAITING)
                self._outputs[output] = (waiting, asyncio.create_task(self._deliver(output, waiting)))
            try:
                self._outputs[output][0].put_nowait((context, value))
            except asyncio.QueueFull:
                self._report(output, context, output.fail("cannot keep up"))

    async def _deliver(self, output: Guarded, waiting: _Waiting) -> None:
        while True:
            context, value = await waiting.get()
            try:
                await output.call(lambda _: None, PluginTurn(context), value)
            except Skipped as skipped:
                self._report(output, context, skipped)
            waiting.task_done()

    def _report(self, function: Guarded, context: TurnContext, skipped: Skipped) -> None:
        """Once a turn, though some are called for every piece of it."""
        if (function, context.turn_id) not in self._reported:
            self._reported.append((function, context.turn_id))
            report(context, skipped)


def _check(point: Point, given: type, result: object) -> None:
    if result is None or result is DROP:
        return
    if isinstance(result, Answer) and point == "before_model":
        result = result.text
    if not isinstance(result, given):
        raise ValueError(f"{type(result).__name__}, not {given.__name__}, DROP or None")
    if isinstance(result, Sound) and result.seconds > MOST_SOUND_S:
        raise ValueError(f"more than {MOST_SOUND_S} s of sound")
    if isinstance(result, str) and len(result) > MOST_TEXT_CHARS:
        raise ValueError(f"more than {MOST_TEXT_CHARS} characters")
    if isinstance(result, str) and result.encode(errors="replace").decode() != result:
        raise ValueError("text that is not valid Unicode")
