"""Told to expect a name, Whisper finds it in a cough. So it is asked, with no hint, how likely that is."""

from collections.abc import Sequence

from agent.lang.words import holds, words_of
from agent.stt.whisper.tokens import Vocabulary
from roomtone.phonetics import likeness, sounds_of

# Log-probabilities of the name. Calls in noise reach down to the first; "Jennifer" and scraps stay below.
LEAST, SURE = -8.5, -4.5
# Between the two, what it reads with no hint has to sound this much like the name.
LEAST_LIKENESS = 0.55


def up_to_name(tokens: Sequence[int], name: str, vocabulary: Vocabulary) -> tuple[list[int], int]:
    """The words' tokens as far as the name's last, and how many of them spell it."""
    words = [token for token in tokens if token < vocabulary.end]
    end = next(n for n in range(1, len(words) + 1) if holds(vocabulary.text(words[:n]), name))
    return words[:end], next(
        n for n in range(1, end + 1) if holds(vocabulary.text(words[end - n : end]), name)
    )


def sounds_like(text: str, name: str) -> bool:
    words, sounds = words_of(text), sounds_of(words_of(name))
    spans = (words[at : at + size] for at in range(len(words)) for size in (1, 2, 3))
    return any(likeness(sounds, sounds_of(span)) >= LEAST_LIKENESS for span in spans)
