"""Decides where a clause may end. Pure: text in, a place and its reason out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from agent.lang.codes import awaits_code
from agent.lang.grammar import Grammar

# Fewer words than this before an unpunctuated cut sound like a stutter, and end before the next are ready.
MIN_PHRASE_WORDS = 3
# With time in hand a comma is left to the voice, which says it better, unless the clause is this long.
_LONG_CLAUSE_WORDS = 10
# A longer clause costs the voice memory and keeps other rooms waiting.
_MAX_CLAUSE_WORDS = 30
# Text that has already arrived is not cut this close to its punctuation: it would save almost nothing.
_SHORT_TAIL_WORDS = 3

_WIDE_STOPS, _WIDE_COMMAS = "。！？", "，、；："
# Scripts without spaces have no words to count, so a long run is taken in pieces.
_WORD = re.compile(
    rf"[\u2e80-\u9fff\u0e00-\u0e7f]{{2}}(?![{_WIDE_STOPS}{_WIDE_COMMAS}])"
    rf"|[^\s{_WIDE_STOPS}{_WIDE_COMMAS}—]{{0,400}}[{_WIDE_STOPS}{_WIDE_COMMAS}—]+|\S{{1,400}}"
)
_OPENING, _CLOSING = "\"'“‘„«¿¡([*_", "\"'”’“»)]*_"


class Quality(IntEnum):
    BAD = 0  # inside a name, a number or a phrase
    POOR = 1  # between two full words
    FAIR = 2  # before an article or a pronoun
    PHRASE = 3
    COMMA = 4
    SENTENCE = 5


# With no natural place by this many words, a poorer one beats the wait.
_PATIENCE_WORDS = {Quality.COMMA: 1, Quality.FAIR: 4, Quality.POOR: 6, Quality.BAD: 40}
_PATIENCE_BEFORE_A_GAP = _PATIENCE_WORDS | {Quality.FAIR: 3, Quality.POOR: 3}


@dataclass(frozen=True)
class Break:
    at: int
    words: int  # before it
    quality: Quality


def choose_break(text: str, grammar: Grammar, affordable_words: int | None) -> Break | None:
    """Where to end the clause that `text` begins, or None to wait for more.

    `affordable_words` is how many could still be synthesised before the voice runs out of things to say,
    or None if it has not begun: then the earliest good place is the best.
    """
    limit = min(affordable_words or 0, _MAX_CLAUSE_WORDS)
    patience = _PATIENCE_BEFORE_A_GAP if affordable_words == 0 else _PATIENCE_WORDS
    best: Break | None = None
    due: Break | None = None
    for found in _breaks(text, grammar):
        if due:
            if found.words > due.words + _SHORT_TAIL_WORDS:
                break
            if found.quality >= Quality.COMMA:
                return found
            continue
        if found.quality == Quality.SENTENCE:
            return found
        if found.quality == Quality.COMMA and found.words >= min(limit, _LONG_CLAUSE_WORDS):
            return found
        will_do = found.words >= patience.get(found.quality, MIN_PHRASE_WORDS)
        if will_do and (best is None or found.quality >= best.quality):
            best = found
        if best and found.words >= limit:
            if best.quality == Quality.COMMA:
                return best
            due = best
    return due


def _breaks(text: str, grammar: Grammar) -> Iterator[Break]:
    """The place after each word, as far as the text so far can tell what kind of place it is."""
    words = _WORD.finditer(text)
    word, count = next(words, None), 0
    while word:
        following = next(words, None)
        before = text[: word.start()]
        gap = text[word.end() : following.start() if following else None]
        next_word = following[0] if following else ""
        next_is_whole = following is not None and following.end() < len(text)
        count += _spoken_words(word[0])
        quality: Quality | None
        if "\n" in gap:
            quality = Quality.COMMA if word[0][-1] in ",;" else Quality.SENTENCE
        elif not gap and not following:
            quality = _without_waiting(word[0])
        else:
            quality = _after(word[0], next_word, next_is_whole, before, grammar)
        if quality is None:
            return
        if quality < Quality.SENTENCE and not word[0].endswith(",") and awaits_code(text[: word.end()]):
            quality = Quality.BAD
        if count:
            yield Break(word.end(), count, quality)
        word = following


def _spoken_words(word: str) -> int:
    """Roughly: "1883" takes as long to say as two words, and a lone sign is not counted."""
    return min(sum(map(str.isdigit, word)), 2) or any(map(str.isalnum, word))


def _without_waiting(word: str) -> Quality | None:
    """Nothing that follows could change what these marks mean, so the next token need not be awaited."""
    if word[-1] in _WIDE_STOPS or (word[-1] in "!?" and _is_plain(word[:-1])):
        return Quality.SENTENCE
    if word[-1] in _WIDE_COMMAS or (word[-1] == "," and _is_plain(word[:-1])):
        return Quality.COMMA
    return None


def _is_plain(word: str) -> bool:
    return word.replace("'", "").replace("’", "").isalpha()


def _after(word: str, following: str, is_whole: bool, before: str, grammar: Grammar) -> Quality | None:
    bare = word.rstrip(_CLOSING).lstrip(_OPENING)
    mark = bare[-1:]
    if mark == ".":
        return _after_full_stop(bare[:-1], following, is_whole, before, grammar)
    if mark and mark in f"!?…؟।{_WIDE_STOPS}":
        return Quality.SENTENCE
    if mark == "," and re.fullmatch(r"\d\d?(?:st|nd|rd|th)?,", bare):
        if not following:
            return None
        return Quality.BAD if following[0].isdigit() else Quality.COMMA  # March 3, 2027
    if mark and mark in f",;:—،{_WIDE_COMMAS}":
        return Quality.COMMA
    if not is_whole:
        return None
    if _in_markup(before + word):
        return Quality.BAD
    quality = _between(bare, following, grammar)
    is_inside_a_quantity = quality == Quality.POOR and before.rstrip()[-1:].isdigit()  # 12 years old
    return Quality.BAD if is_inside_a_quantity else quality


def _after_full_stop(
    stem: str, following: str, is_whole: bool, before: str, grammar: Grammar
) -> Quality | None:
    if stem.isdecimal() and len(stem) <= 2:
        numbers_a_list = before.rstrip(" \t#>").endswith("\n")
        return Quality.BAD if numbers_a_list or grammar.dots_ordinals else Quality.SENTENCE
    if grammar.dots_ordinals and re.fullmatch(r"\d\d?\.[-–]\d\d?", stem):  # 1.-3. Mai
        return Quality.BAD
    if stem in grammar.leading:
        return Quality.BAD
    is_initials = bool(re.fullmatch(r"(?:[^\W\d]{1,2}\.)*[^\W\d]", stem))
    if not is_initials and stem not in grammar.trailing:
        return Quality.SENTENCE
    start = following.lstrip(_OPENING)
    if not start:
        return None
    if not start[0].isupper():
        return Quality.BAD
    if stem != "St" and not (is_initials and (stem.isupper() or len(stem) == 1)):
        return Quality.SENTENCE
    # "J. Smith" and "the U.S. Army" go on; "vitamin C. It helps" does not.
    if not is_whole:
        return None
    return Quality.SENTENCE if grammar.is_little(_folded(start).rstrip(",")) else Quality.BAD


def _in_markup(text: str) -> bool:
    emphasis = len(re.findall(r"(?<![\s*])\*+|\*+(?![\s*])", text))
    return emphasis % 2 == 1 or text.count("(") > text.count(")")


def _between(word: str, following: str, grammar: Grammar) -> Quality:
    this, upcoming = _folded(word), _folded(following)
    if not any(character.isalnum() for character in word) or grammar.is_little(this):
        return Quality.BAD
    if any(character.isdigit() for character in word):
        # "5 kg", "20 to 25" and "3 out of 10" are each one quantity; no long word joins numbers so.
        return Quality.PHRASE if upcoming in grammar.openers and len(upcoming) > 3 else Quality.BAD
    if following.replace("’", "'") in grammar.openers:
        return Quality.PHRASE
    is_name = word[0].isupper() and not grammar.capitalises_nouns
    if not following[0].isalpha() or (is_name and not following.islower()):
        return Quality.BAD
    if upcoming in grammar.leaners:
        return Quality.BAD if is_name and len(upcoming) <= 3 else Quality.FAIR  # Statue of Liberty
    return Quality.POOR


def _folded(word: str) -> str:
    return word.lower().replace("’", "'")
