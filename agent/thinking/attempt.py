"""One request to the model: its clean text, or the fault that ended it."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from agent.thinking.endpoint import Endpoint
from agent.thinking.faults import Fault, ModelError
from agent.thinking.markup_filter import MarkupFilter
from agent.thinking.repetition import LoopGuard, Resumption
from agent.thinking.request import Body

# Above any reply of REPLY_TOKENS. It stops a server that ignores the cap.
_MAX_REPLY_CHARS = 2400


@dataclass(frozen=True)
class Patience:
    # Sooner, and a busy box says it before ordinary answers; later, and people ask again.
    holding_s: float = 3.0
    # For all of a turn's tries together. Loading a model from disk and reading a full history must fit.
    first_token_s: float = 30.0
    # A CPU needs this much more to encode a picture.
    picture_s: float = 30.0
    # Between two tokens. A box that is swapping pauses for seconds and then goes on.
    stall_s: float = 8.0
    # Of tokens with no word to say among them.
    thought_s: float = 15.0
    reply_s: float = 120.0
    # The longest pause between two tries, unless the server asks for more.
    pause_s: float = 1.0


class Attempt:
    def __init__(self, markup: MarkupFilter, said: str, say: Callable[[str], None]) -> None:
        self.text = ""
        self._markup = markup
        self._loop_guard = LoopGuard()
        self._resumption = Resumption(said)
        self._say = say
        self._wordless = ""
        self._reasoned = self._called_tool = self._hit_cap = False

    async def run(self, endpoint: Endpoint, body: Body, first_token_by: float, patience: Patience) -> None:
        """Raises ModelError unless a whole answer was said."""
        now = asyncio.get_running_loop().time
        overdue, first_token_at, last_word_at = Fault.NO_FIRST_TOKEN, None, None
        try:
            async with (
                asyncio.timeout_at(first_token_by) as deadline,
                contextlib.aclosing(endpoint.stream(body)) as deltas,
            ):
                async for delta in deltas:
                    self._hit_cap |= delta.hit_cap
                    # Empty chunks are how a stuck server keeps a connection open, so they buy no time.
                    if not (delta.text or delta.reasoning or delta.tool_call):
                        continue
                    self._reasoned |= delta.reasoning
                    self._called_tool |= delta.tool_call
                    first_token_at = first_token_at or now()
                    if self._pass_on(self._markup.feed(delta.text)):
                        last_word_at = now()
                    if self._markup.ended:
                        break
                    due, overdue = min(
                        (now() + patience.stall_s, Fault.STALLED),
                        ((last_word_at or first_token_at) + patience.thought_s, Fault.ENDLESS_THOUGHT),
                        (first_token_at + patience.reply_s, Fault.RUNAWAY),
                    )
                    if due <= now():  # A timer that is moved on every token would never get to fire.
                        raise ModelError(overdue)
                    deadline.reschedule(due)
        except TimeoutError:
            raise ModelError(overdue) from None
        self._pass_on(self._markup.flush(hit_cap=self._hit_cap))
        if self._called_tool or self._markup.awaits_tool:
            raise ModelError(Fault.WANTS_TOOL)
        if not self.text:
            raise ModelError(
                Fault.ONLY_THOUGHT if self._reasoned or self._markup.saw_thought else Fault.EMPTY
            )

    def _pass_on(self, text: str) -> bool:
        """Whether there was a word in it."""
        text = self._wordless + self._resumption.feed(self._loop_guard.feed(text))
        has_word = any(character.isalnum() for character in text)
        # A reply of only dots or emoji would be silence, so nothing counts until there is a word.
        self._wordless = "" if has_word or self.text else text
        if text and not self._wordless:
            self.text += text
            self._say(text)
        if self._loop_guard.looping or len(self.text) > _MAX_REPLY_CHARS:
            raise ModelError(Fault.RUNAWAY)
        return has_word
