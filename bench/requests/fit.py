"""Fits the router's classifier: `uv run --with scikit-learn python -m bench.requests.fit`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import yaml
from scipy import sparse
from sklearn.neural_network import MLPClassifier
from text_to_num import alpha2digit

from agent.meaning.classifier import TALK, WEIGHTS, features, terms, unpunctuated
from agent.meaning.encoder import Encoder
from bench.requests.data import Labelled, requests
from bench.requests.labels import intent_of
from roomtone.settings import Settings

EXAMPLES = Path(__file__).with_name("examples.yaml")
PHRASINGS = Path(__file__).parents[2] / "tests" / "cases" / "phrasings" / "development.jsonl"
_INTENT_OF_ACTION = {
    "timers.set": ("set_timer", "set_alarm", "set_reminder"),
    "timers.check": ("check_timers",),
    "timers.cancel": ("cancel_timer",),
    "timers.change": ("change_timer",),
    "lists.add": ("add_items",),
    "lists.read": ("read_list",),
    "lists.remove": ("remove_items", "tick_items", "clear_list"),
    "clock.time": ("time",),
    "clock.date": ("date",),
    "control.volume": ("louder", "softer", "normal_volume"),
    "control.speed": ("faster", "slower", "normal_speed"),
    "control.stop": ("stop",),
    "control.repeat": ("repeat",),
}
HIDDEN = 128
LEAST_USES = 6  # of a word or a pair of words; rarer ones would be learnt by heart
TERM_WEIGHT = 0.15  # Against the vector, whose length is 1. More, and it leans on words rather than meaning.
EXAMPLE_COPIES = 3  # Our own examples are few, and stand for what the public sets lack.


def sentences(public: Iterable[Labelled]) -> list[tuple[str, str]]:
    """Each with its intent. The public sets spell numbers out, and a recogniser writes digits."""
    found = []
    for request in public:
        if intent := intent_of(request):
            forms = dict.fromkeys([request.text, alpha2digit(request.text, "en", threshold=0)])
            found += [(form, TALK if intent == "other" else intent) for form in forms]
    for line in map(json.loads, PHRASINGS.read_text(encoding="utf-8").splitlines()):
        found += [(line["text"], one) for one, some in _INTENT_OF_ACTION.items() if line["action"] in some]
    for intent, examples in yaml.safe_load(EXAMPLES.read_text(encoding="utf-8")).items():
        found += [(example, intent) for example in examples] * EXAMPLE_COPIES
    return found


def fit(encoder: Encoder, labelled: list[tuple[str, str]], weights: Path) -> None:
    uses = Counter(term for text, _ in labelled for term in terms(unpunctuated(text)))
    common = sorted(term for term, count in uses.items() if count >= LEAST_USES)
    vocabulary = {term: row for row, term in enumerate(common)}
    vectors, known = zip(*(features(encoder, text, vocabulary) for text, _ in labelled), strict=True)
    by_term = sparse.lil_matrix((len(known), len(common)), dtype=np.float32)
    for row, columns in enumerate(known):
        by_term[row, columns] = TERM_WEIGHT
    network = MLPClassifier(
        (HIDDEN,), alpha=0.002, batch_size=256, learning_rate_init=0.004, max_iter=10, random_state=0
    )
    network.fit(sparse.hstack([np.array(vectors), by_term]).tocsr(), [intent for _, intent in labelled])
    first, out = network.coefs_
    layers = {
        "vector": first[: len(vectors[0])],
        "term": first[len(vectors[0]) :] * TERM_WEIGHT,
        "bias": network.intercepts_[0],
        "out": out,
        "out_bias": network.intercepts_[1],
    }
    halved = {name: layer.astype(np.float16) for name, layer in layers.items()}
    np.savez_compressed(weights, intents=network.classes_, terms=np.array(common), **halved)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    fit(Encoder(Settings()), sentences(requests("tuning")), WEIGHTS)
