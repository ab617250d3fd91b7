"""Converts measures with Pint, in fractions, having settled whose cups and pints they are."""

import threading
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from agent.lang.requests.maths import Conversion, MathsRequest, Measure, System
from agent.lang.units import CALENDAR_UNITS, GRAMS_IN_A_US_CUP, LIQUIDS, PAIRS, UNITS

if TYPE_CHECKING:
    from pint import UnitRegistry

_SPOONS = {"teaspoon", "tablespoon"}
_US_KITCHEN = _SPOONS | {"cup", "stick", "fluid_ounce", "pint", "quart", "gallon"}
_TEMPERATURES = ("celsius", "fahrenheit", "kelvin")
_MASS, _VOLUME = "[mass]1", "[length]3"
# Pint counts these as plain numbers, and would turn bytes into degrees.
_APART = {name: "data" for name in UNITS if name.endswith(("bit", "byte"))}
_APART |= dict.fromkeys(("degree", "radian"), "angle")
_building = threading.Lock()


class Mismatch(Exception):
    def __init__(self, reason: Literal["substance", "kinds"]) -> None:
        self.reason = reason


def registry() -> "UnitRegistry[Any]":
    """The first call takes half a second."""
    with _building:
        return unit_registry()


@cache
def unit_registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Fraction)


def conversions(request: MathsRequest, units: Literal["metric", "imperial"]) -> list[Conversion]:
    """Two, where the household might mean either of two cups or pints. Raises `Mismatch`."""
    given, wanted = _with_fluid_ounces(request)
    found: list[Conversion] = []
    for system in _systems({one.unit for one in given + wanted}, units):
        one = _converted(
            [_in(system, one) for one in given], [_in(system, one) for one in wanted], request.substance
        )
        if found and [each.amount for each in one.results] == [each.amount for each in found[0].results]:
            break
        found.append(one)
    return found


def _with_fluid_ounces(request: MathsRequest) -> tuple[list[Measure], list[Measure]]:
    every = request.measures + request.into
    is_weighed = request.substance in GRAMS_IN_A_US_CUP and request.substance not in LIQUIDS
    is_fluid = not is_weighed and any(_kind(one) == _VOLUME and one.unit != "stick" for one in every)
    settled = [replace(one, unit="fluid_ounce") if is_fluid and one.unit == "ounce" else one for one in every]
    return settled[: len(request.measures)], settled[len(request.measures) :]


def _systems(named: set[str], units: str) -> list[System]:
    if units == "imperial" or (named <= _US_KITCHEN and named & (_SPOONS | {"cup", "stick"})):
        return ["us"]
    if "cup" in named:
        # Recipes that weigh their cups are American.
        return ["us"] if any(_kind(Measure(Fraction(1), one)) == _MASS for one in named) else ["metric", "us"]
    return ["metric"] if named & (_SPOONS | {"ton"}) else ["us", "imperial"]


def _in(system: System, measure: Measure) -> Measure:
    sizes = UNITS[measure.unit]
    if isinstance(sizes, str):
        return replace(measure, system=None)
    # A British spoon is metric, and a metric country's pint is British.
    choices: list[System | None] = [measure.system or system, "metric", "imperial"]
    return replace(measure, system=next(one for one in choices if one in sizes))


def _size(measure: Measure) -> Any:
    sizes = UNITS[measure.unit]
    return registry().parse_expression(sizes if isinstance(sizes, str) else sizes[measure.system or "us"])


def _kind(measure: Measure) -> str:
    powers = _size(replace(measure, system=None)).dimensionality
    return _APART.get(measure.unit) or "".join(f"{name}{powers[name]}" for name in sorted(powers))


def _converted(given: list[Measure], wanted: list[Measure], substance: str) -> Conversion:
    if not substance and "stick" in {one.unit for one in given + wanted}:
        substance = "butter"
    results = [
        replace(one, amount=sum((_amount(each, one, substance) for each in given), Fraction(0)))
        for one in wanted
    ]
    is_pair = tuple(one.unit for one in wanted) in PAIRS and results[0].amount >= 1
    if is_pair:
        whole, part = divmod(results[0].amount, 1)
        rest = _amount(replace(wanted[0], amount=part), wanted[1], substance)
        results = [replace(wanted[0], amount=Fraction(whole)), replace(wanted[1], amount=rest)]
    is_weighed = any(_kind(one) != _kind(given[0]) for one in wanted)
    # Months and years have no fixed number of days.
    is_rough = len({one.unit in CALENDAR_UNITS for one in given + wanted}) > 1
    is_rough &= (given[0].unit, given[0].amount) != ("year", Fraction(1))
    return Conversion(tuple(given), tuple(results), is_pair, substance if is_weighed else "", is_rough)


def _amount(measure: Measure, into: Measure, substance: str) -> Fraction:
    kinds = (_kind(measure), _kind(into))
    if measure.unit in _TEMPERATURES and into.unit in _TEMPERATURES:
        return Fraction(registry().Quantity(measure.amount, _size(measure).units).m_as(_size(into).units))
    if kinds[0] != kinds[1] and set(kinds) != {_MASS, _VOLUME}:
        raise Mismatch("kinds")
    ratio = _size(measure) / _size(into)
    if kinds[0] != kinds[1]:
        if substance not in GRAMS_IN_A_US_CUP:
            raise Mismatch("substance")
        density = registry().Quantity(GRAMS_IN_A_US_CUP[substance], "gram / cup")
        ratio = ratio * density if kinds[0] == _VOLUME else ratio / density
    return measure.amount * Fraction(ratio.m_as(""))
