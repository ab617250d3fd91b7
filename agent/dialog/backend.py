"""Puts a request to the back end that a room has chosen, and to the next if that one fails."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from agent.audio.samples import SAMPLE_RATE, Samples, as_pcm
from agent.audio.wav import as_wav
from agent.llm.client import LlmClient, WaitPhrase
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Prompt
from agent.plugins.hooks import Hooks
from agent.realtime.realtime import Realtime, is_realtime
from agent.realtime.voiced import Voiced
from agent.tools.tool import TurnContext
from agent.tools.toolbox import Toolbox
from roomtone import backends
from roomtone.events import Fault
from roomtone.model_choice import SMALL_MODEL
from roomtone.rooms import RoomSettings
from roomtone.settings import Settings

Part = str | Voiced | WaitPhrase | SpokenFault
# All that Gemma's audio encoder takes. A longer request goes as text.
GEMMA_HEARS_S = 30


class Backend:
    def __init__(self, box: Settings, llm_client: LlmClient, toolbox: Toolbox, hooks: Hooks) -> None:
        self._box = box
        self._llm_client = llm_client
        self._toolbox = toolbox
        self._hooks = hooks
        self._realtime = Realtime(box, toolbox)

    def is_text_model(self, room: RoomSettings) -> bool:
        return not is_realtime(self._in_order(room)[0])

    @property
    def can_judge(self) -> bool:
        """Whether its verdict on overheard words is worth having. The small model only parrots "IGNORE"."""
        return not self._llm_client.model_name.endswith(SMALL_MODEL)  # It runs under a prefix.

    async def reply(
        self, prompt: Prompt, sound: Samples | None, context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        # A service's session holds the room's talk and all its tools, and cannot take up another's calls.
        is_for_own_model = context.is_guest or context.earlier_calls
        *earlier, last = ["pipeline"] if is_for_own_model else self._in_order(context.settings)
        for backend in (*earlier, last):
            may_pass_on = backend != last and is_realtime(backend)
            async with aclosing(self._reply_of(backend, prompt, sound, context)) as parts:
                async for part in parts:
                    # After a tool has run, another back end would run it again.
                    if may_pass_on and isinstance(part, SpokenFault) and part.code != "broke_off":
                        fault = Fault(code=part.code, message=part.message, remedy=part.remedy)
                        context.record(fault.model_copy(update={"turn_id": context.turn_id}))
                        break
                    may_pass_on = may_pass_on and isinstance(part, WaitPhrase)
                    yield part
                else:
                    return

    def opinion(self, prompt: Prompt) -> AsyncGenerator[str | WaitPhrase | SpokenFault, None]:
        """From the box's own model, with no tools."""
        return self._llm_client.reply(prompt)

    async def warm(self, prompt: Prompt, room: RoomSettings) -> None:
        if self.is_text_model(room):
            await self._llm_client.warm(self._toolbox.offer(prompt))

    async def read_ahead(self, prompt: Prompt, room: RoomSettings) -> None:
        """Words that may be no request stay on the LAN."""
        if self.is_text_model(room) and self._llm_client.is_local:
            await self._llm_client.read_ahead(self._toolbox.offer(prompt))

    async def aclose(self) -> None:
        await self._realtime.aclose()

    def _in_order(self, room: RoomSettings) -> list[str]:
        usable = [row.id for row in backends.in_use(self._box, "backend", room)] or ["pipeline"]
        return sorted(usable, key=lambda backend: is_realtime(backend) and self._realtime.is_resting(backend))

    def _reply_of(
        self, backend: str, prompt: Prompt, sound: Samples | None, context: TurnContext
    ) -> AsyncGenerator[Part, None]:
        if is_realtime(backend):
            return self._realtime.reply(backend, prompt, sound, context)
        if backend == "gemma-audio" and sound is not None and len(sound) <= GEMMA_HEARS_S * SAMPLE_RATE:
            prompt = replace(prompt, audio=as_wav(as_pcm(sound), SAMPLE_RATE))
        return self._hooks.after_model(context, self._toolbox.reply(prompt, context))
