"""The units that people ask about, as Pint names them, and what a cup of a cook's ingredients weighs."""

from collections.abc import Mapping
from fractions import Fraction

from agent.lang.requests.maths import System

_AS_IN_PINT = (
    "millimeter centimeter decimeter meter kilometer micrometer nanometer "
    "inch foot yard mile nautical_mile light_year "
    "microgram milligram gram kilogram tonne ounce pound stone "
    "milliliter centiliter deciliter liter hectare "
    "millisecond second minute hour day week fortnight knot "
    "pascal hectopascal kilopascal bar millibar psi atmosphere "
    "joule kilojoule watt_hour kilowatt_hour watt kilowatt megawatt horsepower "
    "bit byte kilobyte megabyte gigabyte terabyte kibibyte mebibyte gibibyte kilobit megabit gigabit "
    "degree radian kelvin"
)
_LENGTHS = ("centimeter", "meter", "kilometer", "inch", "foot", "yard", "mile")

UNITS: dict[str, str | Mapping[System, str]] = {
    **{name: name for name in _AS_IN_PINT.split()},
    **{f"square_{name}": f"{name} ** 2" for name in _LENGTHS},
    **{f"cubic_{name}": f"{name} ** 3" for name in _LENGTHS},
    "acre": "43560 * foot ** 2",  # Pint's is the old survey acre.
    "celsius": "degC",
    "fahrenheit": "degF",
    "calorie": "kilocalorie",  # as on food
    "year": "365 * day",
    "month": "365 * day / 12",
    "decade": "3650 * day",
    "century": "36500 * day",
    "mile_per_hour": "mile / hour",
    "kilometer_per_hour": "kilometer / hour",
    "meter_per_second": "meter / second",
    "foot_per_second": "foot / second",
    "stick": "cup / 2",  # of butter
    "teaspoon": {"us": "teaspoon", "metric": "5 * milliliter"},
    "tablespoon": {"us": "tablespoon", "metric": "15 * milliliter"},
    "cup": {"us": "cup", "metric": "250 * milliliter", "imperial": "imperial_cup"},
    **{
        name: {"us": name, "imperial": f"imperial_{name}"}
        for name in ("fluid_ounce", "pint", "quart", "gallon")
    },
    "ton": {"us": "short_ton", "metric": "tonne", "imperial": "long_ton"},
}
# They have no fixed number of days.
CALENDAR_UNITS = frozenset({"month", "year", "decade", "century"})
# "Pounds and ounces" asks for one answer in two parts.
PAIRS = frozenset(
    {("foot", "inch"), ("pound", "ounce"), ("stone", "pound"), ("hour", "minute"), ("minute", "second")}
    | {("day", "hour"), ("week", "day")}
)

_WEIGHED = {
    "flour": 125, "wholemeal flour": 120, "almond flour": 96, "cornstarch": 128, "cocoa": 85,
    "sugar": 200, "brown sugar": 220, "powdered sugar": 120, "butter": 227, "peanut butter": 258,
    "rice": 185, "oats": 90, "salt": 292, "baking powder": 220, "baking soda": 220, "yeast": 150,
    "honey": 340, "yogurt": 245, "sour cream": 230, "cream cheese": 232, "grated cheese": 113,
    "chocolate chips": 170, "raisins": 150, "breadcrumbs": 110, "lentils": 192,
}  # fmt: skip
# An ounce of these is a fluid ounce.
LIQUIDS: dict[str, Fraction | int] = {
    "water": Fraction("236.588"),
    "milk": 244,
    "cream": 238,
    "oil": 218,
    "maple syrup": 315,
    "vinegar": 239,
}
GRAMS_IN_A_US_CUP = {name: Fraction(grams) for name, grams in (_WEIGHED | LIQUIDS).items()}
