"""Fits the networks in agent/meaning: `uv run --with scikit-learn python -m bench.requests.fit`."""

import argparse
import itertools
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from scipy import sparse
from sklearn.neural_network import MLPClassifier
from text_to_num import alpha2digit

from agent.meaning import addressee, classifier, completeness
from agent.meaning.classifier import TALK
from agent.meaning.encoder import WIDTH, Encoder
from agent.meaning.network import Features
from bench.requests.data import Labelled, requests
from bench.requests.labels import intent_of
from roomtone.settings import Settings

EXAMPLES = Path(__file__).with_name("examples.yaml")
PEOPLE = Path(__file__).with_name("people.yaml")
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
COMPLETENESS_REQUESTS, ADDRESSEE_REQUESTS = 16_000, 5000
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


def beginnings(public: list[Labelled]) -> list[tuple[str, str]]:
    """Each request whole, and cut at two of its gaps. A beginning that could be whole counts as cut."""
    chance, found = random.Random(0), []
    for request in chance.sample(public, COMPLETENESS_REQUESTS):
        words = (
            alpha2digit(request.text, "en", threshold=0) if chance.random() < 0.6 else request.text
        ).split()
        gaps = chance.sample(range(1, len(words)), min(2, len(words) - 1))
        found += [(" ".join(words), completeness.WHOLE), *((" ".join(words[:gap]), "cut") for gap in gaps)]
    return found


def addressees(public: list[Labelled]) -> list[tuple[str, str]]:
    """Requests about food and drink are left out, since a waiter gets the same."""
    asked = [one.text for one in public if not re.search("coffee|takeaway|order", one.label)]
    said = [
        "".join(choice)
        for line in yaml.safe_load(PEOPLE.read_text(encoding="utf-8"))
        for choice in itertools.product(*(part.split("|") for part in re.split(r"[][]", line)))
    ]
    to_assistant = random.Random(0).sample(asked, ADDRESSEE_REQUESTS)
    return [(text, addressee.ASSISTANT) for text in to_assistant] + [(text, "person") for text in said] * 4


def fit(
    labelled: list[tuple[str, str]], features_of: Callable[[str], Features], weights: Path, hidden: int
) -> None:
    vectors, terms = zip(*(features_of(text) for text, _ in labelled), strict=True)
    uses = Counter(term for its in terms for term in its)
    common = sorted(term for term, count in uses.items() if count >= LEAST_USES)
    column_of = {term: column for column, term in enumerate(common)}
    by_term = sparse.lil_matrix((len(terms), len(common)), dtype=np.float32)
    for row, its in enumerate(terms):
        by_term[row, sorted(column_of[term] for term in its if term in column_of)] = TERM_WEIGHT
    network = MLPClassifier(
        (hidden,), alpha=0.002, batch_size=256, learning_rate_init=0.004, max_iter=10, random_state=0
    )
    network.fit(sparse.hstack([np.array(vectors), by_term]).tocsr(), [label for _, label in labelled])
    (first, out), (bias, out_bias) = network.coefs_, network.intercepts_
    if len(network.classes_) == 2:  # It has then only the second one's score.
        out, out_bias = np.hstack([0 * out, out]), np.hstack([0, out_bias])
    layers = {
        "vector": first[:WIDTH],
        "term": first[WIDTH:] * TERM_WEIGHT,
        "bias": bias,
        "out": out,
        "out_bias": out_bias,
    }
    halved = {name: layer.astype(np.float16) for name, layer in layers.items()}
    np.savez_compressed(weights, classes=network.classes_, terms=np.array(common), **halved)


NETWORKS = {
    "intents": (sentences, classifier.features, classifier.WEIGHTS, 128),
    "completeness": (beginnings, completeness.features, completeness.WEIGHTS, 32),
    "addressee": (addressees, classifier.features, addressee.WEIGHTS, 16),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    encoder = Encoder(Settings())
    for labelled_in, features, weights, hidden in map(NETWORKS.get, parser.parse_args().networks):
        fit(labelled_in(requests("tuning")), partial(features, encoder), weights, hidden)
