"""What a room's language makes of a request, without the encoder."""

from dataclasses import replace

from agent.lang.english.requests import sentences
from agent.lang.english.requests.timer_answers import only_times
from agent.lang.english.times.reader import merged
from agent.lang.request import Request
from agent.lang.requests.timers import TimerRequest
from agent.lang.translated import requests
from agent.lang.translated.wording import wording_in
from agent.lang.when import When


def warm(language: str = "en") -> None:
    """Reads and indexes its templates, which the first turn would otherwise wait for."""
    readings("Set a timer for ten minutes.", language)
    wording_in(language).length(600)


def readings(text: str, language: str) -> tuple[Request, ...]:
    """The likeliest first."""
    if len(text) > sentences.MAX_CHARS:
        return ()
    return sentences.readings(text) if language == "en" else requests.readings(text, language)


def certain_reading(text: str, language: str) -> Request | None:
    """One that is a request in any household."""
    return next((one for one in readings(text, language) if not one.needs), None)


def with_time(request: TimerRequest, said: str, language: str) -> TimerRequest | None:
    """The request, if `said` is about a time and nothing else."""
    said, is_length = said[: sentences.MAX_CHARS], request.kind == "timer"
    if language == "en":
        when, *also = only_times(said, is_length=is_length) or (When(),)
    else:
        when, also = requests.only_time(said, language, is_length=is_length) or When(), []
    if not when or (when.seconds is not None and (when.clock or when.day)):
        return None
    if request.action == "change_timer":
        clock = when.clock and when.clock.during(when.day.part if when.day else "")
        to_day = when.day if when.day and when.day.has_date else None
        changed = replace(request, seconds=when.seconds, clock=clock, to_day=to_day, repeat=when.repeat)
        return changed if (clock or when.seconds is not None or to_day or when.repeat) and not also else None
    earlier = request.when
    if earlier.repeat and earlier.repeat.is_several_a_day:
        # The answer gives all of its times, even if that is only one.
        earlier = replace(earlier, clock=None, repeat=replace(earlier.repeat, is_several=False))
    if when.seconds is None:
        kept = replace(when, clock=when.clock or earlier.clock, repeat=when.repeat or earlier.repeat)
        when = merged(earlier, when) or kept
    return replace(request, also=tuple(also) or request.also).at(when)
