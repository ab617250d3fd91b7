"""The templates and word lists, read from their files once."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml
from hassil import Intents, parse_sentence
from hassil.sample import sample_expression
from hassil.util import merge_dict

from agent.lang.english.requests.words import Word, phrase, rewrite, words_of
from agent.lang.english.times.clocks import CLOCK
from agent.lang.english.times.days import DAY
from agent.lang.english.times.lengths import DURATION
from agent.lang.english.times.marks import with_times_marked
from agent.lang.english.times.repeats import REPEAT

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Vocabulary:
    intents: Intents
    spellings: dict[str, str]
    phrases: dict[str, str]
    any_phrase: re.Pattern[str]
    sets: dict[str, frozenset[str]]


@cache
def vocabulary() -> Vocabulary:
    templates: dict[str, Any] = {
        "language": "en",
        "expansion_rules": {"duration": DURATION, "clock": CLOCK, "day": DAY, "repeat": REPEAT},
    }
    for path in sorted((_FOLDER / "templates").glob("*.yaml")):
        merge_dict(templates, _read(path))
    words = _read(_FOLDER / "words.yaml")
    phrases = {one: meant for meant, template in words["phrases"].items() for one in _expanded(template)}
    return Vocabulary(
        Intents.from_dict(templates),
        words["spellings"],
        phrases,
        phrase("|".join(sorted(phrases, key=len, reverse=True))),
        {name: frozenset(_expanded("|".join(lines))) for name, lines in words["sets"].items()},
    )


def the(name: str) -> frozenset[str]:
    """One of the sets in words.yaml."""
    return vocabulary().sets[name]


@lru_cache(maxsize=64)
def read(said: str) -> list[Word]:
    """The words as the templates spell them. Every reader gets the same list, and leaves it as it is."""
    known = vocabulary()
    words = rewrite(words_of(said, known.spellings), known.any_phrase, lambda found: known.phrases[found[0]])
    return with_times_marked(words)


def _read(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _expanded(template: str) -> list[str]:
    samples = sample_expression(parse_sentence(f"({template})").expression)
    return [" ".join(sample.split()) for sample in samples if sample.strip()]
