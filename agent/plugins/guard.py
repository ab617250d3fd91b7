"""One function of a plug-in, with a deadline and a memory of how it has failed."""

import asyncio
import logging
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from agent.plugins.runner import Invocation, Runner
from roomtone.logs import redact

log = logging.getLogger(__name__)

# A hook that hung is left out for this long. Shorter, and it delays every clause of a reply;
# longer, and one slow moment costs minutes without it.
REST_S = 30.0
# A call that blocks keeps its thread. With this many, no more are made until one returns.
MOST_STUCK = 3
MOST_CAUSE_CHARS = 300
REMEDY = "Mend the plug-in or remove it, then restart roomtone."


class Skipped(Exception):
    """Its text names the plug-in and says what it did."""


class Guarded:
    """Called from every room's thread."""

    def __init__(
        self,
        label: str,
        function: Callable[..., object],
        runner: Runner,
        secrets: Sequence[str],
        *,
        within_s: float,
        plugin: str = "",
        rest_s: float = REST_S,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.label = label
        self.plugin = plugin
        self.problem: str | None = None  # until it next works
        self._function = function
        self._runner = runner
        self._secrets = secrets
        self._within_s = within_s
        self._rest_s = rest_s
        self._clock = clock
        self._resting_until = float("-inf")
        self._deadlines: dict[Invocation, float] = {}

    async def call(self, check: Callable[[object], None], /, *arguments: object, **named: object) -> Any:
        """Raises Skipped. `check` raises ValueError for a result that will not do."""
        now = self._clock()
        if now < self._resting_until:
            raise Skipped(self.problem or f"{self.label} is left out for a moment, since it hung.")
        if sum(deadline < now for deadline in self._deadlines.copy().values()) >= MOST_STUCK:
            raise self.fail(f"has not returned from {MOST_STUCK} earlier calls")
        call = self._runner.start(lambda: self._function(*arguments, **named))
        self._deadlines[call] = now + self._within_s
        call.outcome.add_done_callback(lambda _: self._deadlines.pop(call))
        try:
            async with asyncio.timeout(self._within_s):
                outcome = await asyncio.wrap_future(call.outcome)
        except TimeoutError:
            self._resting_until = self._clock() + self._rest_s
            raise self.fail(f"took more than {self._within_s:g} s") from None
        finally:
            call.abandon()
        if outcome.error:
            code = getattr(self._function, "__code__", None)
            raise self.fail(f"raised {cause_of(outcome.error, code.co_filename if code else None)}")
        try:
            check(outcome.value)
        except ValueError as error:
            raise self.fail(f"returned {error}") from None
        self.problem = None
        return outcome.value

    def fail(self, what: str) -> Skipped:
        problem = redact(f"{self.label} {what}, and was skipped.", self._secrets)
        if problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem
        return Skipped(problem)


def cause_of(error: BaseException, file: str | None) -> str:
    """The error on one line, with the last place in that file that it passed through."""
    text = " ".join(traceback.format_exception_only(error)[-1].split())
    if len(text) > MOST_CAUSE_CHARS:  # Between words, since half of a secret would not be redacted.
        text = text[:MOST_CAUSE_CHARS].rpartition(" ")[0] + " …"
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place for place in places if place[0] == file] or places
    where = f" ({Path(own[-1][0]).name}, line {own[-1][1]})" if own else ""
    return (text + where).encode(errors="replace").decode()
