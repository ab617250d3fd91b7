"""One request to the model: its clean text and its tool calls, or the fault that ended it."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Collection
from dataclasses import dataclass

from agent.llm.calls import ToolCall, assembled
from agent.llm.chunks import CallFragment, Delta
from agent.llm.copied_calls import Reading
from agent.llm.ending import Ending
from agent.llm.faults import ErrorKind, ModelError
from agent.llm.leaked_calls import is_marked, leaked_calls, words_after_calls
from agent.llm.markup_filter import MarkupFilter
from agent.llm.repetition import LoopGuard, Resumption
from agent.llm.request import Body

# Above any reply of REPLY_TOKENS. It stops a server that ignores the cap.
_MAX_REPLY_CHARS = 2400
_MAX_CALL_PIECES = 10_000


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
    def __init__(
        self,
        markup: MarkupFilter,
        said: str,
        say: Callable[[str], None],
        tools: Collection[str],
        closing: str,
    ) -> None:
        """`tools` names those that it may call. `closing` ends a reply that runs into the cap."""
        self.text = ""
        self.calls: list[ToolCall] = []
        self._tools, self._closing = tools, closing
        self._fragments: list[CallFragment] = []
        self._ending = Ending()
        self._markup = markup
        self._loop_guard = LoopGuard()
        self._resumption = Resumption(said)
        self._say = say
        self._wordless = ""
        self._reasoned = self._hit_cap = False

    async def run(
        self, stream: AsyncGenerator[Delta, None], body: Body, first_token_by: float, patience: Patience
    ) -> None:
        """Raises ModelError unless a whole answer was said, or tools were called."""
        now = asyncio.get_running_loop().time
        overdue, first_token_at, last_word_at = ErrorKind.NO_FIRST_TOKEN, None, None
        try:
            async with (
                asyncio.timeout_at(first_token_by) as deadline,
                contextlib.aclosing(stream) as deltas,
            ):
                async for delta in deltas:
                    self._hit_cap |= delta.hit_cap
                    # Empty chunks are how a stuck server keeps a connection open, so they buy no time.
                    if not (delta.text or delta.reasoning or delta.tool_call):
                        continue
                    self._reasoned |= delta.reasoning
                    self._fragments += delta.tool_call
                    first_token_at = first_token_at or now()
                    if self._pass_on(self._markup.feed(delta.text)) or self._is_calling():
                        last_word_at = now()
                    if (
                        len(self._fragments) > _MAX_CALL_PIECES
                        or len(self._markup.call_text) > _MAX_CALL_PIECES
                    ):
                        raise ModelError(ErrorKind.RUNAWAY)
                    if self._markup.ended:
                        break
                    due, overdue = min(
                        (now() + patience.stall_s, ErrorKind.STALLED),
                        ((last_word_at or first_token_at) + patience.thought_s, ErrorKind.ENDLESS_THOUGHT),
                        (first_token_at + patience.reply_s, ErrorKind.RUNAWAY),
                    )
                    if due <= now():  # A timer that is moved on every token would never get to fire.
                        raise ModelError(overdue)
                    deadline.reschedule(due)
        except TimeoutError:
            raise ModelError(overdue) from None
        self._pass_on(self._markup.flush(hit_cap=self._hit_cap))
        wants_tool = bool(self._fragments or self._markup.awaits_tool)
        if wants_tool and self._tools:
            wants_tool = self._take_calls(Reading.of(body))
        if not (self.text or wants_tool):
            raise ModelError(
                ErrorKind.ONLY_THOUGHT if self._reasoned or self._markup.saw_thought else ErrorKind.EMPTY
            )
        is_cut = self._hit_cap and not wants_tool
        if rest := self._ending.cut_short(self._closing) if is_cut else self._ending.flush():
            self._say(rest)
        if wants_tool and not self.calls:
            raise ModelError(ErrorKind.WANTS_TOOL)

    def _take_calls(self, reading: Reading) -> bool:
        """Keeps the calls that are the model's own. False if it was only reading aloud."""
        if self._fragments:
            calls = assembled(self._fragments, hit_cap=self._hit_cap)
            self.calls = [call for call in calls if not reading.spells_out(call)]
            return True
        text = self._markup.call_text
        # Text that only looks like a call may be anything, so it must name a tool that there is.
        calls = [call for call in leaked_calls(text) if call.name in self._tools]
        # Bare JSON in the midst of an answer about a result is a quotation, however well the result hid it.
        is_quoted = bool(reading.results and self.text) and not is_marked(text)
        if calls and not is_quoted and not any(map(reading.may_have_given, calls)):
            self.calls = calls
            return True
        after = MarkupFilter()
        rest = after.feed(words_after_calls(text)) + after.flush()
        if not reading.holds(f"{self.text} {rest}"):
            return True
        self._pass_on(rest if self.text[-1:].isspace() else f" {rest}".rstrip())
        return False

    def _is_calling(self) -> bool:
        return bool(self._tools and (self._fragments or self._markup.call_text))

    def _pass_on(self, text: str) -> bool:
        """Whether there was a word in it."""
        text = self._wordless + self._resumption.feed(self._loop_guard.feed(text))
        has_word = any(character.isalnum() for character in text)
        # A reply of only dots or emoji would be silence, so nothing counts until there is a word.
        self._wordless = "" if has_word or self.text else text
        if text and not self._wordless:
            self.text += text
            if ready := self._ending.feed(text):
                self._say(ready)
        if self._loop_guard.looping or len(self.text) > _MAX_REPLY_CHARS:
            raise ModelError(ErrorKind.RUNAWAY)
        return has_word
