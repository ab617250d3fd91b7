"""Short answers about a timer: to a question of the assistant's own, or in an argument of a tool."""

import re
from dataclasses import replace

from agent.lang.english.requests.running_timers import which_timer
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import Word, joined
from agent.lang.english.times.reader import merged, when_at
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import When
from agent.lang.words import word_set

_AROUND_A_TIME = word_set("at for in to about around make it is from now time on after before i meant mean")
_CORRECTS = re.compile(r"(?i)\W*(no|nope|sorry|actually|i meant?)\b")


def only_time(said: str, *, is_length: bool) -> When | None:
    """If it is about a time and nothing else. `is_length` settles a bare "ten"."""
    words = core_of(said)
    bare = f"{joined(words)} minutes" if is_length else f"at {said}"
    return _only_time(words) or _only_time(core_of(bare)) or _only_time(core_of(f"on {said}"))


def is_correction(said: str) -> bool:
    """ "No, ten minutes", straight after the confirmation."""
    return bool(_CORRECTS.match(said))


def chosen_timer(request: TimerRequest, said: str) -> TimerRequest | None:
    """The answer to "Which one?"."""
    words = [word for word in core_of(said) if word.text not in ("timer", "alarm", "reminder")]
    if words[1:] and said[words[-1].start : words[-1].end].lower() == "one":
        words = words[:-1]
    if all(word.value is None for word in words) and (timed := _only_time(core_of(f"at {joined(words)}"))):
        return replace(request, of_clock=timed.clock, needs="timer")
    found, others = which_timer(TimerRequest(""), words, [], said)
    if others or found == TimerRequest("") or (found.all and request.action == "change_timer"):
        return None
    picks = {name: getattr(found, name) for name in ("all", "label", "nth", "of_seconds", "of_clock", "day")}
    return replace(
        request, needs="timer", **{name: one for name, one in picks.items() if one not in (None, "")}
    )


def _only_time(words: list[Word]) -> When | None:
    when: When | None = When()
    for place, word in enumerate(words):
        if when is None or (word.value is None and word.text not in _AROUND_A_TIME):
            return None
        when = merged(when, when_at(words, place))
    return when
