"""Which units a household uses, going by its time zone."""

from functools import cache
from importlib.resources import files

from roomtone.household import Units

# The United States with its territories, and the countries whose forecasts are in Fahrenheit too.
_IMPERIAL = ("US", "PR", "GU", "VI", "AS", "MP", "BS", "BZ", "KY", "PW", "LR")
# Browsers still report these older names, which the table of zones lacks.
_OLD_NAMES = ("US/", "America/Indianapolis", "America/Louisville")


@cache
def usual_units(time_zone: str) -> Units:
    table = (files("tzdata.zoneinfo") / "zone.tab").read_text("utf-8").splitlines()
    zones = [line.split("\t")[2] for line in table if line.startswith(_IMPERIAL)]
    return "imperial" if time_zone in zones or time_zone.startswith(_OLD_NAMES) else "metric"
