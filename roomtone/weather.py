"""A forecast, in the household's units. Conditions have Home Assistant's names, such as "partlycloudy"."""

from datetime import date, datetime

from pydantic import BaseModel

from roomtone.household import Units


class Now(BaseModel):
    condition: str
    temperature: float | None = None
    wind: float | None = None  # km/h or mph
    humidity: float | None = None


class DayForecast(BaseModel):
    day: date
    condition: str
    high: float | None = None
    low: float | None = None
    rain_chance: float | None = None
    wind: float | None = None
    sunrise: datetime | None = None  # on that place's clocks
    sunset: datetime | None = None


class Forecast(BaseModel):
    source: str
    place: str = ""  # empty for home
    units: Units
    fetched_at: datetime
    is_old: bool = False  # Its source does not answer, and this is the last that it gave.
    now: Now
    days: list[DayForecast]
