"""Puts one marked word, with its value, in the place of each phrase about time."""

import re
from dataclasses import replace

from agent.lang.english.requests.words import Word
from agent.lang.english.times.clocks import with_clocks_marked, with_past_and_to_marked
from agent.lang.english.times.days import with_days_marked
from agent.lang.english.times.lengths import with_amounts_joined, with_lengths_marked
from agent.lang.english.times.repeats import with_repeats_marked

_POSSESSIVE = re.compile(r"((?:mon|tues|wednes|thurs|fri|satur|sun)day)'s")


def with_times_marked(words: list[Word]) -> list[Word]:
    words = [replace(word, text=day[1]) if (day := _POSSESSIVE.match(word.text)) else word for word in words]
    # Each takes words that a later one would misread: "every 2 days", "in 2 days", "2 days", "at 2".
    for mark in (
        with_amounts_joined,
        with_past_and_to_marked,
        with_repeats_marked,
        with_days_marked,
        with_lengths_marked,
        with_clocks_marked,
    ):
        words = mark(words)
    return words
