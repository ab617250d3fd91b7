"""What one model on one server accepts, as learnt from its refusals."""

import time
from dataclasses import dataclass, replace

from agent.llm.history import HISTORY_TOKENS

# About a minute and a half of speech.
REPLY_TOKENS = 300
# For a model whose reasoning cannot be turned off, and counts against the cap.
REASONER_TOKENS = 2000
# A server can be restarted with another model under the same name. Learning again costs one quick refusal.
LESSON_S = 1800.0
# One huge request can overflow any context. It must not leave every room with no memory.
LEAST_REMEMBERED_HISTORY_TOKENS = 300


@dataclass(frozen=True)
class Dialect:
    tools: bool = True
    shapes: bool = True  # It keeps to a JSON Schema.
    images: bool | None = None  # None until the first picture
    audio: bool = True
    plain_roles: bool = False  # no system message, a person first, and the roles in turn
    refused_options: frozenset[str] = frozenset()
    history_tokens: int = HISTORY_TOKENS
    reply_tokens: int = REPLY_TOKENS
    # vLLM deletes the markers around Gemma's thoughts unless told not to, and nothing shows where they end.
    keep_markers: bool = False
    # Some chat templates open the thought themselves, so the reply holds only its closing tag.
    starts_in_thought: bool = False


# Shared by the threads of all rooms. Entries are replaced whole, and a lost race only costs a refusal.
_lessons: dict[tuple[str, str], tuple[Dialect, float]] = {}


def recall(url: str, model: str, now: float | None = None) -> Dialect:
    dialect, learnt_at = _lessons.get((url, model), (Dialect(), 0.0))
    if (now or time.monotonic()) - learnt_at < LESSON_S:
        return dialect
    # Every reply confirms or corrects this one, and learning it again would cost a spoken thought.
    return Dialect(starts_in_thought=dialect.starts_in_thought)


def remember(url: str, model: str, dialect: Dialect) -> None:
    dialect = replace(dialect, history_tokens=max(dialect.history_tokens, LEAST_REMEMBERED_HISTORY_TOKENS))
    if dialect != recall(url, model):
        _lessons[url, model] = (dialect, time.monotonic())


def forget_lessons() -> None:
    _lessons.clear()
