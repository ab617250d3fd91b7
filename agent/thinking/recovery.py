"""What to do after a request has failed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.thinking.dialect import REASONER_TOKENS, Dialect
from agent.thinking.faults import Fault, ModelError
from agent.thinking.history import tokens_in
from agent.thinking.prompt import Prompt
from agent.thinking.request import OPTIONS, past_sent

NO_ANSWER = (Fault.EMPTY, Fault.ONLY_THOUGHT, Fault.WANTS_TOOL)
# The pause before each further try. A first try at once covers a kept connection that had gone stale.
_WAITS_S = {
    Fault.UNREACHABLE: (0.0, 0.5, 1.0),
    Fault.BROKE_OFF: (0.0, 0.5),
    Fault.SERVER_ERROR: (0.1, 0.5),
    Fault.RATE_LIMITED: (0.5, 1.0),
    Fault.STALLED: (0.0,),
    Fault.LOADING: (0.25, 0.5, *[1.0] * 20),
}
# Told to wait longer than this, a person would rather hear so.
_LONGEST_WAIT_S = 5.0
_OPTION_NAMES = (*OPTIONS, "skip_special_tokens", "max_tokens")


@dataclass(frozen=True)
class Retry:
    dialect: Dialect
    reason: str
    wait_s: float = 0.0


def next_try(
    error: ModelError, earlier: Sequence[Fault], prompt: Prompt, dialect: Dialect, *, has_spoken: bool
) -> Retry | None:
    """How to ask again, or None to give up. `earlier` holds the faults of this turn's other tries."""
    fault, times = error.fault, earlier.count(error.fault)
    if has_spoken and fault is not Fault.WANTS_TOOL:
        return None  # A second reply would start again from the top, in other words.
    if fault in NO_ANSWER:
        if any(other in NO_ANSWER for other in earlier):
            return None
        if fault is Fault.ONLY_THOUGHT:
            dialect = replace(dialect, reply_tokens=REASONER_TOKENS, keep_markers=True)
        return Retry(dialect, "asking once more")
    if fault in _WAITS_S:
        if times >= len(_WAITS_S[fault]) or (error.retry_after_s or 0) > _LONGEST_WAIT_S:
            return None
        return Retry(dialect, "it may pass", max(_WAITS_S[fault][times], error.retry_after_s or 0))

    if fault is Fault.OVERFLOW:
        return _with_less_history(prompt, dialect) or _without_image(prompt, dialect)
    if fault is Fault.TOOLS and not times:
        return Retry(replace(dialect, tools=False), "without tools")
    if fault is Fault.IMAGES and (retry := _without_image(prompt, dialect)):
        return retry
    if fault is Fault.ROLES and not times:
        return Retry(replace(dialect, plain_roles=True), "with plain roles")
    if fault is Fault.OPTION and (option := _option_named(error.detail, dialect)):
        refused = dialect.refused_options | {option}
        return Retry(replace(dialect, refused_options=refused), f"without {option}")
    if fault in (Fault.TOOLS, Fault.IMAGES, Fault.ROLES, Fault.OPTION, Fault.REFUSED):
        return _plainer(prompt, dialect)
    return None


def _with_less_history(prompt: Prompt, dialect: Dialect) -> Retry | None:
    sent = tokens_in(past_sent(prompt, dialect))
    return Retry(replace(dialect, history_tokens=sent // 2), "with less history") if sent else None


def _without_image(prompt: Prompt, dialect: Dialect) -> Retry | None:
    sent = prompt.image and dialect.images is not False
    return Retry(replace(dialect, images=False), "without the picture") if sent else None


def _option_named(wording: str, dialect: Dialect) -> str | None:
    named = [name for name in _OPTION_NAMES if name in wording and name not in dialect.refused_options]
    return min(named, key=wording.index, default=None)


def _plainer(prompt: Prompt, dialect: Dialect) -> Retry | None:
    """For a refusal in words that we do not know: give up one more thing, the least missed first."""
    if prompt.tools and dialect.tools:
        return Retry(replace(dialect, tools=False), "guessing that it is the tools")
    if retry := _without_image(prompt, dialect):
        return retry
    if not dialect.plain_roles:
        return Retry(replace(dialect, plain_roles=True), "guessing that it is the roles")
    if not dialect.refused_options.issuperset(OPTIONS):
        refused = dialect.refused_options | {*OPTIONS, "skip_special_tokens"}
        return Retry(replace(dialect, refused_options=refused), "guessing that it is an option")
    return _with_less_history(prompt, dialect)
