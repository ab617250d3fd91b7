"""Says what kind of request an English sentence is. `python -m bench.requests.fit` makes its weights."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

from agent.meaning.encoder import MOST_CHARS, Encoder
from agent.meaning.network import Features, Network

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
        return sum(self._by_topic[topic] for topic in topics)

    @cached_property
    def _by_topic(self) -> defaultdict[str, float]:
        sums = defaultdict[str, float](float)
        for intent, chance in self.chances.items():
            sums[topic_of(intent)] += chance
        return sums


def topic_of(intent: str) -> str:
    """A skill's name, something that no skill does, or `TALK`."""
    return intent.partition(".")[0]


def unpunctuated(text: str) -> str:
    return " ".join(_PUNCTUATION.sub("", text[:MOST_CHARS].replace("’", "'")).lower().split())


def features(encoder: Encoder, text: str) -> Features:
    """Its vector, and its words and pairs of words: the vector alone hardly tells "on" from "off"."""
    text = unpunctuated(text)
    words = ["^", *re.sub(r"\d+", "0", text).split()]
    return encoder.encode(text), {*words[1:], *map(" ".join, pairwise(words))}


class Classifier:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder, network = encoder, Network(WEIGHTS)
        self.meaning = lru_cache(maxsize=64)(lambda text: Meaning(network.chances(features(encoder, text))))
