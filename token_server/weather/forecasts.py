"""Chooses the source of a forecast, and keeps the last one for when that does not answer."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from roomtone.errors import SetupError
from roomtone.household import Units
from roomtone.settings import Settings
from roomtone.weather import Forecast
from token_server.home.mirror import Home
from token_server.refusal import Refusal
from token_server.weather import home_assistant, open_meteo

FRESH = timedelta(minutes=10)
USABLE = timedelta(hours=24)


class Forecasts:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._last: dict[tuple[object, ...], Forecast] = {}

    async def get(self, settings: Settings, place: str, units: Units, zone: tzinfo) -> Forecast:
        """For home, if no place is named."""
        entity, now = None if place else self._home.forecaster(), datetime.now(UTC)
        if not (entity or settings.location):  # Nothing goes to Open-Meteo until the owner has given a place.
            raise Refusal(
                409, "no_location", "The owner has not given the household's place. Give it on the page."
            )
        self._last = {key: one for key, one in self._last.items() if now - one.fetched_at < USABLE}
        key = (place.casefold(), units, settings.location, settings.weather_url, settings.ha_url)
        last = self._last.get(key)
        if last and last.source == "Open-Meteo" and now - last.fetched_at < FRESH:
            return last
        if entity:
            with suppress(SetupError):
                self._last[key] = await home_assistant.fetch(self._home, entity, units, zone)
                return self._last[key]
        try:
            if settings.location:
                self._last[key] = await open_meteo.fetch(settings, place, units)
                return self._last[key]
        except open_meteo.UnknownPlace as error:
            raise Refusal(404, "no_such_place", str(error)) from None
        except SetupError:
            pass
        if last:
            return last.model_copy(update={"is_old": True})
        raise Refusal(503, "weather_down", "The forecast's source does not answer. Try again later.")
