"""A sum, or a conversion of units."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from agent.lang.request import Request

System = Literal["us", "imperial", "metric"]


@dataclass(frozen=True)
class Term:
    """A number, or an operation on other terms."""

    operation: str
    operands: tuple["Term", ...] = ()
    number: Fraction = Fraction(0)

    def has(self, operation: str) -> bool:
        return self.operation == operation or any(one.has(operation) for one in self.operands)


def number(value: Fraction | int | str) -> Term:
    return Term("number", number=Fraction(value))


@dataclass(frozen=True)
class Measure:
    amount: Fraction
    unit: str  # a key of agent.lang.units.UNITS
    system: System | None = None  # whose pint or cup it is, where that was said or has been settled


@dataclass(frozen=True)
class MathsRequest(Request):
    """`action` is "calculate" or "convert"."""

    term: Term | None = None
    money: str = ""  # the sign of the result's currency
    measures: tuple[Measure, ...] = ()  # "5 feet 10 inches" is two
    into: tuple[Measure, ...] = ()  # one of each unit that is wanted
    substance: str = ""  # a key of agent.lang.units.GRAMS_IN_A_US_CUP, or else as it was said


@dataclass(frozen=True)
class Conversion:
    given: tuple[Measure, ...]
    results: tuple[Measure, ...]
    is_pair: bool  # The results add up, as feet and inches do. Otherwise each is the whole.
    weighed: str  # the ingredient whose usual density was taken
    is_rough: bool
