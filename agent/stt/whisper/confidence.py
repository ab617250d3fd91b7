"""Whether a reading of a short window can be trusted, and whether it is speech at all."""

import re
from typing import Literal

from agent.lang.words import word_set, words_of
from agent.stt.whisper.decoder import Decoded

# Below this, a short window's words differ from the full window's more often than they agree.
UNSURE_LOG_PROBABILITY = -1.0
# Names are what a short window gets wrong. Higher, and everyday requests are read twice as well.
HARD_WORD = 0.2
# The words beside a rare name go wrong sooner: a reading that is below both of these often has.
SHAKY_LOG_PROBABILITY, SHAKY_WORD = -0.6, 0.35
# Whisper writes "Thank you." and "you" over noise, but then it also rates silence likely.
NO_SPEECH = 0.6
GIBBERISH_LOG_PROBABILITY = -2.0
_OVER_NOISE = word_set(
    "thank thanks you very much for watching bye so oh the a and i i'm sorry it okay yeah yes no uh um hmm "
    "music see next time"
)

Doubt = Literal["ran_out", "doubled", "unsure", "hard_word"]


def is_doubled(text: str) -> bool:
    """A phrase said twice in a row, or a start that comes round again at the end."""
    words = words_of(text)
    for length in range(1, len(words) // 2 + 1):
        for start in range(len(words) - 2 * length + 1):
            twice = words[start : start + length] == words[start + length : start + 2 * length]
            if twice and (length > 1 or len(set(words)) == 1):
                return True
    return any(words[:length] == words[-length:] for length in range(3, len(words) // 2 + 1))


def said_once(text: str) -> str | None:
    """The phrase that a reading only repeats, if it is such a loop."""
    written = list(re.finditer(r"\w+(?:['’]\w+)*\W*", text))
    words = words_of(text)
    for length in range(1, min(len(words) // 2, len(written)) + 1):
        if words[length:] == words[:-length] or (
            len(words) > 2 * length and words[length:-1] == words[: -length - 1]
        ):
            return text[: written[length - 1].end()].rstrip(" ,")
    return None


def doubt(decoded: Decoded, text: str) -> Doubt | None:
    """Why the speech should be read again on a longer window, if it should."""
    if is_invented(decoded, text):
        return None
    if decoded.ran_out:
        return "ran_out"
    if is_doubled(text):
        return "doubled"
    if decoded.mean_log_probability < UNSURE_LOG_PROBABILITY:
        return "unsure"
    return "hard_word" if decoded.weakest < HARD_WORD else None


def is_shaky(decoded: Decoded) -> bool:
    return decoded.mean_log_probability < SHAKY_LOG_PROBABILITY and decoded.weakest < SHAKY_WORD


def is_invented(decoded: Decoded, text: str) -> bool:
    """On a short window it rates silence likely for real speech too, so other words get more credit."""
    sureness = decoded.mean_log_probability
    needed = -0.5 if _OVER_NOISE.issuperset(words_of(text)) else UNSURE_LOG_PROBABILITY
    return sureness < GIBBERISH_LOG_PROBABILITY or (decoded.no_speech > NO_SPEECH and sureness < needed)
