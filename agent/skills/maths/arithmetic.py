"""Works a term out in fractions, so that 0.1 plus 0.2 is 0.3."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from typing import Literal

from agent.lang.requests.maths import Term

# About 1,200 digits. A tower of powers would otherwise hold up every room.
MAX_BITS = 4000
MAX_FACTORIAL = 450
# Trial division of this takes some milliseconds.
MAX_PRIME = 10**10
# Roots are worked out to more digits than are kept, so that the cube root of 27 comes out whole.
_WORKING, _KEPT = Context(prec=60), Context(prec=45)
_PI = Fraction("3.14159265358979323846264338327950288419716939937510")

Reason = Literal["by_zero", "too_big", "not_real", "undefined", "not_whole"]


class Impossible(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def value_of(term: Term) -> Fraction:
    """Raises `Impossible`."""
    if term.operation == "number":
        return term.number
    try:
        value = Fraction(_OPERATIONS[term.operation](*map(value_of, term.operands)))
    except ZeroDivisionError:
        raise Impossible("by_zero") from None
    if _bits(value) > MAX_BITS:
        raise Impossible("too_big")
    return value


def least_factor(value: Fraction) -> int:
    whole = _whole(value)
    if whole > MAX_PRIME:
        raise Impossible("too_big")
    return next((factor for factor in range(2, math.isqrt(whole) + 1) if whole % factor == 0), whole)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _whole(value: Fraction) -> int:
    if value.denominator != 1 or value < 0:
        raise Impossible("not_whole")
    return value.numerator


def _decimal(value: Fraction) -> Decimal:
    return _WORKING.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if base == exponent == 0:
        raise Impossible("undefined")
    if base == 0 and exponent < 0:
        raise Impossible("by_zero")
    if exponent.denominator == 1 and (_bits(base) - 1) * abs(exponent) <= MAX_BITS / 2:
        return Fraction(base**exponent.numerator)
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise Impossible("not_real")
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if base and abs(exponent * Fraction(_decimal(base).ln(_WORKING))) > MAX_BITS * math.log(2):
        raise Impossible("too_big")
    return Fraction(_KEPT.plus(_WORKING.power(_decimal(base), _decimal(exponent))))


def _factorial(value: Fraction) -> int:
    if _whole(value) > MAX_FACTORIAL:
        raise Impossible("too_big")
    return math.factorial(value.numerator)


def _logarithm(value: Fraction, function: Callable[[Decimal, Context], Decimal]) -> Fraction:
    if value <= 0:
        raise Impossible("undefined")
    return Fraction(function(_decimal(value), _KEPT))


def _of_angle(function: Callable[[float], float], degrees: Fraction) -> Fraction:
    if function is math.tan and degrees % 180 == 90:
        raise Impossible("undefined")
    return round(Fraction(function(math.radians(degrees % 360))), 13)


_OPERATIONS: dict[str, Callable[..., Fraction | int]] = {
    "pi": lambda: _PI,
    "negative": operator.neg,
    **dict.fromkeys(("plus", "mixed"), operator.add),
    "minus": operator.sub,
    **dict.fromkeys(("times", "of", "tip"), operator.mul),
    **dict.fromkeys(("divided", "fraction", "share"), operator.truediv),
    **dict.fromkeys(("remainder", "divisible"), operator.mod),
    **dict.fromkeys(("as_percent", "as_decimal", "as_fraction", "prime", "usual_tips"), operator.pos),
    "equals": lambda value, _claim: value,
    "difference": lambda one, other: abs(one - other),
    "average": lambda *values: sum(values) / Fraction(len(values)),
    "percent": lambda value: value / 100,
    "increased": lambda value, share: value * (1 + share),
    "decreased": lambda value, share: value * (1 - share),
    "off": lambda share, value: value * (1 - share),
    "change": lambda old, new: (new - old) / abs(old),
    "power": _power,
    "squared": lambda value: value**2,
    "cubed": lambda value: value**3,
    "square_root": lambda value: _power(value, Fraction(1, 2)),
    "root": lambda degree, value: _power(value, 1 / degree),
    "factorial": _factorial,
    "log": lambda value: _logarithm(value, Decimal.log10),
    "natural_log": lambda value: _logarithm(value, Decimal.ln),
    "sine": lambda value: _of_angle(math.sin, value),
    "cosine": lambda value: _of_angle(math.cos, value),
    "tangent": lambda value: _of_angle(math.tan, value),
}
