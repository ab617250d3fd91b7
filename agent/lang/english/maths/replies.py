"""Sums and conversions with their answers. The question is said back, so that a misheard number shows."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from agent.lang.english import numbers
from agent.lang.english.maths.unit_names import unit_name
from agent.lang.english.wording import sentence, series
from agent.lang.requests.maths import Conversion, Measure, Term

# Nobody follows more digits by ear.
_MOST_DIGITS = 15
_MOST_EXACT_DECIMALS = 8
_SMALLEST = Fraction(1, 10**9)

_WORDS = {
    "pi": "pi", "negative": "minus {}", "fraction": "{}/{}", "mixed": "{} {}", "percent": "{}%",
    "plus": "{} plus {}", "minus": "{} minus {}", "times": "{} times {}", "divided": "{} divided by {}",
    "increased": "{} plus {}", "decreased": "{} minus {}", "of": "{} of {}", "off": "{} off {}",
    "remainder": "the remainder of {} divided by {}", "difference": "the difference between {} and {}",
    "power": "{} to the power of {}", "squared": "{} squared", "cubed": "{} cubed",
    "factorial": "{} factorial", "square_root": "the square root of {}", "log": "the log to base 10 of {}",
    "natural_log": "the natural log of {}", "sine": "the sine of {} degrees",
    "cosine": "the cosine of {} degrees", "tangent": "the tangent of {} degrees", "tip": "a tip of {} on {}",
    "usual_tips": "{}", "share": "{} out of {}", "change": "the change from {} to {}", "as_percent": "{}",
    "as_decimal": "{}", "as_fraction": "{}", "prime": "{}", "equals": "{}",
    "divisible": "the remainder of {} divided by {}",
}  # fmt: skip
_SUMS = ("plus", "minus", "increased", "decreased")
_ATOMS = ("number", "pi", "negative", "fraction", "mixed", "percent", "squared", "cubed", "factorial")
_IMPOSSIBLE = {
    "by_zero": "That has no answer, because nothing can be divided by zero.",
    "too_big": "That has too many digits for me to work out.",
    "not_real": "That has no answer in real numbers, because it takes an even root of a negative number.",
    "undefined": "That is undefined.",
    "not_whole": "That only works for whole numbers from zero up.",
}
_SYSTEMS = {"us": "US ", "imperial": "imperial ", "metric": "metric ", None: ""}


class MathsReplies:
    def result(self, term: Term, value: Fraction, money: str) -> str:
        if term.operation in ("share", "change", "as_percent"):
            return sentence(f"{_said(term)} is {_figure(100 * value, 2)}%")
        answer = _price(value, money) if money else _figure(value)
        is_in_fractions = term.has("fraction") and term.operation != "as_decimal" and not money
        if term.operation == "as_fraction" or (is_in_fractions and 1 < value.denominator <= 1000):
            answer = _fraction(value) + ("" if term.operation == "as_fraction" else f", or {answer}")
        return sentence(f"{_said(term)} is {answer}")

    def check(self, term: Term, value: Fraction, is_right: bool) -> str:
        return f"{'Yes' if is_right else 'No'}, {_said(term)} is {_figure(value)}."

    def divisible(self, value: Fraction, by: Fraction) -> str:
        if value % by:
            return f"No, {_figure(value)} divided by {_figure(by)} leaves {_figure(value % by)}."
        return f"Yes, {_figure(value)} is {_figure(by)} times {_figure(value / by)}."

    def prime(self, value: int, least_factor: int) -> str:
        if value < 2:
            return "No, the primes start at 2."
        if least_factor == value:
            return f"Yes, {value:,} is prime."
        return f"No, {value:,} is {least_factor:,} times {value // least_factor:,}."

    def tips(self, bill: Fraction, shares: Sequence[Fraction], money: str) -> str:
        each = [f"{_figure(100 * share)}% is {_price(share * bill, money)}" for share in shares]
        total = f", which makes {_price(bill * (1 + shares[0]), money)} in all" if len(shares) == 1 else ""
        return f"On {_price(bill, money)}, a tip of {series(each)}{total}."

    def impossible(self, reason: str) -> str:
        return _IMPOSSIBLE[reason]

    def converted(self, conversions: Sequence[Conversion], household_system: str) -> str:
        """A measure of `household_system` goes without saying."""
        first, *others = conversions
        if others and first.given == others[0].given:
            return sentence(f"{_conversion(first, '')}, or {_results(others[0], '')}")
        named = {one.system for each in conversions for one in each.given + each.results} - {None}
        unsaid = household_system if len(named) == 1 else ""
        return sentence(", and ".join(_conversion(one, unsaid) for one in conversions))

    def different_kinds(self, given: Measure, wanted: Measure) -> str:
        names = (unit_name(one.unit, is_one=False) for one in (given, wanted))
        return "I can't convert {} to {}, because they measure different things.".format(*names)

    def which_substance(self) -> str:
        return (
            "That depends on what it is, because one is a weight and the other a volume. What "
            "are you measuring?"
        )

    def unknown_substance(self, name: str) -> str:
        return f"I can't convert that, because I don't know the density of {name}."


def _said(term: Term) -> str:
    if term.operation == "number":
        return _figure(term.number)
    parts = [_said(one) for one in term.operands]
    if term.operation == "average":
        return f"the average of {series(parts)}"
    if term.operation == "root":
        degree = term.operands[0].number
        return f"the {'cube' if degree == 3 else numbers.ordinal(int(degree))} root of {parts[1]}"
    for place, one in enumerate(term.operands):
        is_in_order = one.operation in _ATOMS or (
            one.operation in ("times", "divided") and term.operation in (*_SUMS, "times", "divided")
        )
        is_in_order |= place == 0 and one.operation in _SUMS and term.operation in _SUMS
        if not is_in_order and _WORDS[term.operation] != "{}":
            parts[place] = (
                f"({parts[place]})" if place or term.operation not in _BINARY else f"{parts[place]},"
            )
    return _WORDS[term.operation].format(*parts)


_BINARY = (*_SUMS, "times", "divided", "power", "squared", "cubed")


def _figure(value: Fraction, decimals: int = 4, exact_decimals: int = _MOST_EXACT_DECIMALS) -> str:
    """With "about", unless every digit is said."""
    size = abs(value)
    if size >= 10**_MOST_DIGITS or 0 < size < _SMALLEST:
        rounded = _significant(size, 5)
        power = str(rounded.adjusted()).replace("-", "minus ")
        digits = f"{rounded.scaleb(-rounded.adjusted()).normalize():f} times 10 to the power of {power}"
    else:
        is_short = (size * 10**exact_decimals).denominator == 1
        rounded = _rounded(size, exact_decimals if is_short else decimals)
        if not is_short and size < 1:
            rounded = _significant(size, max(decimals, 3))
        digits = f"{rounded:,f}".rstrip("0").rstrip(".") if rounded % 1 else f"{int(rounded):,}"
    return f"{'' if rounded == size else 'about '}{'minus ' if value < 0 else ''}{digits}"


def _significant(size: Fraction, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(size.numerator, size.denominator)


def _rounded(size: Fraction, decimals: int) -> Decimal:
    return Decimal(int(size * 10**decimals + Fraction(1, 2))).scaleb(-decimals)


def _price(value: Fraction, sign: str) -> str:
    size = abs(value)
    if not Fraction(1, 100) <= size < 10**_MOST_DIGITS:
        return _figure(value)
    rounded = _rounded(size, 2)
    digits = f"{rounded:,f}".removesuffix(".00")
    return f"{'' if rounded == size else 'about '}{'minus ' if value < 0 else ''}{sign}{digits}"


def _fraction(value: Fraction) -> str:
    if value.denominator == 1 or max(abs(value.numerator), value.denominator) >= 10**9:
        return _figure(value)
    whole, part = divmod(abs(value), 1)
    return f"{'minus ' if value < 0 else ''}{f'{whole:,} and ' if whole else ''}{part}"


def _measure(measure: Measure, amount: str, unsaid: str) -> str:
    system = "" if measure.system == unsaid else _SYSTEMS[measure.system]
    is_one = amount in ("1", "about 1") or ("/" in amount and abs(measure.amount) < 1)
    of_a = "of a " if "/" in amount and is_one else ""
    if of_a and (system or measure.unit).startswith(("a", "i", "o", "hour")):
        of_a = "of an "
    return f"{amount} {of_a}{system}{unit_name(measure.unit, is_one=is_one)}"


def _conversion(conversion: Conversion, unsaid: str) -> str:
    given = " ".join(
        _measure(
            one, _fraction(one.amount) if one.amount.denominator in (3, 6) else _figure(one.amount), unsaid
        )
        for one in conversion.given
    )
    of = f" of {conversion.weighed}" if conversion.weighed else ""
    return f"{given}{of} is {_results(conversion, unsaid)}"


def _results(conversion: Conversion, unsaid: str) -> str:
    said = []
    for one in conversion.results:
        if conversion.weighed or conversion.is_rough:
            rough = Fraction(
                _rounded(abs(one.amount), 0) if abs(one.amount) > 20 else _significant(abs(one.amount), 2)
            )
            amount = f"about {_figure(rough if one.amount >= 0 else -rough)}"
        else:
            amount = _figure(one.amount, 2, 4)
        if one.amount or not conversion.is_pair:
            said.append(_measure(one, amount, unsaid))
    return series(said, "and" if conversion.is_pair else "or")
