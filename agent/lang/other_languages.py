"""Spells out what voices of other languages skip or misread: a minus, a decimal point, units and ISO dates.

The words come from Unicode's CLDR. Digits stay, since the voices read them.
"""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.numbers import get_decimal_symbol
from babel.units import format_unit
from unicode_rbnf import RbnfEngine

from agent.lang.german import with_ordinals

_UNITS = {
    "°C": "temperature-celsius",
    "°F": "temperature-fahrenheit",
    "km/h": "speed-kilometer-per-hour",
    "m/s": "speed-meter-per-second",
    "km²": "area-square-kilometer",
    "m²": "area-square-meter",
    "m³": "volume-cubic-meter",
    "km": "length-kilometer",
    "cm": "length-centimeter",
    "mm": "length-millimeter",
    "kg": "mass-kilogram",
    "mg": "mass-milligram",
    "ml": "volume-milliliter",
    "kWh": "energy-kilowatt-hour",
    "kW": "power-kilowatt",
    "hPa": "pressure-hectopascal",
}
_MEASURE = re.compile(rf"([0-9]+(?:[.,][0-9]+)*)\s?({'|'.join(_UNITS)})(?![A-Za-z\d²³/])")
# Not the dash of a range, a name or a telephone number.
_MINUS = re.compile(r"(?<![A-Za-zÀ-ɏͰ-ӿ\d)%°.])(?<![\d%°.] )(?<!°[CF] )[-–](?=\d)|− ?(?=\d)")
# Three digits after a point are thousands.
_DECIMAL_POINT = re.compile(r"(?<![\w.,:])(\d+\.(?:\d\d?|\d{4,})|0\.\d{3})(?!\d|[.,]\d| ?(?:Uhr|uur|h)\b)")
_BEFORE_A_TIME_OR_VERSION = re.compile(r"(?i)\b(?:um|om|alle|ore|las|klo?\.?|godz\.?|o|versi\w+|wersja) $")
_ISO_DATE = re.compile(r"\b(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?(?!\d)")


def spelt_out(text: str, language: str) -> str:
    if not re.search(r"\d", text) or not (locale := _locale(language)):
        return text
    text = re.sub(r"[°º] ?(?=[CF](?![A-Za-z]))", "°", text.replace("℃", "°C").replace("℉", "°F"))
    text = _ISO_DATE.sub(lambda found: _date(found, locale), text)
    if language == "de":
        text = with_ordinals(text)
    if get_decimal_symbol(locale) == ",":
        text = _DECIMAL_POINT.sub(_with_comma, text)
    if minus := _minus(language):
        text = _MINUS.sub(minus, text)
    return _MEASURE.sub(lambda found: _measure(found[1], _UNITS[found[2]], locale), text)


@cache
def _locale(language: str) -> Locale | None:
    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(language)
    return None


@cache
def _minus(language: str) -> str:
    """What "minus three" has more than "three"."""
    try:
        engine = RbnfEngine.for_language(language)
    except ValueError:
        return "minus "  # Better a borrowed word than a frost that sounds like a thaw.
    return engine.format_number(-3).text.replace(engine.format_number(3).text, "").strip() + " "


def _with_comma(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    is_no_amount = _BEFORE_A_TIME_OR_VERSION.search(before) and not re.match(r" ?[°%€]", after)
    return found[0] if is_no_amount else found[0].replace(".", ",")


def _date(found: re.Match[str], locale: Locale) -> str:
    try:
        day = format_date(date.fromisoformat(found[1]), "long", locale)
    except ValueError:
        return found[0]
    zone = f" UTC {found[3].strip('Z').removesuffix(':00')}".rstrip() if found[3] else ""
    return f"{day}, {found[2]}{zone}" if found[2] else day


def _measure(typed: str, unit: str, locale: Locale) -> str:
    whole, _, part = typed.partition(get_decimal_symbol(locale))
    # Only the last digits decide the unit's plural.
    amount = Decimal(re.sub(r"\D", "", whole)[-9:] + "." + re.sub(r"\D", "", part)[:3])
    said = format_unit(amount, unit, "long", "0.###", locale)
    if unit == "temperature-celsius":
        # People say only "degrees", where their word for an angle's is the same.
        short = format_unit(amount, "angle-degree", "long", "0.###", locale)
        said = short if set(short.split()) <= set(said.split()) else said
    return re.sub(r"\d+(?:[.,]\d+)?", typed, " ".join(said.split()), count=1)
