"""Parses arithmetic as it is said, with the usual order of operations."""

import re

from agent.lang.english.maths.numerals import NUMERAL
from agent.lang.english.requests.words import phrase
from agent.lang.requests.maths import Term, number

_NTH = r"(\d+)(?:st|nd|rd|th)"
_SPELLINGS = [
    (phrase(pattern), sign)
    for pattern, sign in (
        (rf"(?:raised )?to (?:the )?(?:power(?: of)?(?: {_NTH})?|{_NTH}(?: power)?)|raised to", r"^ \1\2"),
        (r"to the (?=(?:minus |negative |- )?\d)(\S+)", r"^ \1"),
        (r"plus|added to", "+"),
        (r"minus|take away|(?<=\d )take|less|subtract|negative", "-"),
        (r"(?:times|multiplied|multiply)(?: (?:by|with))?|time|x", "*"),
        (r"divided? (?:by|buy)|over", "/"),
        (r"mod|modulo", "remainder"),
        (r"per ?cents?|percentages?", "%"),
        (r"(?:square ?)?(?:root|route)(?: of)?|sqrt(?: of)?", "√"),
        (r"cubed? √", "3 root"),
        (rf"{_NTH} √", r"\1 root"),
        (r"natural log(?:arithm)?", "ln"),
        (r"open (?:bracket|parenthesis)", "("),
        (r"closed? (?:bracket|parenthesis)", ")"),
        (r"the|an?|,", ""),
    )
]
_FUNCTIONS = {
    "√": "square_root", "square": "squared", "cube": "cubed", "factorial": "factorial", "sin": "sine",
    "sine": "sine", "cos": "cosine", "cosine": "cosine", "tan": "tangent", "tangent": "tangent", "log": "log",
    "logarithm": "log", "ln": "natural_log",
}  # fmt: skip
_MULTIPLES = {"double": 2, "twice": 2, "triple": 3}
_PRODUCTS = {"*": "times", "/": "divided", "remainder": "remainder"}


class Unreadable(Exception):
    pass


def expression(text: str, that: Term | None = None) -> Term:
    """`text` is from `in_digits`, and `that` is what "that" and "it" stand for. Raises `Unreadable`."""
    for pattern, sign in _SPELLINGS:
        text = pattern.sub(sign, text)
    parser = _Parser(text.split(), that)
    term = parser.sum()
    if parser.words:
        raise Unreadable
    return term


class _Parser:
    def __init__(self, words: list[str], that: Term | None) -> None:
        self.words = words
        self._that = that

    def sum(self) -> Term:
        term = self._product()
        while sign := self._take("+", "-"):
            other = self._product()
            if other.operation == "percent" and term.operation != "percent":
                term = Term("increased" if sign == "+" else "decreased", (term, other))
            else:
                term = Term("plus" if sign == "+" else "minus", (term, other))
        return term

    def _product(self) -> Term:
        term = self._signed()
        while sign := self._take(*_PRODUCTS):
            term = Term(_PRODUCTS[sign], (term, self._signed()))
        return term

    def _signed(self) -> Term:
        if self._take("-"):
            # Said aloud, "minus three squared" is of the number minus three.
            return self._share(self._power(Term("negative", (self._operand(),))))
        return self._share(self._power(self._operand()))

    def _power(self, term: Term) -> Term:
        while word := self._take("squared", "cubed", "factorial", "%"):
            term = Term("percent" if word == "%" else word, (term,))
        if self._take("^"):
            term = Term("power", (term, self._signed()))
            self._take("power")
        return term

    def _share(self, term: Term) -> Term:
        if term.operation == "percent" and self._take("off"):
            self._take("of", "on")
            return Term("off", (term, self._signed()))
        if term.operation in ("percent", "fraction", "mixed") and self._take("of"):
            return Term("of", (term, self._signed()))
        if term.operation == "number" and self._take("root"):
            return Term("root", (term, self._signed()))
        return term

    def _operand(self) -> Term:
        if not self.words:
            raise Unreadable
        word = self.words.pop(0)
        if word == "(":
            inner = self.sum()
            if not self._take(")"):
                raise Unreadable
            return inner
        if word in _FUNCTIONS or word in _MULTIPLES:
            self._take("of")
            if word in _MULTIPLES:
                return Term("times", (number(_MULTIPLES[word]), self._signed()))
            term = Term(_FUNCTIONS[word], (self._signed(),))
            is_angle = term.operation in ("sine", "cosine", "tangent")
            if is_angle and not self._take("degrees", "degree", "°") and term.has("pi"):
                raise Unreadable  # It is meant in radians.
            return term
        if word in ("that", "it", "this", "answer", "result") and self._that:
            return self._that
        if word in ("pi", "pie", "π"):
            return Term("pi")
        return _numeral(word)

    def _take(self, *wanted: str) -> str:
        return self.words.pop(0) if self.words and self.words[0] in wanted else ""


def _numeral(word: str) -> Term:
    if not re.fullmatch(NUMERAL, word, re.ASCII):
        raise Unreadable
    if "_" in word:
        return Term("mixed", tuple(map(_numeral, word.split("_"))))
    return Term("fraction", tuple(map(number, word.split("/")))) if "/" in word else number(word)
