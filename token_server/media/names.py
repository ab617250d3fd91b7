"""Finds a name as a recogniser may have spelt it: by its sounds, or by some of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz, process
from text_to_num import alpha2digit

from roomtone.folding import folded
from roomtone.phonetics import sounds_of

LEAST_SCORE = 80
_SOME_WORDS = 86  # the score of "Chopin" for "Frédéric Chopin"


class Match(NamedTuple):
    score: float
    names: list[str]


def _words(name: str) -> list[str]:
    plain = re.sub(r"\s[(\[].*?[)\]]|['’]", "", folded(name)).replace("&", " and ")
    words = re.findall(r"\w+", alpha2digit(plain, "en", 0))
    return words[1:] if words[1:] and words[0] == "the" else words


def _numbers(words: list[str]) -> list[str]:
    return re.findall(r"\d+", " ".join(words))


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_sounds: defaultdict[str, list[str]] = defaultdict(list)
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            self._by_sounds[sounds_of(words := _words(name))].append(name)
            for word in set(words):
                self._by_word[sounds_of([word])].append(name)
        self._sounds = list(self._by_sounds)

    def best(self, heard: str) -> Match | None:
        if not (words := _words(heard)):
            return None
        matches = []
        near = process.extract(sounds_of(words), self._sounds, scorer=fuzz.ratio, score_cutoff=LEAST_SCORE)
        for sounds, score, _ in near:
            # Radio 3 is not Radio 4, however alike they are.
            names = [one for one in self._by_sounds[sounds] if _numbers(words) in ([], _numbers(_words(one)))]
            same = [one for one in names if _words(one) == words]
            matches += [Match(score + bool(same), same or names)] * bool(names)
        first, *others = (self._by_word.get(sounds_of([word]), []) for word in words)
        if holding := set(first).intersection(*others):
            matches.append(Match(_SOME_WORDS, sorted(holding, key=lambda name: (len(name), name))))
        return max(matches, key=lambda match: match.score, default=None)
