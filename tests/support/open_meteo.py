"""Stands in for Open-Meteo's /v1/forecast, as its documentation describes it."""

from datetime import UTC, datetime, timedelta
from typing import Self

from aiohttp import web

from tests.support.house import free_ports

CURRENT = {
    "weather_code": 3,
    "is_day": 1,
    "temperature_2m": 8.4,
    "wind_speed_10m": 16.1,
    "relative_humidity_2m": 71,
}
# Today is cold and dry, and every later day warm and wet.
DAILY = {
    "weather_code": (3, 61),
    "temperature_2m_max": (10, 20),
    "temperature_2m_min": (2, 12),
    "precipitation_probability_max": (5, 80),
    "wind_speed_10m_max": (20, 35),
}


class OpenMeteo:
    def __init__(self) -> None:
        self.port = free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.queries: list[dict[str, str]] = []
        self.is_down = False

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_get("/v1/forecast", self._forecast)
        self._runner = web.AppRunner(app)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def _forecast(self, request: web.Request) -> web.Response:
        query = dict(request.query)
        self.queries.append(query)
        days = [
            datetime.now(UTC).date() + timedelta(ahead) for ahead in range(int(query.get("forecast_days", 7)))
        ]
        daily = {name: [values[day != days[0]] for day in days] for name, values in DAILY.items()}
        daily |= {
            name: [f"{day}T{at}" for day in days] for name, at in (("sunrise", "08:05"), ("sunset", "16:02"))
        }
        asked = {part: query[part].split(",") for part in ("current", "daily")}
        if self.is_down or {*asked["current"]} - CURRENT.keys() or {*asked["daily"]} - daily.keys():
            return web.json_response({"error": True, "reason": "Cannot initialize"}, status=400)

        def converted(name: str, value):
            is_fahrenheit = name.startswith("temperature") and query.get("temperature_unit") == "fahrenheit"
            return value * 1.8 + 32 if is_fahrenheit else value

        return web.json_response(
            {
                "current": {name: converted(name, CURRENT[name]) for name in asked["current"]},
                "daily": {"time": list(map(str, days))}
                | {name: [converted(name, one) for one in daily[name]] for name in asked["daily"]},
            }
        )
