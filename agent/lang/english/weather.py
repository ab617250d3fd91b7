"""Questions about the weather, and their answers."""

import re
from collections.abc import Sequence
from datetime import datetime

from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import as_said
from agent.lang.english.wording import sentence
from agent.lang.wording import Wording
from agent.lang.words import word_set
from roomtone.weather import DayForecast, Forecast

# In degrees Celsius, km/h and per cent.
COAT_BELOW, HOT_FROM, WINDY_FROM, LIKELY = 14, 24, 30, 40

_SUBJECTS = {
    "sun_times": r"sun ?(rise|set)|sun (go|come)|get dark",
    "unknown": r"pollen|air quality|\buv\b|tide|pressure|visibility",
    "rain": r"rain(?!bow)|umbrella|wet|shower|drizzl|brolly|dry|boots",
    "snow": r"snow|shovel|sleet",
    "coat": r"coat|jacket|sweater|jumper|scarf|gloves|mittens|cold|chilly",
    "hot": r"shorts|\bhot\b|\bwarm\b|t-?shirt",
    "sunny": r"sunny|sunglasses|sun ?(screen|cream|block|shine)",
    "wind": r"wind",
    "humidity": r"humid",
}
_CONDITIONS = {
    "clear-night": "clear",
    "partlycloudy": "partly cloudy",
    "fog": "foggy",
    "pouring": "very wet",
    "hail": "hailing",
    "lightning": "stormy",
    "lightning-rainy": "stormy",
    "snowy-rainy": "sleety",
    "windy-variant": "windy",
    "exceptional": "extreme",
    "": "unknown",
}
_WET, _SNOWY = ("rainy", "pouring", "lightning-rainy", "snowy-rainy", "hail"), ("snowy", "snowy-rainy")
_NO_PLACE = word_set(
    "the my our this that here there it a an me us now right currently today outside like going be "
    "is will please "
    "for at on in and or to area town city location forecast weather degrees celsius fahrenheit "
    "store home work "
    "moment general detail rain snow weekend week morning afternoon evening night next rest looking look"
)
_say = Wording()


def subject_of(said: str) -> str:
    is_measure = re.search(r"(?i)\bhow (hot|cold|warm)\b", said)
    return next(
        (name for name, cue in _SUBJECTS.items() if re.search(cue, said, re.I) and not is_measure), "weather"
    )


def place_in(said: str) -> str:
    words = core_of(said)
    leads = [at for at, word in enumerate(words) if word.text in ("in", "for", "at", "of", "around")]
    before = [
        at - 1
        for at, word in enumerate(words)
        if word.text in ("weather", "forecast")
        and at == 1
        and words[0].text not in word_set("what the current local check show get how latest")
    ]
    for start in [at + 1 for at in leads] + before:
        end = next(
            (
                at
                for at in range(start, len(words))
                if words[at].value is not None or words[at].text in _NO_PLACE
            ),
            len(words),
        )
        if end > start:
            return as_said(words[start:end], said)
    return ""


def condition(name: str) -> str:
    return _CONDITIONS.get(name, name)


def answer(
    subject: str, forecast: Forecast, days: Sequence[DayForecast], now: datetime, *, with_now: bool
) -> str:
    where, current = f" in {forecast.place}" if forecast.place else "", forecast.now
    speed = "miles an hour" if forecast.units == "imperial" else "kilometres an hour"
    said = [
        f"This forecast is old, from {_say.ago((now - forecast.fetched_at).total_seconds())}"
    ] * forecast.is_old
    if subject == "unknown":
        return "The forecast that I have doesn't tell that."
    if subject == "humidity":
        said.append(
            f"The humidity{where} is {current.humidity:.0f}%"
            if with_now and current.humidity
            else "I only know the humidity as it is now, and not everywhere"
        )
    elif subject == "wind":
        wind = current.wind if with_now and current.wind else max((day.wind or 0 for day in days), default=0)
        said.append(
            f"The wind{where} {'is' if with_now else 'will reach'} {wind:.0f} {speed}"
            if wind
            else "The forecast doesn't give the wind"
        )
    elif subject == "sun_times":
        times = [
            f"the sun rises at {_say.time_of_day(day.sunrise)} and sets at "
            f"{_say.time_of_day(day.sunset)} {_say.day(day.day, now)}{where}"
            for day in days[:1]
            if day.sunrise and day.sunset
        ]
        said += times or ["The forecast doesn't give the sun's times"]
    else:
        said += filter(None, [_verdict(subject, forecast, days, with_now)])
        if (
            with_now
            and current.temperature is not None
            and (subject in ("weather", "coat", "hot") or not days)
        ):
            said.append(
                f"it's {round(current.temperature)} degrees and {condition(current.condition)}{where}"
            )
            where = ""
        said += [_day(day, where * (day is days[0]), now, is_brief=len(days) > 2) for day in days[:7]]
    return " ".join(map(sentence, said))


def _verdict(subject: str, forecast: Forecast, days: Sequence[DayForecast], with_now: bool) -> str:
    skies = [day.condition for day in days] + [forecast.now.condition] * with_now
    highs = [one for one in [day.high for day in days] or [forecast.now.temperature] if one is not None]
    celsius = [(one - 32) / 1.8 if forecast.units == "imperial" else one for one in highs]
    is_wet = any(sky in _WET for sky in skies) or any(
        (day.rain_chance or 0) >= LIKELY and day.condition != "snowy" for day in days
    )
    verdicts = {
        "rain": (is_wet, "Yes, rain is likely", "No, rain is unlikely"),
        "snow": (any(sky in _SNOWY for sky in skies), "Yes, snow is forecast", "No snow is forecast"),
        "sunny": (
            any(sky in ("sunny", "partlycloudy") for sky in skies),
            "Yes, there should be sun",
            "No, not much sun",
        ),
    }
    if celsius:
        is_cold = min(celsius) < COAT_BELOW
        verdicts["coat"] = (
            is_cold or is_wet,
            "Yes, take a coat" if is_cold else "Take a coat for the rain",
            "No, it's mild enough without a coat",
        )
        verdicts["hot"] = (max(celsius) >= HOT_FROM, "Yes, it will be warm", "No, not very warm")
    is_so, yes, no = verdicts.get(subject, (False, "", ""))
    return yes if is_so else no


def _day(day: DayForecast, where: str, now: datetime, *, is_brief: bool) -> str:
    figures = [
        f"a {name} of {round(value)}"
        for name, value in (("high", day.high), ("low", None if is_brief else day.low))
        if value is not None
    ]
    if (day.rain_chance or 0) >= 20 and not is_brief:
        figures.append(f"a {day.rain_chance:.0f}% chance of {'snow' if day.condition == 'snowy' else 'rain'}")
    return f"{_say.day(day.day, now)}{where}: {condition(day.condition)}" + (
        f", with {_say.series(figures)}" if figures else ""
    )
