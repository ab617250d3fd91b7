"""Short answers about a timer: to a question of the assistant's own, or in an argument of a tool."""

import re
from contextlib import suppress
from dataclasses import replace

from agent.lang.english.requests.cues import cue_in
from agent.lang.english.requests.free_text import Refused, plain_name, without_determiners
from agent.lang.english.requests.new_timers import new_timer
from agent.lang.english.requests.running_timers import which_timer
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import Word, as_said, joined, phrase
from agent.lang.english.times.days import DAY_PART
from agent.lang.english.times.reader import merged, when_at
from agent.lang.english.times.series import series_in
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import When
from agent.lang.words import word_set

_AROUND_A_TIME = word_set("at for in to about around make it is from now time on after before i meant mean")
_NAMES_IT = phrase("^(?:call|name|label|rename) (?:it|that)(?! quits)(?: to| as)?")
_BARE_PART = re.compile(rf"(?i)(?<!the )(?<!at )\b{DAY_PART}")
_BY_ORDER = {"earlier": 0, "early": 0, "sooner": 0, "later": -1, "late": -1}
_HEDGE = re.compile(
    r"(?i)^(?:(?:i (?:don['’]?t know|think|guess)|let['’]?s"
    r"|(?:how|what) about|say|do|try|go (?:with|for))\b\W*)+"
)
_CORRECTS = re.compile(r"(?i)\W*(no|nope|sorry|actually|i meant?)\b")


def only_time(said: str, *, is_length: bool) -> When | None:
    """If it is about a time and nothing else. `is_length` settles a bare "ten"."""
    said = _HEDGE.sub("", as_said(core_of(said), said))
    words = core_of(said)
    bare = f"{joined(words)} minutes" if is_length else f"at {said}"
    return _only_time(words) or _only_time(core_of(bare)) or _only_time(core_of(f"on {said}"))


def only_times(said: str, *, is_length: bool) -> tuple[When, ...]:
    """Of "at 8 and at 2", the first, and how each further one differs."""
    for text in () if is_length else (said, f"at {said}", _BARE_PART.sub(r"in the \g<0>", said)):
        series = series_in(core_of(text))
        if series.others and (first := _only_time(series.words)):
            return (first, *series.others)
    return (when,) if (when := only_time(said, is_length=is_length)) else ()


def reminder_completed(request: TimerRequest, said: str) -> TimerRequest | None:
    """ "Remind me at five" or "to call the vet at nine", in answer to "When should I remind you?"."""
    if request.action != "set_reminder":
        return None
    said = as_said(core_of(said), said)
    said = f"Remind me {said}" if re.match(r"(?i)(to|about|that) ", said) else said
    found = new_timer(core_of(said), said)
    if not (found and found.kind == "reminder" and found.when) or (found.label and request.label):
        return None
    both = None if found.seconds else merged(request.when, found.when)
    return replace(found, label=found.label or request.label).at(both or found.when)


def new_name(said: str) -> str:
    """ "Call it pasta", straight after the confirmation."""
    cue = cue_in(core_of(said), _NAMES_IT)
    with suppress(Refused):
        return plain_name(without_determiners(cue.after, keep=("a", "an")), said) if cue else ""
    return ""


def is_correction(said: str) -> bool:
    """ "No, ten minutes", straight after the confirmation."""
    return bool(_CORRECTS.match(said))


def chosen_timer(request: TimerRequest, said: str) -> TimerRequest | None:
    """The answer to "Which one?"."""
    said = re.sub(r"(?i)(\bthe .+ty) one\b", r"\1", said)  # "The eight thirty one" is not 8:31.
    words = [word for word in core_of(said) if word.text not in ("timer", "alarm", "reminder")]
    if words[1:] and said[words[-1].start : words[-1].end].lower() == "one":
        words = words[:-1]
    named = joined(without_determiners(words))
    if named in _BY_ORDER:
        return replace(request, nth=_BY_ORDER[named], needs="timer")
    if all(word.value is None for word in words):
        if request.kind == "timer" and named[:1].isdigit() and (timed := only_time(named, is_length=True)):
            return replace(request, of_seconds=timed.seconds, of_clock=timed.clock, needs="timer")
        if timed := _only_time(core_of(f"at {named}")):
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
