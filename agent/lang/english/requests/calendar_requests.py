"""Reads a request about the calendar, once the encoder has taken it for one."""

import re
from dataclasses import replace

from agent.lang.english.requests.cues import only_talks
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import as_said, joined
from agent.lang.english.times.reader import times_in, when_in, without_times
from agent.lang.requests.calendar import CalendarRequest
from agent.lang.when import Clock

_CALENDAR = (
    r"(?:(?:to|on|in|into|onto|for) )?(?:(?:my|the|our) )?(?:\w+ )??(?:calend[ae]r|diary|agenda|schedule)\b"
)
_ADDS = re.compile(
    r"(?i)^(?:.*?\b)?(?:add|put|schedule|book|create|set(?: up)?|make|pencil in|block(?: out| off)?"
    r"|enter|mark|save|plan|arrange)\b ?"
)
_AN_EVENT = re.compile(
    r"(?i)^(?:(?:an?|the|my|new|this|that|it|in|down)\b ?)*(?:(?:event|entry)\b ?(?:(?:called|named"
    r"|titled|for|of|that|about)\b ?)?)?"
)
_FINDS = re.compile(
    r"(?:when|what time|what day|where) (?:is|are|does|do i have) (?:(?:my|the|our|an?) )?(?:(?:next"
    r"|first) )?(.*?)(?: (?:start|begin|scheduled|happening))?$"
)
_ANY = re.compile(r"(?:appointment|event|meeting|thing)s?|")


def calendar_request(said: str, intent: str) -> CalendarRequest | None:
    words, when = core_of(said), when_in(said)
    if not words or (only_talks(words) and intent != "calendar.read"):
        return None
    if intent == "calendar.remove":
        return CalendarRequest("remove_event")
    core = without_times(as_said(words, said))
    if intent == "calendar.add" and not re.match(r"(is|are|do|did|what|when|have)\b", joined(words)):
        if not (verb := _ADDS.match(core)):
            return None
        title = " ".join(re.sub(f"(?i){_CALENDAR}", "", core[verb.end() :]).split())
        clocks = [word.value for word in times_in(said) if isinstance(word.value, Clock)]
        if len(clocks) == 2:  # "From three to five."
            minutes = (60 * (clocks[1].hour - clocks[0].hour) + clocks[1].minute - clocks[0].minute) % (
                1440 if clocks[0].is_exact and clocks[1].is_exact else 720
            )
            when = replace(when, seconds=60 * minutes)
        return CalendarRequest("add_event", title=_AN_EVENT.sub("", title).strip(" ,:"), when=when)
    if found := _FINDS.match(joined(core_of(core))):
        return CalendarRequest("find_event", title="" if _ANY.fullmatch(found[1]) else found[1], when=when)
    return CalendarRequest("find_event" if re.search(r"\bnext\b", core) else "agenda", when=when)
