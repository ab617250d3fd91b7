"""What units and ingredients are called in English."""

from agent.lang.requests.maths import System
from agent.lang.units import GRAMS_IN_A_US_CUP, UNITS

_ALSO = {
    "millimeter": "mm", "centimeter": "cm|cms", "meter": "m", "kilometer": "km|kms",
    "micrometer": "micron|microns", "foot": "ft", "yard": "yd|yds", "mile": "mi", "microgram": "mcg",
    "milligram": "mg", "gram": "g|gramme|grammes", "kilogram": "kg|kgs|kilo|kilos", "ounce": "oz",
    "pound": "lb|lbs", "stone": "stones", "milliliter": "ml|mls|mils", "centiliter": "cl", "deciliter": "dl",
    "liter": "l", "cubic_centimeter": "cc", "second": "sec|secs", "minute": "min|mins", "hour": "hr|hrs",
    "millisecond": "ms", "celsius": "celsius|centigrade|celcius|c", "fahrenheit": "fahrenheit|farenheit|f",
    "kelvin": "kelvins", "hectopascal": "hpa", "kilopascal": "kpa", "psi": "pounds per square inch",
    "calorie": "kcal|kilocalorie|kilocalories", "kilojoule": "kj", "kilowatt_hour": "kwh", "kilowatt": "kw",
    "horsepower": "hp", "kilobyte": "kb", "megabyte": "mb|megs", "gigabyte": "gb|gig|gigs", "terabyte": "tb",
    "mile_per_hour": "mph|miles an hour", "kilometer_per_hour": "kph|kmh|km/h|km per hour|kilometers an hour",
    "meter_per_second": "m/s|meters per secs|meter per secs|meters a secs",
    "foot_per_second": "feet per secs", "square_foot": "sq ft|sq feet",
    "square_meter": "sq m|meters squared|m squared", "teaspoon": "tsp|tsps|tea spoon|tea spoons",
    "tablespoon": "tbsp|tbsps|table spoon|table spoons", "fluid_ounce": "fl oz|fluid oz", "pint": "pt",
    "quart": "qt", "gallon": "gal",
}  # fmt: skip
_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries"}
_UNCHANGED = ("stone", "psi", "horsepower", "kelvin", "bar")

SYSTEMS: dict[str, System] = {
    **dict.fromkeys(("us", "american"), "us"),
    **dict.fromkeys(("uk", "british", "english", "imperial"), "imperial"),
    "metric": "metric",
}
SUBSTANCES = {name: name for name in GRAMS_IN_A_US_CUP} | {
    spelling: name
    for name, spellings in {
        "flour": "plain flour|all purpose flour|white flour|bread flour|self raising flour|self rising flour",
        "wholemeal flour": "whole wheat flour",
        "almond flour": "ground almonds",
        "cornstarch": "corn starch|cornflour",
        "cocoa": "cocoa powder",
        "sugar": "white sugar|granulated sugar|caster sugar",
        "powdered sugar": "icing sugar|confectioners sugar",
        "butter": "margarine|melted butter",
        "rice": "uncooked rice|dry rice|white rice",
        "oats": "rolled oats|porridge oats",
        "salt": "table salt",
        "yeast": "dry yeast|dried yeast|instant yeast",
        "baking soda": "bicarbonate of soda",
        "yogurt": "yoghurt|greek yogurt",
        "grated cheese": "shredded cheese",
        "breadcrumbs": "bread crumbs",
        "milk": "whole milk|buttermilk",
        "cream": "heavy cream|double cream",
        "oil": "olive oil|vegetable oil|sunflower oil|cooking oil",
    }.items()
    for spelling in spellings.split("|")
}


def unit_name(unit: str, *, is_one: bool) -> str:
    if unit in ("celsius", "fahrenheit"):
        return f"degree{'' if is_one else 's'} {unit.title()}"
    counted, per, rest = unit.replace("_", " ").partition(" per ")
    if not is_one and unit not in _UNCHANGED:
        *kind, noun = counted.split()
        counted = " ".join([*kind, _PLURALS.get(noun, f"{noun}s")])
    return counted + per + rest


UNIT_SPELLINGS = {
    spelling.lower(): unit
    for unit in UNITS
    for spelling in (
        unit_name(unit, is_one=True),
        unit_name(unit, is_one=False),
        *_ALSO.get(unit, "").split("|"),
    )
    if spelling
}
