"""A network with one hidden layer, over a sentence's vector and some of its words."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from agent.meaning.encoder import Vectors

# What a network is given: the encoder's vector, and terms such as words and pairs of words.
Features = tuple[Vectors, Iterable[str]]


class Network:
    def __init__(self, weights: Path) -> None:
        with np.load(weights) as stored:
            self._classes: list[str] = stored["classes"].tolist()
            self._rows = {term: row for row, term in enumerate(stored["terms"].tolist())}
            self._layers = [
                stored[name].astype(np.float32) for name in ("vector", "term", "bias", "out", "out_bias")
            ]

    def chances(self, features: Features) -> dict[str, float]:
        """By class, the likeliest first. They add up to 1."""
        (vector, terms), (by_vector, by_term, bias, out, out_bias) = features, self._layers
        known = sorted(self._rows[term] for term in terms if term in self._rows)
        scores = np.maximum(vector @ by_vector + by_term[known].sum(axis=0) + bias, 0) @ out + out_bias
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        return {self._classes[at]: float(chances[at]) for at in np.argsort(-chances)}
