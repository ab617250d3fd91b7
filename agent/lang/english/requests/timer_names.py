"""The name that stands before a new timer, alarm or reminder: "a 10 minute pasta timer"."""

from agent.lang.english.requests.cues import Cue, cue_in
from agent.lang.english.requests.free_text import MAX_NAME_WORDS, Refused, plain_name
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, as_said, joined, phrase

_ENDS_COMPOUND = phrase(r"(?:(?P<head>[a-z]+) (?:up|off|in|out)|(?:end|start|beginning) of \w+)$")
_INTRODUCES = phrase(r"an?|another|^(?:set|create|schedule)$")
# At the start of a sentence, any other is what is to be done: "look up alarm".
_NO_COMMANDS = ("drop", "pick", "warm")


def is_filler(word: Word) -> bool:
    return word.value is not None or word.text in the("setting_verbs") | the("around_timers")


def name_before(cue: Cue, said: str) -> tuple[list[Word], str]:
    """With the words that come before it."""
    end = len(cue.before)
    if cue.name != "noun":
        return cue.before, ""
    if (start := start_of_compound(cue)) < end:
        return cue.before[:start], as_said(cue.before[start:], said)
    name = _after_fillers(cue.before)
    if any(word.text in the("not_alarms") for word in name):
        raise Refused
    try:
        return cue.before[: end - len(name)], plain_name(name, said)
    except Refused:
        return cue.before, ""


def start_of_compound(cue: Cue) -> int:
    """Of a name such as "school drop off" or "end of shift", whose small words would pass for fillers."""
    end, last = len(cue.before), cue_in(cue.before, _ENDS_COMPOUND)
    if not last or cue.name != "noun":
        return end
    first = _after_fillers(last.before)
    words = [*first, last.words[0] if last.name else last.words[-1]]
    unfit = the("not_in_names") | the("setting_verbs") | the("determiners") | the("not_alarms")
    if len(words) > MAX_NAME_WORDS or any(word.value or word.text in unfit for word in words):
        return end
    start = len(last.before) - len(first)
    if start:
        return start if _INTRODUCES.search(joined(cue.before[:start])) else end
    return end if last.name and last.words[0].text not in _NO_COMMANDS else start


def _after_fillers(words: list[Word]) -> list[Word]:
    return words[max((at + 1 for at, word in enumerate(words) if is_filler(word)), default=0) :]
