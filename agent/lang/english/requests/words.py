"""A sentence as plain words, each of which knows where it stood in what was said."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.lang.when import Clock, Day, Repeat, Span


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    opens_clause: bool = False
    value: int | Clock | Day | Repeat | Span | None = None


Replacement = str | tuple[str, int | Clock | Day | Repeat | Span] | None

_TOKEN = re.compile(
    r"\d+(?:[:./]\d+)?(?:(?:st|nd|rd|th)\b)?|(?<!\S)\.\d+|[ap]\. ?m\b\.?|"
    r"[^\W\d_]+(?:'[^\W\d_]+)?|[½¼¾&%+=]",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,.;:!?…—–]| - ")
# Before these, "the pasta's" owns nothing.
_STATE = re.compile(r" (done|ready|finished|cooked|up|left|not|in|on|at|under|an?|the|allergic)\b")
_TITLES = {"mr", "mrs", "ms", "dr", "st"}
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {name: number for number, name in enumerate(_SMALL.split())}
_NUMBERS |= {name: 20 + 10 * step for step, name in enumerate(_TENS.split())}
_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?: (?:{_DIGIT}))?|{_SMALL.replace(' ', '|')})"
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}


def phrase(pattern: str) -> re.Pattern[str]:
    """Matches whole words only."""
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


_NUMBER = phrase(rf"(?:a|{_DIGIT}) hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100}")


def words_of(said: str, spellings: dict[str, str]) -> list[Word]:
    """In lower case, with contractions undone and numbers in digits. `spellings` replaces single words."""
    words: list[Word] = []
    end, previous, opens = 0, "", False
    for token in _TOKEN.finditer(said.replace("’", "'")):
        text = token[0].lower()
        gap = said[end : token.start()]
        opens = opens or (bool(_CLAUSE_END.search(gap)) and previous not in _TITLES)
        opens = opens or (previous.endswith(".") and token[0][0].isupper())
        end, previous = token.end(), text
        if text.endswith("'s") and text not in spellings and _STATE.match(said, end):
            text = f"{text[:-2]} is"
        for one in _spelt_out(text, spellings).split():
            words.append(Word(one, token.start(), end - 2 * text.startswith(f"{one} is"), opens))
            opens = False
    return rewrite(words, _NUMBER, _digits)


def _spelt_out(text: str, spellings: dict[str, str]) -> str:
    if text in spellings:
        return spellings[text]
    if text[0] in "ap" and "." in text:
        return f"{text[0]}m"
    for ending, word in _ENDINGS.items():
        if text.endswith(ending):
            return f"{text.removesuffix(ending)} {word}"
    return text


def _digits(found: re.Match[str]) -> str:
    total = 0
    for name in found[0].split():
        total = max(total, 1) * 100 if name == "hundred" else total + _NUMBERS.get(name, 0)
    return str(total)


def joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def as_said(words: list[Word], said: str) -> str:
    return " ".join(said[words[0].start : words[-1].end].split()) if words else ""


def rewrite(
    words: list[Word], pattern: re.Pattern[str], change: Callable[[re.Match[str]], Replacement]
) -> list[Word]:
    """Replaces each match by other words, or by one word with a value. None leaves it alone."""
    text = joined(words)
    result: list[Word] = []
    done = 0
    for found in pattern.finditer(text):
        new = change(found)
        if new is None:
            continue
        first, last = text.count(" ", 0, found.start()), text.count(" ", 0, found.end())
        whole = replace(words[first], end=words[last].end)
        result += words[done:first]
        if isinstance(new, tuple):
            result.append(replace(whole, text=new[0], value=new[1]))
        else:
            for place, one in enumerate(new.split()):
                result.append(replace(whole, text=one, opens_clause=whole.opens_clause and not place))
        done = last + 1
    return result + words[done:]
