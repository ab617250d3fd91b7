"""Says what kind of request an English sentence is. `python -m bench.requests.fit` makes its weights."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from agent.meaning.encoder import MOST_CHARS, Encoder, Vectors

WEIGHTS = Path(__file__).with_name("intents.npz")
TALK = "talk"

# Recognisers and typists punctuate as they please, so it says nothing of the meaning.
_PUNCTUATION = re.compile(r"[!?\"“”;…]|[.,:](?!\d)")


@dataclass(frozen=True)
class Meaning:
    chances: dict[str, float]  # by intent, such as "timers.set", the likeliest first; they add up to 1

    @property
    def intent(self) -> str:
        return next(iter(self.chances))

    def chance_of(self, *topics: str) -> float:
        return sum(chance for intent, chance in self.chances.items() if topic_of(intent) in topics)


def topic_of(intent: str) -> str:
    """A skill's name, something that no skill does, or `TALK`."""
    return intent.partition(".")[0]


def unpunctuated(text: str) -> str:
    return " ".join(_PUNCTUATION.sub("", text[:MOST_CHARS].replace("’", "'")).lower().split())


def features(encoder: Encoder, text: str, vocabulary: dict[str, int]) -> tuple[Vectors, list[int]]:
    """Its vector, and its known words and pairs of words: the vector alone hardly tells "on" from "off"."""
    text = unpunctuated(text)
    return encoder.encode(text), sorted(vocabulary[term] for term in terms(text) if term in vocabulary)


def terms(text: str) -> set[str]:
    words = ["^", *re.sub(r"\d+", "0", text).split()]
    return {*words[1:], *map(" ".join, pairwise(words))}


class Classifier:
    """A network with one hidden layer."""

    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self.encoder = encoder
        with np.load(weights) as stored:
            self._intents: list[str] = stored["intents"].tolist()
            self._vocabulary = {term: row for row, term in enumerate(stored["terms"].tolist())}
            self._layers = [
                stored[name].astype(np.float32) for name in ("vector", "term", "bias", "out", "out_bias")
            ]
        self.meaning = lru_cache(maxsize=64)(self._meaning)

    def _meaning(self, text: str) -> Meaning:
        by_vector, by_term, bias, out, out_bias = self._layers
        vector, known = features(self.encoder, text, self._vocabulary)
        scores = np.maximum(vector @ by_vector + by_term[known].sum(axis=0) + bias, 0) @ out + out_bias
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        return Meaning({self._intents[at]: float(chances[at]) for at in np.argsort(-chances)})
