"""Recognised text as plain words, whatever its case and punctuation."""

import re


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("’", "'"))


def holds(text: str, phrase: str) -> bool:
    return " ".join(words_of(phrase)) in " ".join(words_of(text))


def word_set(text: str) -> frozenset[str]:
    return frozenset(words_of(text))
