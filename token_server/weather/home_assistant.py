"""The forecast of one of Home Assistant's weather entities."""

from datetime import UTC, date, datetime, tzinfo

from roomtone.errors import SetupError
from roomtone.household import Units
from roomtone.weather import DayForecast, Forecast, Now
from token_server.home.mirror import Home
from token_server.home.socket import CommandFailed
from token_server.refusal import Refusal

_KM_H = {"km/h": 1, "m/s": 3.6, "mph": 1.609344, "kn": 1.852, "ft/s": 1.09728}


async def fetch(home: Home, entity: str, units: Units, zone: tzinfo) -> Forecast:
    """Raises SetupError."""
    state = home.states[entity]
    has = state["attributes"]
    try:
        answer = await home.command(
            "call_service",
            domain="weather",
            service="get_forecasts",
            service_data={"type": "daily" if has["supported_features"] & 1 else "twice_daily"},
            target={"entity_id": entity},
            return_response=True,
        )
        periods = answer["response"][entity]["forecast"]
    except (CommandFailed, Refusal, KeyError):
        raise SetupError("Home Assistant gave no forecast. Check its weather integration.") from None

    def degrees(value: float | None) -> float | None:
        if value is None or (has.get("temperature_unit") == "°F") == (units == "imperial"):
            return value
        return value * 1.8 + 32 if units == "imperial" else (value - 32) / 1.8

    def speed(value: float | None) -> float | None:
        factor = _KM_H.get(has.get("wind_speed_unit"))
        return value * factor / _KM_H["mph" if units == "imperial" else "km/h"] if value and factor else None

    days: dict[date, DayForecast] = {}
    for period in periods:
        day = datetime.fromisoformat(period["datetime"]).astimezone(zone).date()
        first = days.setdefault(
            day,
            DayForecast(
                day=day,
                condition=period.get("condition") or "",
                high=degrees(period.get("temperature")),
                low=degrees(period.get("templow")),
                rain_chance=period.get("precipitation_probability"),
                wind=speed(period.get("wind_speed")),
            ),
        )
        if period.get("is_daytime") is False and first.low is None:
            first.low = degrees(period.get("temperature"))
    now = Now(
        condition=state["state"],
        temperature=degrees(has.get("temperature")),
        wind=speed(has.get("wind_speed")),
        humidity=has.get("humidity"),
    )
    return Forecast(
        source="Home Assistant", units=units, fetched_at=datetime.now(UTC), now=now, days=list(days.values())
    )
