"""Times of day: "quarter to six", "7.30 a.m.", "6 pm Eastern time"."""

import re
from dataclasses import replace
from functools import cache
from zoneinfo import available_timezones

from agent.lang.english.requests.words import Replacement, Word, joined, phrase, rewrite
from agent.lang.english.times.days import DAY
from agent.lang.english.times.lengths import UNIT
from agent.lang.english.times.repeats import REPEAT
from agent.lang.when import Clock

CLOCK = "0clock"

_HOUR = r"(?P<hour>2[0-4]|[01]?\d|noon|midday|midnight)"
_AFTER_HOUR = (
    rf"(?! {UNIT})(?P<oclock> oclock)?(?: (?P<half>[ap])m)?"
    r"(?: (?P<noon>noon|midday|midnight))?(?: sharp| ish)?"
)
_PAST_OR_TO = phrase(
    r"(?<!from )(?P<offset>half|(?:a )?quarter|[12]?\d minutes?|5|10|20|25|\d\d?(?= past)) "
    rf"(?P<way>past|after|to|till|til|before|of) {_HOUR}(?! \d){_AFTER_HOUR}"
)
_CLOCK = phrase(
    rf"(?P<british>half )?{_HOUR}"
    rf"(?:(?P<mark>[:.]| |)(?P<minute>[0-5]\d)| (?:oh|o|0) (?P<digit>\d)| hundred(?: hours)?)?{_AFTER_HOUR}"
)
_BEFORE_CLOCK = re.compile(
    rf"\b(?:at|for|to|by|from|between|until|till|around|about|alarm|up|make (?:it|that)|{DAY}|{REPEAT}) $"
)
_LONGEST_BEFORE = len("make that ")
_AFTER_CLOCK = re.compile(rf" (?:alarm|reminder|wakeup|here|{DAY}|{REPEAT})\b")
_JOINED = phrase(rf"(?<={CLOCK} and )(?:{_CLOCK.pattern})(?= (?:{DAY}|{REPEAT}|on|and|to|please)|$)")
_LISTED = phrase(rf"(?<={CLOCK} )(?:{_CLOCK.pattern})(?= and (?:{CLOCK}|\d))")  # "At 6, 7 and 8."

# People say "EST" all year, and mean whatever the clocks there show.
_ZONES = {
    "America/New_York": "eastern|east coast|est|edt|et",
    "America/Chicago": "central|cst|cdt|ct",
    "America/Denver": "mountain|mst|mdt",
    "America/Los_Angeles": "pacific|west coast|pacific coast|california|pst|pdt|pt",
    "Europe/London": "uk|british|bst",
    "Europe/Berlin": "central european|german|cet|cest",
    "Asia/Kolkata": "india|indian|ist",
    "Asia/Shanghai": "china|beijing",
    "Australia/Sydney": "aest|aedt",
    "Pacific/Honolulu": "hst|hawaii|hawaiian",
    "UTC": "utc|gmt|greenwich mean|zulu",
}
_SHORT_ZONES = {name: zone for zone, names in _ZONES.items() for name in names.split("|")}
_ZONE = re.compile(r"(?:in )?(?:([a-z ]+?)(?: standard| daylight| summer)? time(?: zone)?|([a-z]+))\b")
_MOST_ZONE_WORDS = 6


def with_past_and_to_marked(words: list[Word]) -> list[Word]:
    """Before the lengths are, since "ten minutes to six" holds one."""
    return rewrite(words, _PAST_OR_TO, _past_or_to)


def with_clocks_marked(words: list[Word]) -> list[Word]:
    words = rewrite(rewrite(words, _CLOCK, _clock), _LISTED, _on_the_hour_or_after)
    return _with_zones(rewrite(words, _JOINED, _on_the_hour_or_after))


def _on_the_dial(found: re.Match[str], minutes: int) -> Replacement:
    name = found["noon"] or found["hour"]
    if not name.isdigit():
        hour, is_exact = (0 if name == "midnight" else 12), True
    elif found["half"] and int(name) <= 12:
        hour, is_exact = int(name) % 12 + (12 if found["half"] == "p" else 0), True
    else:
        hour, is_exact = int(name), int(name) > 12 or name[0] == "0"
    hour, minute = divmod((60 * hour + minutes) % 1440, 60)
    return CLOCK, Clock(hour, minute, is_exact)


def _past_or_to(found: re.Match[str]) -> Replacement:
    offset = found["offset"]
    minutes = int(offset.split()[0]) if offset[0].isdigit() else 30 if offset == "half" else 15
    return _on_the_dial(found, minutes if found["way"] in ("past", "after") else -minutes)


def _on_the_hour_or_after(found: re.Match[str]) -> Replacement:
    return _on_the_dial(found, 30 if found["british"] else int(found["minute"] or found["digit"] or 0))


def _clock(found: re.Match[str]) -> Replacement:
    is_marked = any(found.group("half", "oclock", "noon")) or found["mark"] == ":" or found["hour"].isalpha()
    before = _BEFORE_CLOCK.search(found.string, max(0, found.start() - _LONGEST_BEFORE), found.start())
    is_expected = before or _AFTER_CLOCK.match(found.string, found.end())
    is_count = found.string.startswith((" alarms", " timers", " reminders"), found.end())
    return _on_the_hour_or_after(found) if is_marked or (is_expected and not is_count) else None


def _with_zones(words: list[Word]) -> list[Word]:
    """The zone may follow the day: "six tomorrow, London time"."""
    result: list[Word] = []
    place = 0
    while place < len(words):
        timed = [word for word in result[-2:] if word.text == CLOCK and result[-1].value is not None]
        found = timed and _ZONE.match(joined(words[place : place + _MOST_ZONE_WORDS]))
        zone = found and (zone_called(found[1]) if found[1] else _SHORT_ZONES.get(found[0]))
        if found and zone and isinstance(timed[-1].value, Clock) and not timed[-1].value.zone:
            place += len(found[0].split())
            at = -1 if result[-1].text == CLOCK else -2
            result[at] = replace(result[at], value=replace(timed[-1].value, zone=zone))
            result[-1] = replace(result[-1], end=words[place - 1].end)
        else:
            result.append(words[place])
            place += 1
    return result


def zone_called(name: str) -> str | None:
    return _SHORT_ZONES.get(name) or _cities().get(name)


@cache
def _cities() -> dict[str, str]:
    return {zone.rpartition("/")[2].replace("_", " ").lower(): zone for zone in sorted(available_timezones())}
