"""How likely an English request is to end on these words. It was fitted on requests and their beginnings."""

import re
from pathlib import Path

from agent.meaning.classifier import unpunctuated
from agent.meaning.encoder import Encoder
from agent.meaning.network import Features, Network

WEIGHTS = Path(__file__).with_name("completeness.npz")
WHOLE = "whole"
_LAST_WORDS = 30


def features(encoder: Encoder, text: str) -> Features:
    said = unpunctuated(" ".join(text.split()[-_LAST_WORDS:]))
    words = ["^", "^", *re.sub(r"\d+", "0", said).split()]
    first, last = " ".join(words[2:4]), words[-1]
    endings = (f"{' '.join(words[-size:])} $" for size in (1, 2, 3))
    return encoder.ending(said), {*endings, f"^ {first}", f"{words[2:3]} {last}", f"#{min(len(words), 14)}"}


class Completeness:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._network = encoder, Network(WEIGHTS)

    def __call__(self, text: str) -> float:
        return self._network.chances(features(self._encoder, text))[WHOLE]
