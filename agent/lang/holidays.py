"""The dates of holidays, from the `holidays` package."""

from datetime import date, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from babel.core import get_global
from holidays import country_holidays


class _Source(NamedTuple):
    country: str  # one whose calendar has it
    name: str
    category: str = "public"
    days_after: int = 0


_SOURCES = {
    "christmas": _Source("US", "Christmas Day"),
    "christmas eve": _Source("US", "Christmas Day", days_after=-1),
    "boxing day": _Source("US", "Christmas Day", days_after=1),
    "new year": _Source("US", "New Year's Day"),
    "new year's eve": _Source("US", "New Year's Eve", "unofficial"),
    "easter": _Source("GB", "Good Friday", days_after=2),
    "easter monday": _Source("GB", "Good Friday", days_after=3),
    "good friday": _Source("GB", "Good Friday"),
    "ash wednesday": _Source("GB", "Good Friday", days_after=-44),
    "pancake day": _Source("GB", "Good Friday", days_after=-45),
    "mothering sunday": _Source("GB", "Good Friday", days_after=-19),
    "mother's day": _Source("US", "Mother's Day", "unofficial"),
    "father's day": _Source("US", "Father's Day", "unofficial"),
    "valentine's day": _Source("US", "Valentine's Day", "unofficial"),
    "st patrick's day": _Source("IE", "Saint Patrick's Day"),
    "halloween": _Source("US", "Halloween", "unofficial"),
    "thanksgiving": _Source("US", "Thanksgiving Day"),
    "black friday": _Source("US", "Thanksgiving Day", days_after=1),
    "independence day": _Source("US", "Independence Day"),
    "labor day": _Source("US", "Labor Day"),
    "memorial day": _Source("US", "Memorial Day"),
    "veterans day": _Source("US", "Veterans Day"),
    "juneteenth": _Source("US", "Juneteenth"),
    "martin luther king day": _Source("US", "Martin Luther King"),
    "canada day": _Source("CA", "Canada Day"),
    "australia day": _Source("AU", "Australia Day"),
    "anzac day": _Source("AU", "ANZAC Day"),
    "chinese new year": _Source("SG", "Chinese New Year"),
    "diwali": _Source("IN", "Diwali"),
    "eid": _Source("SA", "Eid al-Fitr"),
    "eid al adha": _Source("SA", "Eid al-Adha"),
    "hanukkah": _Source("IL", "Hanukkah", "school"),
    "passover": _Source("IL", "Pesach"),
    "rosh hashanah": _Source("IL", "Rosh Hashanah"),
    "yom kippur": _Source("IL", "Yom Kippur"),
}
HOLIDAYS = tuple(_SOURCES)
# Many countries have one of these, each on a day of its own.
_NATIONAL = ("independence day", "labor day", "memorial day")
_LOCAL = {
    ("mother's day", "GB"): _SOURCES["mothering sunday"],
    ("mother's day", "IE"): _SOURCES["mothering sunday"],
    ("thanksgiving", "CA"): _Source("CA", "Thanksgiving", "government"),
}


def holiday_date(name: str, year: int, zone: tzinfo | None) -> date | None:
    """Its first day, as it is kept in the zone's country."""
    country = str(get_global("zone_territories").get(str(zone), ""))
    source = _LOCAL.get((name, country), _SOURCES[name])
    local = name in _NATIONAL and country.isalpha() and _date(source._replace(country=country), year)
    return local or _date(source, year)


@lru_cache(maxsize=256)
def _date(source: _Source, year: int) -> date | None:
    try:
        calendar = country_holidays(
            source.country, years=year, observed=False, language="en_US", categories=(source.category,)
        )
    except NotImplementedError:  # a country that the package lacks
        return None
    days = calendar.get_named(source.name)
    return min(days) + timedelta(source.days_after) if days else None
