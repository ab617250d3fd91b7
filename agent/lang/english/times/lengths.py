"""Lengths of time: "an hour and a half", "1 hour 20", "point five hours"."""

import re
from fractions import Fraction

from agent.lang.english.requests.words import Replacement, Word, phrase, rewrite

# No spoken word begins with a digit and goes on in letters.
DURATION = "0duration"

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|(?<=\d )[hms])(?![^ ])"
_FRACTION = r"(?:3 quarters?|(?:a |1 )?(?:half|quarter)|[13]/[24])"
_AMOUNT = (
    rf"(?:(?:\d{{1,9}}|\d{{0,9}}\.\d{{1,9}})(?: and {_FRACTION}| [13]/[24])?|"
    rf"{_FRACTION}(?: of)?(?: an?)?|(?:a )?couple(?: of)?|an?)"
)
_PART = rf"({_AMOUNT}) ({UNIT})(?: and ({_FRACTION})(?! (?:of )?(?:an? )?{UNIT}))?"
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|exactly|like|maybe|say) ){0,2}"
_NO_PRONOUN = r"(?!(?:(?<=minute )|(?<=hour )|(?<=second ))1\b)"  # "The ten minute one."
_PARTS = re.compile(rf"(?<![^ ]){_PART}")
_DURATION = phrase(
    rf"(?!a second (?:timer|alarm|reminder|1)){_ROUGHLY}{_PART}(?: (?:and )?{_PART}){{0,4}}"
    rf"(?: {_NO_PRONOUN}(?:and )?(?P<rest>[1-5]?\d)(?! (?:[ap]m|oclock)))?(?: or so| exactly)?"
)
_POINT = phrase(rf"(?:(\d+) |nought )?point (\d\d?(?: \d)?)(?= {UNIT})")
_MORE = phrase(rf"({_AMOUNT}) (?:more|extra|additional) ({UNIT})")
_THE_DAY = phrase("(?<=me )the (day|week)(?= before)")  # "Remind me the day before her birthday."
_ANOTHER = phrase(rf"another (?={UNIT})(\w+)")


def with_amounts_joined(words: list[Word]) -> list[Word]:
    """Puts each amount, as one number, next to its unit."""
    words = rewrite(words, _POINT, lambda found: f"{found[1] or 0}.{found[2].replace(' ', '')}")
    words = rewrite(words, _MORE, lambda found: f"{found[1]} {found[2]} more")
    return rewrite(words, _ANOTHER, lambda found: f"another 1 {found[1]}")


def with_lengths_marked(words: list[Word]) -> list[Word]:
    return rewrite(rewrite(words, _THE_DAY, lambda found: f"1 {found[1]}"), _DURATION, _duration)


def _duration(found: re.Match[str]) -> Replacement:
    total, unit = Fraction(0), 0
    for number, name, and_a_bit in _PARTS.findall(found[0]):
        if 0 < unit <= _UNIT_SECONDS[name[0]]:
            return None  # "5 minutes, 10 minutes" is a correction or two timers, and not a sum.
        unit = _UNIT_SECONDS[name[0]]
        total += unit * (amount(number) + (amount(and_a_bit) if and_a_bit else 0))
    if found["rest"]:
        if unit not in (60, 3600):
            return None
        total += int(found["rest"]) * unit // 60
    return DURATION, round(total)


def amount(text: str) -> Fraction:
    if "couple" in text:
        return Fraction(2)
    for name, written in (("3 quarters?", "3/4"), ("(a |1 )?half", "1/2"), ("(a |1 )?quarter", "1/4")):
        text = re.sub(rf"\b{name}", written, text)
    numbers = [Fraction(word) for word in text.split() if word[-1].isdigit()]
    return sum(numbers, Fraction(0)) if numbers else Fraction(1)
