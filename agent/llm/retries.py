"""What to do after a request has failed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.llm.dialect import REASONER_TOKENS, Dialect
from agent.llm.faults import ErrorKind, ModelError
from agent.llm.history import tokens_in
from agent.llm.prompt import Prompt
from agent.llm.request import OPTIONS, audio_sent, past_sent, tools_sent

NO_ANSWER = (ErrorKind.EMPTY, ErrorKind.ONLY_THOUGHT, ErrorKind.WANTS_TOOL)
# The pause before each further try. A first try at once covers a kept connection that had gone stale.
_WAITS_S = {
    ErrorKind.UNREACHABLE: (0.0, 0.5, 1.0),
    ErrorKind.BROKE_OFF: (0.0, 0.5),
    ErrorKind.SERVER_ERROR: (0.1, 0.5),
    ErrorKind.RATE_LIMITED: (0.5, 1.0),
    ErrorKind.STALLED: (0.0,),
    ErrorKind.LOADING: (0.25, 0.5, *[1.0] * 20),
}
# Told to wait longer than this, a person would rather hear so.
_LONGEST_WAIT_S = 5.0
_ABOUT_ONE_PICTURE = re.compile(r"decod|failed to load|corrupt|too (large|small)|invalid image|format", re.I)
_ABOUT_ONE_CALL = re.compile(r"pars(e|ing)\b|failed to call|tool_use_failed|call validation", re.I)
_REFUSALS = (ErrorKind.TOOLS, ErrorKind.IMAGES, ErrorKind.ROLES, ErrorKind.OPTION, ErrorKind.REFUSED)
_OPTION_NAMES = (*OPTIONS, "skip_special_tokens", "max_tokens")


@dataclass(frozen=True)
class Retry:
    dialect: Dialect
    reason: str
    wait_s: float = 0.0
    is_lesson: bool = True  # False when the change suits only this one request
    is_guess: bool = False


def lessons_from(known: Dialect, retries: Sequence[Retry]) -> Dialect:
    """What to remember once the last of `retries` has worked. Of the guesses, only that one was right."""
    before = known
    for retry in retries:
        if retry.is_lesson and (not retry.is_guess or retry is retries[-1]):
            changes = {name: new for name, new in vars(retry.dialect).items() if new != vars(before)[name]}
            known = replace(known, **changes)
        before = retry.dialect
    return known


def next_try(
    error: ModelError, earlier: Sequence[ErrorKind], prompt: Prompt, dialect: Dialect, *, has_spoken: bool
) -> Retry | None:
    """How to ask again, or None to give up. `earlier` holds the faults of this turn's other tries."""
    fault, times = error.fault, earlier.count(error.fault)
    if has_spoken and fault is not ErrorKind.WANTS_TOOL:
        return None  # A second reply would start again from the top, in other words.
    if fault in NO_ANSWER:
        if any(other in NO_ANSWER for other in earlier):
            return None
        if fault is ErrorKind.ONLY_THOUGHT:
            dialect = replace(dialect, reply_tokens=REASONER_TOKENS, keep_markers=True)
        return Retry(dialect, "asking once more")
    if audio_sent(prompt, dialect) and (retry := _without_audio(error, dialect)):
        return retry
    if fault in _WAITS_S:
        if times >= len(_WAITS_S[fault]) or (error.retry_after_s or 0) > _LONGEST_WAIT_S:
            return None
        return Retry(dialect, "it may pass", _WAITS_S[fault][times])

    if fault is ErrorKind.OVERFLOW:
        return _shorter(prompt, dialect)
    if fault is ErrorKind.TOOLS and not times:
        # A server that stumbles over one call, or over its result, has tools all the same.
        is_lesson = not (prompt.rounds or _ABOUT_ONE_CALL.search(error.detail))
        return Retry(replace(dialect, tools=False), "without tools", is_lesson=is_lesson)
    if fault is ErrorKind.IMAGES:
        is_blind = not _ABOUT_ONE_PICTURE.search(error.detail)
        if retry := _without_image(prompt, dialect, is_lesson=is_blind):
            return retry
    if fault is ErrorKind.ROLES and not times:
        return Retry(replace(dialect, plain_roles=True), "with plain roles")
    if fault is ErrorKind.OPTION and (option := _option_named(error.detail, dialect)):
        refused = dialect.refused_options | {option}
        return Retry(replace(dialect, refused_options=refused), f"without {option}")
    return _plainer(prompt, dialect) if fault in _REFUSALS else None


def _without_audio(error: ModelError, dialect: Dialect) -> Retry | None:
    """Servers refuse sound in the words that they use for pictures, and it is the less missed of the two."""
    is_named = "audio" in error.detail.lower()
    if not (is_named or error.fault in (ErrorKind.IMAGES, ErrorKind.REFUSED)):
        return None
    is_lesson = not re.search("decod|failed to load|corrupt|too (long|short)", error.detail, re.I)
    return Retry(
        replace(dialect, audio=False), "without the sound", is_lesson=is_lesson, is_guess=not is_named
    )


def _shorter(prompt: Prompt, dialect: Dialect) -> Retry | None:
    if retry := _with_less_history(prompt, dialect):
        return retry
    if audio_sent(prompt, dialect):
        return Retry(replace(dialect, audio=False), "without the sound", is_lesson=False)
    if retry := _without_image(prompt, dialect, is_lesson=False):
        return retry
    if not tools_sent(prompt, dialect):
        return None
    tools_fill_it = not prompt.rounds and len(str(prompt.tools)) > 4 * len(prompt.history[-1].text)
    return Retry(replace(dialect, tools=False), "without tools", is_lesson=tools_fill_it)


def _with_less_history(prompt: Prompt, dialect: Dialect) -> Retry | None:
    sent = tokens_in(past_sent(prompt, dialect))
    return Retry(replace(dialect, history_tokens=sent // 2), "with less history") if sent else None


def _without_image(prompt: Prompt, dialect: Dialect, *, is_lesson: bool) -> Retry | None:
    sent = prompt.image and dialect.images is not False
    return Retry(replace(dialect, images=False), "without the picture", is_lesson=is_lesson) if sent else None


def _option_named(wording: str, dialect: Dialect) -> str | None:
    named = [name for name in _OPTION_NAMES if name in wording and name not in dialect.refused_options]
    return min(named, key=wording.index, default=None)


def _plainer(prompt: Prompt, dialect: Dialect) -> Retry | None:
    """For a refusal in words that we do not know: give up one more thing, the least missed first."""
    if tools_sent(prompt, dialect):
        without = replace(dialect, tools=False)
        return Retry(without, "guessing that it is the tools", is_lesson=not prompt.rounds, is_guess=True)
    if retry := _without_image(prompt, dialect, is_lesson=False):
        return retry
    if not dialect.plain_roles:
        return Retry(replace(dialect, plain_roles=True), "guessing that it is the roles", is_guess=True)
    if not dialect.refused_options.issuperset(OPTIONS):
        refused = dialect.refused_options | {*OPTIONS, "skip_special_tokens"}
        return Retry(
            replace(dialect, refused_options=refused), "guessing that it is an option", is_guess=True
        )
    return _with_less_history(prompt, dialect)
