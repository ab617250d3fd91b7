"""Rewrites a sentence with each number as one word of digits, however it was said or written."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from text_to_num import alpha2digit

# It bounds the size of numbers, and the depth of a sum.
MAX_CHARS = 240
# No leading zero: "005" is a code, or has lost its point.
DECIMAL = r"(?:0|[1-9]\d*)(?:\.\d+)?"
# "12", "1.5", "3/4" or "1_3/4"
NUMERAL = rf"(?:\d+_)?\d+/\d+|{DECIMAL}"

_Rules = list[tuple[str, str | Callable[[re.Match[str]], str]]]
_SIGNS = str.maketrans({"×": " * ", "÷": " / ", "−": "-", "–": "-", "’": "'", "²": " squared", "³": " cubed"})

_BEFORE: _Rules = [
    (r"[¼-¾⅐-⅞]", lambda found: " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")),
    (r"(?<=\d),(?=\d{3}(?!\d))", ""),
    (r"""(?<![\d.])(\d+)['′] ?(\d+)(?:"|″|'')?""", r"\1 feet \2 inches"),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<=[\d)])!(?= *[-+*/=?])", " factorial"),
    (r"(?<=[a-z\d])-(?=[a-z])", " "),
    (r"'(?:s|d|ll|m|ve)\b|(?<!\d)\.|\.(?!\d)|[?!\"]|[:;](?!\d)", " "),
    (r"(?<=\d)(?!(?:st|nd|rd|th)s?\b)(?=[a-z])|(?<=\bx)(?=\d)", " "),
    (r"(?<=\d)x(?=\d)", " x "),
    (r"\*\*", "^"),
    (r"[-+*^%()=,$€£√°]|(?<![a-z\d])/|/(?![a-z\d])", r" \g<0> "),
    (r"\bu s\b", "us"),
    # Or "thirty seconds" would be a fraction.
    (r"(?<!the )\bseconds?\b", "secs"),
]
_AFTER: _Rules = [
    (r"(?:(?<![\d.])(\d+) )?\b(?:point"
     r"|dot) (\d+(?: \d\b)*)", lambda it: f"{it[1] or 0}.{it[2].replace(' ', '')}"),
    (r"\ba (?=10{2,}\b|dozen|couple)", "1 "),
    (r"\b1 couple(?: of)?", "2"),
    (r"(?<![\d./])\b(an?|\d+) (?:half|halves)\b", lambda found: f"{_count(found[1])}/2"),
    (r"\bhalf\b", "1/2"),
    (r"(?<![\d./])\b(an?|\d+) quarters?\b", lambda found: f"{_count(found[1])}/4"),
    (r"(?<![\d./])\b(an?|\d+) (\d+)(?:rd|th)s?\b(?! (?:root|power))", lambda it: f"{_count(it[1])}/{it[2]}"),
    (r"\bquarter\b", "1/4"),
    (r"(?<=/\d)(?:rd|th)s?\b", ""),
    # A slash in a chain, or beside a power, is a division like any other.
    (r"\d+(?:/\d+){2,}|(?<=\^ )\d+/\d+|\d+/\d+(?= \^)|[\d.]*\.\d+/[\d.]+|\d+/\d*\.\d+",
     lambda found: found[0].replace("/", " / ")),
    (r"(?<![\d./])\b(\d+) (?:and )?(\d+)/(\d+)\b",
     lambda it: f"{it[1]}_{it[2]}/{it[3]}" if int(it[2]) < int(it[3]) else it[0]),
    (r"(?<![\d./_])\b(?:(\d+)_)?(\d+)/([24]) (?:of )?(?:1 )?(10{2,}|dozen)\b",
     lambda it: _scaled(int(it[1] or 0) + Decimal(it[2]) / int(it[3]), it[4])),
    (rf"(?<![\d./_])\b({DECIMAL}) (10{{2,}}|dozen|k|grand)\b", lambda it: _scaled(Decimal(it[1]), it[2])),
]  # fmt: skip


@lru_cache(maxsize=16)  # Sums and conversions both start here.
def in_digits(said: str) -> str:
    """In lower case, with signs as words of their own. Empty if it is too long to be a sum."""
    if len(said) > MAX_CHARS:
        return ""
    text = _rewritten(said.lower().translate(_SIGNS), _BEFORE)
    return _rewritten(alpha2digit(text, "en", 0), _AFTER)


def _rewritten(text: str, rules: _Rules) -> str:
    for pattern, replacement in rules:
        text = " ".join(re.sub(pattern, replacement, text).split())
    return text


def _count(word: str) -> str:
    return word if word.isdigit() else "1"


def _scaled(amount: Decimal, scale: str) -> str:
    factor = {"dozen": 12, "k": 1000, "grand": 1000}.get(scale) or int(scale)
    return f"{(amount * factor).normalize():f}"
