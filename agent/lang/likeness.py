"""Whether two names are the same thing, and which memories bear on a question."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz
from text_to_num import alpha2digit

from roomtone.folding import folded
from roomtone.household import Memory

# "Yogurt" and "yoghurt" score 92, "batter" and "butter" 83.
SAME_WORD = 88
# A memory that shares much less with the question than the best one does is only noise in the prompt.
SHARE_OF_BEST = 0.5

_EMPTY = frozenset(
    re.findall(
        r"\w+",
        "a an the my our your his her their its i me we us you he she it they them is are was were am be "
        "been do does did have has had to of in on at for from by with about and or that this these those "
        "what when where who why how which can could would will should some any there please tell know "
        "remember s t m d ll re ve don not so if as get got le la les de des du un une et est der die das "
        "und ist ein eine el los las y es mon ma mes mein meine mi ",
    )
)
_SPELT_OUT = re.compile(r"\b(one|two|th[ir]|f(our|i[fv]|orty)|six|seven|eight|nine|ten\b|eleven|twe)")
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\w+")


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, without their endings."""
    return frozenset(_stem(word) for word in _WORD.findall(_plain(text)) if word not in _EMPTY)


@lru_cache(maxsize=4096)
def name_terms(text: str) -> tuple[str, ...]:
    """Every word, in order, without its plural or possessive."""
    words = _WORD.findall(re.sub("['’]s\\b", "", _plain(text)).replace("_", " "))
    return tuple(re.sub("(?<=...)(?:(?<=ch|sh)es|(?<![su])s)$", "", word) for word in words)


def _stem(word: str) -> str:
    for ending in ("ies", "ing", "ed", "es", "s", "ic", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


def _is_among(term: str, others: frozenset[str]) -> bool:
    return term in others or (
        len(term) > 4 and any(fuzz.ratio(term, other, score_cutoff=SAME_WORD) for other in others)
    )


def says_my(text: str) -> bool:
    return bool(re.search(r"(?i)\b(my|mine|about me|mein\w*|mon|ma|mes|mis?)\b", text))


def covers(text: str, sought: str) -> bool:
    """Whether every meaningful word of `sought` is in `text`."""
    return bool(terms(sought)) and all(_is_among(term, terms(text)) for term in terms(sought))


def named(sought: str, names: Iterable[str]) -> set[str]:
    """The names that are `sought`; failing that, those that hold it: "milk" for "oat milk"."""
    names = set(names)
    exact = {name for name in names if _letters(name) == _letters(sought)}
    holding = {name for name in names if covers(name, sought)}
    return exact or {name for name in holding if covers(sought, name)} or holding


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, _plain(name)))


def _plain(text: str) -> str:
    """Without case and accents, and with numbers in digits."""
    text = folded(text)
    return alpha2digit(text, "en", 0) if _SPELT_OUT.search(text) else text


def bearing_on(question: str, memories: list[Memory], most: int) -> list[Memory]:
    """The best first. A word counts for more the fewer memories hold it, and the newer wins a tie."""
    asked = terms(question)
    every_term = frozenset[str]().union(*(terms(memory.text) for memory in memories))
    wanted = {term for term in every_term if _is_among(term, asked)}
    shared = [terms(memory.text) & wanted for memory in memories]
    holders = Counter(term for some in shared for term in some)
    scores = [sum(math.log(1 + len(memories) / holders[term]) for term in some) for some in shared]
    enough = SHARE_OF_BEST * max(scores, default=0)
    order = sorted(range(len(memories)), key=lambda at: (scores[at], memories[at].at), reverse=True)
    return [memories[at] for at in order[:most] if scores[at] and scores[at] >= enough]
