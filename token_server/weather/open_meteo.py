"""Open-Meteo's forecast API. It is told coordinates to a tenth of a degree, about 10 km, and nothing else."""

import asyncio
from datetime import UTC, datetime

import aiohttp

from roomtone.errors import SetupError
from roomtone.household import Units
from roomtone.places import place_called
from roomtone.setting_values import coordinates
from roomtone.settings import Settings
from roomtone.weather import DayForecast, Forecast, Now

USUAL_URL = "https://api.open-meteo.com"
ANSWER_S = 3.0
DAYS = 10

# By the WMO code that each range begins at.
_CONDITIONS = {
    0: "sunny", 2: "partlycloudy", 3: "cloudy", 45: "fog", 51: "rainy", 65: "pouring", 66: "snowy-rainy",
    71: "snowy", 80: "rainy", 82: "pouring", 85: "snowy", 95: "lightning-rainy",
}  # fmt: skip
_NOW = {"temperature": "temperature_2m", "wind": "wind_speed_10m", "humidity": "relative_humidity_2m"}
_DAILY = {
    "day": "time",
    "high": "temperature_2m_max",
    "low": "temperature_2m_min",
    "wind": "wind_speed_10m_max",
}
_DAILY |= {"rain_chance": "precipitation_probability_max", "sunrise": "sunrise", "sunset": "sunset"}


class UnknownPlace(SetupError):
    pass


async def located(name: str) -> tuple[str, tuple[float, float]]:
    if point := coordinates(name):
        return name, point
    if place := await asyncio.to_thread(place_called, name):
        return f"{place.name}, {place.country}", (place.latitude, place.longitude)
    raise UnknownPlace(f"There is no town called {name} in the list. Give a larger one nearby, or lat,lon.")


async def fetch(settings: Settings, place: str, units: Units) -> Forecast:
    """Raises SetupError."""
    name, point = await located(place or settings.location or "")
    base = (settings.weather_url or USUAL_URL).rstrip("/").removesuffix("/v1/forecast").removesuffix("/v1")
    query = {
        "latitude": f"{point[0]:.1f}",
        "longitude": f"{point[1]:.1f}",
        "current": ",".join(["weather_code", "is_day", *_NOW.values()]),
        "daily": ",".join(["weather_code", *(one for one in _DAILY.values() if one != "time")]),
        "timezone": "auto",
        "forecast_days": str(DAYS),
    }
    if units == "imperial":
        query |= {"temperature_unit": "fahrenheit", "wind_speed_unit": "mph"}
    try:
        timeout = aiohttp.ClientTimeout(ANSWER_S)
        async with aiohttp.request("GET", f"{base}/v1/forecast", params=query, timeout=timeout) as answer:
            answer.raise_for_status()
            found = await answer.json()
        current, daily = found["current"], found["daily"]
        condition = _condition(current["weather_code"])
        return Forecast(
            source="Open-Meteo",
            place=name.partition(",")[0] if place else "",
            units=units,
            fetched_at=datetime.now(UTC),
            now=Now(
                condition="clear-night" if condition == "sunny" and current.get("is_day") == 0 else condition,
                **{own: current.get(theirs) for own, theirs in _NOW.items()},
            ),
            days=[
                DayForecast(
                    condition=_condition(code),
                    **{own: daily[theirs][at] for own, theirs in _DAILY.items() if theirs in daily},
                )
                for at, code in enumerate(daily["weather_code"])
                if code is not None
            ],
        )
    except (aiohttp.ClientError, OSError, LookupError, TypeError, ValueError):
        raise SetupError(f"{base} gave no forecast. Check that the box can reach it.") from None


def _condition(code: int) -> str:
    return _CONDITIONS[max(start for start in _CONDITIONS if start <= code)]


async def trial(settings: Settings) -> str:
    await fetch(settings, "", "metric")
    name, point = await located(settings.location or "")
    return f"There is a forecast for {name}. Only {point[0]:.1f}, {point[1]:.1f} is sent for it."
