"""A sentence as plain words, each of which knows where it stood in what was said."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

# Accents typed apart, and the vowel signs of Indic scripts, are no letters to `re`.
_TOKEN = re.compile(r"\d+(?:[:.,]\d+){0,2}|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def unaccented(text: str) -> str:
    """Typists and recognisers are careless with accents, so patterns and words both go without."""
    bare = re.sub("[\u0300-\u036f\xad]", "", unicodedata.normalize("NFD", text))
    return bare.replace("ß", "ss").replace("œ", "oe")


def plain(text: str) -> str:
    return joined(words_of(text))


def words_of(said: str, compounds: Sequence[str] = ()) -> list[Word]:
    """A word that ends in one of `compounds` is two: "Nudeltimer"."""
    words = []
    for token in _TOKEN.finditer(said):
        text, (start, end) = unaccented(token[0].lower()), token.span()
        head = next((one for one in compounds if text.endswith(one) and len(text) > len(one) + 1), "")
        if head:
            words.append(Word(text.removesuffix(head), start, end - len(head)))
        words.append(Word(head or text, end - len(head) if head else start, end))
    return words


def joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def as_said(words: Sequence[Word], said: str) -> str:
    return " ".join(said[words[0].start : words[-1].end].split()) if words else ""


def phrase(pattern: str) -> re.Pattern[str]:
    """Matches whole words of `joined` text."""
    return re.compile(rf"(?<![^ ])(?:{unaccented(pattern)})(?![^ ])")


def within(words: Sequence[Word], start: int, end: int) -> Sequence[Word]:
    """Those that this span of their `joined` text touches."""
    text = joined(words)
    return words[text.count(" ", 0, start) : text.count(" ", 0, end) + 1]
