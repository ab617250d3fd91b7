"""Short answers about a timer: to a question of the assistant's own, or in an argument of a tool."""

import re
from contextlib import suppress
from dataclasses import replace

from agent.lang.english.requests.catch import day_of, values
from agent.lang.english.requests.free_text import Refused, plain_name, without_determiners
from agent.lang.english.requests.sentences import MAX_CHARS, bare
from agent.lang.english.requests.vocabulary import read
from agent.lang.english.requests.words import Word, joined
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import Clock

_AROUND_A_TIME = {
    "at",
    "for",
    "in",
    "to",
    "about",
    "around",
    "make",
    "it",
    "from",
    "now",
    "time",
    "on",
    "after",
}


def with_time(request: TimerRequest, said: str) -> TimerRequest | None:
    """The request, if `said` is a length or a time and nothing else."""
    said = said[:MAX_CHARS]
    words = bare(read(said))
    if words and not any(isinstance(word.value, int | Clock) for word in words):
        # "For how long?" "Ten."
        words = bare(read(f"{joined(words)} minutes" if request.kind == "timer" else f"at {said}"))
    if not words or any(word.value is None and word.text not in _AROUND_A_TIME for word in words):
        return None
    lengths, clocks = values(words, int), values(words, Clock)
    try:
        day = day_of(words)
    except Refused:
        return None
    if len(lengths) + len(clocks) > 1 or (lengths and day) or not (lengths or clocks or day):
        return None
    if lengths:
        return replace(request, seconds=lengths[0])
    kind = "alarm" if request.action == "set_timer" and request.kind == "timer" else request.kind
    if request.action == "change_timer":
        clock = clocks[0].during(day.part if day else "") if clocks else None
        return replace(request, clock=clock, to_day=day if day and day.has_date else None) if clock else None
    return replace(request, kind=kind, clock=clocks[0] if clocks else None, day=day or request.day)


def completed(request: TimerRequest, said: str) -> TimerRequest | None:
    """The request that a question was asked about, with the answer in it. None if this is no answer."""
    words = read(said[:MAX_CHARS])
    if request.action.startswith("set_") or request.id:
        return with_time(request, said)
    words = without_determiners(bare(words))
    if re.fullmatch("(all|both)( of them)?", joined(words)):
        return replace(request, all=True) if request.action == "cancel_timer" else None
    if words[1:] and words[-1].text in ("1", "timer", "alarm", "reminder"):
        words = words[:-1]
    with suppress(Refused):
        return _chosen(request, words, said) if words else None
    return None


def _chosen(request: TimerRequest, words: list[Word], said: str) -> TimerRequest:
    if lengths := values(words[:1], int) * (len(words) == 1):
        return replace(request, of_seconds=lengths[0], needs="timer")
    timed = with_time(
        TimerRequest("set_alarm", kind="alarm"), " ".join(said[word.start : word.end] for word in words)
    )
    if timed:
        return replace(request, of_clock=timed.clock, day=timed.day, needs="timer")
    return replace(request, label=plain_name(words, said), needs="timer")
