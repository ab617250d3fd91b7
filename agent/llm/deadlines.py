"""Stretches the deadlines for a model that was measured to be slow. A fast one keeps the usual ones."""

from dataclasses import replace

from agent.llm.attempt import Patience
from agent.llm.dialect import REPLY_TOKENS
from roomtone.model_speed import Speed

# The system text, the tools and a full history, as they are read after another room has taken the cache.
COLD_PROMPT_TOKENS = 3000
# Encoding a picture and reading it take about as long as this many tokens.
_PICTURE_TOKENS = 1500
_STALL_TOKENS = 20
_THOUGHT_TOKENS = 60
# Hearing and the voice share the cores during a turn, which they did not during the measurement.
_MARGIN = 1.5
# A conversation gives up on a turn that has been silent for 100 s, and then cannot name the cause.
LONGEST_SILENCE_S = 95.0
_LEAST_PICTURE_S = 15.0
_WARMING_TIMES = 4


def patience_for(speed: Speed | None) -> Patience:
    usual = Patience()
    if not speed:
        return usual

    def stretched(usual_s: float, tokens: int, per_s: float, most_s: float = LONGEST_SILENCE_S) -> float:
        return min(max(usual_s, _MARGIN * tokens / per_s), most_s)

    reads, writes = speed.reads_per_s, speed.writes_per_s
    first_token_s = stretched(
        usual.first_token_s, COLD_PROMPT_TOKENS, reads, LONGEST_SILENCE_S - _LEAST_PICTURE_S
    )
    return replace(
        usual,
        first_token_s=first_token_s,
        picture_s=stretched(usual.picture_s, _PICTURE_TOKENS, reads, LONGEST_SILENCE_S - first_token_s),
        stall_s=stretched(usual.stall_s, _STALL_TOKENS, writes),
        thought_s=stretched(usual.thought_s, _THOUGHT_TOKENS, writes),
        reply_s=max(usual.reply_s, _MARGIN * REPLY_TOKENS / writes),
    )


def for_warming(patience: Patience, speed: Speed | None) -> Patience:
    """Nobody waits for it, and a prompt that is never read to its end would make every turn late."""
    needed_s = _MARGIN * COLD_PROMPT_TOKENS / speed.reads_per_s if speed else 0
    return replace(patience, first_token_s=max(_WARMING_TIMES * patience.first_token_s, needed_s))
