"""Finds the words that say what a request is for, and the signs that it is no request at all."""

import re
from typing import NamedTuple

from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, joined, phrase

_ASKS_HOW = phrase(r"how (?:do|does|can|could|would|should|to)|why|what (?:happens|if)|should i")
_DENIES = phrase(r"(?<!if )(?<!why do )not(?! (?:forget|mind|let))|never|no (?:need|longer)|without")
_PAST = phrase(r"(?:i|we|he|she|they|you) (?:already |have |had )?(?:set|put|added|made|removed|forgot)")
_REPORTS = re.compile(
    r"(?:(?:thanks|thank you) for (?:the|\w+ing)|you were (?:supposed|meant) to"
    r"|(?:i|we) should have (?:set|\w+ed)"
    r"|(?:(?:my|the|our) (?:\S+ )?)?(?!you |it |that |wh|how )\S+ (?:will|(?:is|am|are) going to)"
    r" (?:wake (?:me|us)|remind|set|add|put|remove|delete|cancel|clear|turn|switch))\b"
    r"(?!.* (?:remind me|so|please|you)\b)"
)
_TALKS = re.compile(
    r"(?:why|who|should|never|how (?:do|does|can|would|to|come)|do i (?:really )?need (?!to be)"
    r"|is (?:that|it|an?)|what (?:is|are) the best|remind (?:me|us) (?:how|who|why)"
    r"|what (?:\w+ )?should|do not(?! (?:let|forget|talk|speak|respond|answer|make so))"
    r"|no \w+$|tell me about \w+$"
    r"|(?:i|we) (?:hate|love|like|had(?!.*\bwhat\b)|have an? (?!.*\b(?:remind|set|add|put)))"
    r"|(?:he|she|they|(?:my|the|our) \w+) (?:set|put|went|did|was|talks|speaks|added|made|rang"
    r"|keeps)(?! for))\b"
)


class Cue(NamedTuple):
    before: list[Word]
    words: list[Word]
    after: list[Word]
    name: str  # of the pattern's group that matched, if it has any


def cue_in(words: list[Word], pattern: re.Pattern[str]) -> Cue | None:
    text = joined(words)
    if not (found := pattern.search(text)):
        return None
    start, end = text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1
    return Cue(words[:start], words[start:end], words[end:], found.lastgroup or "")


def without(words: list[Word], pattern: re.Pattern[str]) -> list[Word]:
    while cue := cue_in(words, pattern):
        words = cue.before + cue.after
    return words


def trimmed(words: list[Word], ends: frozenset[str]) -> list[Word]:
    kept = [at for at, word in enumerate(words) if word.text not in ends]
    return words[kept[0] : kept[-1] + 1] if kept else []


def is_only_mentioned(before: list[Word]) -> bool:
    """Whether the words before a cue deny it, quote it, suppose it or ask about it."""
    last_clause = max((at for at, word in enumerate(before) if word.opens_clause), default=0)
    text = joined(before)
    return bool(
        _ASKS_HOW.search(text)
        or _DENIES.search(joined(before[last_clause:]))
        or re.search(rf"(?<!can )(?<!could )(?<!will )(?<!would )(?<!that ){_PAST.pattern}", text)
        or the("not_in_asides") & set(re.sub(r"\bif (you|not|it is not)\b", "", text).split())
    )


def only_talks(words: list[Word]) -> bool:
    """Whether it asks for advice or tells of something. To the encoder that is much like a request."""
    return bool(_TALKS.match(joined(words))) or only_reports(words)


def only_reports(words: list[Word]) -> bool:
    """Whether it is about what was done, or what somebody else will do: "Thanks for waking me at six"."""
    return bool(_REPORTS.match(joined(words))) and not any(word.opens_clause for word in words[1:])
