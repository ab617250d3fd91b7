"""Sentences that hold several requests, or a request and its correction."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.lang.english.requests.cues import is_only_mentioned
from agent.lang.english.requests.second_timers import second_timers
from agent.lang.english.requests.sentences import bare
from agent.lang.english.requests.vocabulary import read, the
from agent.lang.english.requests.words import Word, joined
from agent.lang.request import Request
from agent.lang.requests.control import ControlRequest
from agent.lang.requests.timers import TimerRequest
from agent.lang.requests.unavailable import UnavailableRequest
from agent.lang.when import Clock

_JOINT = re.compile(
    r"(?i)(?:[,;.!?] +|,? +(?=(?:and|then|also|plus) ))(?:(?:and|then|also|plus|after that),? +)*"
)
_CORRECTION = re.compile(
    r"(?i)(?:[,.…—–-]+ *|(?<=\w) (?=no,? wait|no,? sorry|i mean |no \w+ (?:min|hour|sec|[ap]m\b|o'clock)))"
    r"(?:(?:no|nope|sorry|wait|actually|oops|i meant?|or rather|rather|make (?:that|it)"
    r"|scratch that)\b[,.…—–-]* *)+"
)
# What follows these is a task or a message, and may hold any "and".
_OPEN_ENDED = re.compile(
    r"\b(remind\w*|tell (?!me|us)|announce\w*|remember|broadcast|note|say|todo|let \w+ know)\b"
)
# A mail, an order or an event may hold what sounds like another request. These do not.
_WITHOUT_FREE_TEXT = ("home", "weather", "media")
_CHANGES_ITEMS = re.compile(r"(?:add|remove|delete|take|cross|tick) (?!.*\blist\b)")
_A_LIST = re.compile(r"(?i)\b(?:to|onto|on|from|off) ((?:my|the|our) (?:[\w-]+ ){0,2}list)\b")
_ONE_MORE = re.compile(
    r"(?i)(.*\b(alarm|timer)\b.*?),? and (?:another(?: one)?|one|a second one) ((?:for|at|on) .*)"
)
_PREPOSITIONS = ("to", "on", "from", "off", "for", "in", "at")


def splits(said: str) -> Iterator[tuple[str, str]]:
    """Each place where another request may begin, with what stands before and after it."""
    # Two alarms that share a day, or have none, are read as one request.
    if (more := _ONE_MORE.fullmatch(said)) and all(map(_has_day_or_length, (more[1], more[3]))):
        yield more[1], f"Set another {more[2]} {more[3]}"
    yield from second_timers(said)
    for joint in _JOINT.finditer(said):
        left, right = said[: joint.start()], said[joint.end() :]
        is_joined = joint[0].strip(" ,;.!?") or opens_request(left)  # "Shopping list, add milk" is one.
        is_said = read(left) and joined(read(left)) not in the("openings")
        if is_joined and opens_request(right) and is_said and not is_only_mentioned(read(left)[:4]):
            yield left + ("?" if "?" in joint[0] else ""), right


def with_list_of(left: str, right: str) -> str | None:
    """The first request of "remove the gin and add limes to my list", with the list that they share."""
    named = _A_LIST.search(right)
    return f"{left} on {named[1]}" if named and _CHANGES_ITEMS.match(joined(bare(read(left)))) else None


def opens_request(said: str) -> bool:
    words = bare(read(said))
    return bool(words) and words[0].text in the("request_openers")


def is_question(said: str) -> bool:
    words = bare(read(said))
    return bool(words) and (words[0].text in the("question_words") - {"if"} or joined(words[:2]) == "tell me")


def is_open_ended(said: str) -> bool:
    return bool(_OPEN_ENDED.search(joined(read(said))))


def corrections(said: str) -> Iterator[str]:
    """What the person may have meant in the end, the likeliest first."""
    mark = _CORRECTION.search(said)
    if not mark:
        return
    left, right = said[: mark.start()], said[mark.end() :]
    old, new = read(left), read(right)
    if not (old and new):
        return
    first = next((word for word in new[:2] if _is_amount(word)), None)
    if first and (wrong := _like(first, old)):
        fixed = right[first.start : first.end]
        if isinstance(wrong.value, int) and first.text.isdigit():  # "Five minutes, no, ten."
            fixed += " " + left[wrong.start : wrong.end].split()[-1]
        yield f"{left[: wrong.start]}{fixed}{left[wrong.end :]}{right[first.end :]}"
    if opens_request(right) or joined(new) in ("never mind", "do not"):
        yield right
    elif not (first or is_open_ended(left)):
        for word in reversed(old):  # "To the shopping list, no, the to-do list."
            if word.text == new[0].text:
                yield left[: word.start] + right
        core = bare(old)
        is_denial = mark[0].lower().strip(", ") == "no" and mark[0].endswith("o ")  # "Yogurt, no sugar."
        if not is_denial and (last_item := _last_item(core)):  # "Add oat milk, no, eggs."
            yield left[: last_item.start] + right
        if any(word.text in _PREPOSITIONS for word in new[1:]):
            yield left[: old[-1].start] + right
        if core[2:] and (rest := next((word for word in core[2:] if word.text in _PREPOSITIONS), None)):
            yield f"{left[: core[1].start]}{right.rstrip('.!')} {left[rest.start :]}"


def _last_item(core: list[Word]) -> Word | None:
    """Its first word, if the request has broken off among its items."""
    if core[0].text not in ("add", "put", "remove", "take") or any(one.text in _PREPOSITIONS for one in core):
        return None
    starts = [
        word
        for before, word in pairwise(core)
        if before is core[0] or before.text == "and" or word.opens_clause
    ]
    return starts[-1] if starts else None


def _has_day_or_length(said: str) -> bool:
    return any(word.value is not None and not isinstance(word.value, Clock) for word in read(said))


def _is_amount(word: Word) -> bool:
    return word.value is not None or word.text.isdigit()


def _like(new: Word, old: list[Word]) -> Word | None:
    """The last of its kind. A bare number may be a length or a time of day."""
    amounts = [word for word in reversed(old) if _is_amount(word)]
    same = [word for word in amounts if word.value is not None and type(word.value) is type(new.value)]
    numbers = [word for word in amounts if word.text.isdigit() or isinstance(word.value, int | Clock)]
    is_number = new.text.isdigit() or isinstance(new.value, int | Clock)
    return next(iter(same or numbers * is_number), None)


def stand_apart(left: str, right: str, first: Request | None, second: Request | None) -> bool:
    """Whether the two sides are requests of their own. A side that is for the model has None."""
    if first is None:  # "Tell me a joke and set a timer", but not a remark with its request.
        return bool(second and second.is_plain and re.match(r"(?i)\W*(tell|what|who|why|how)\b", left))
    if isinstance(first, UnavailableRequest):
        return bool(second and (second.is_plain or is_question(right) or first.action in _WITHOUT_FREE_TEXT))
    if is_open_ended(left):
        is_timed = isinstance(second, TimerRequest) and second.action == "set_reminder" and bool(second.when)
        return is_timed or bool(second and second.is_plain) or (is_question(right) and second is not None)
    if second is None:
        return is_question(right)
    if type(first) is type(second) and any(
        word.text in ("it", "that", "them") for word in bare(read(right))[1:2]
    ):
        return False
    # "Is there milk on the list? Add it" and "too loud, turn it down" are one request each.
    is_same = type(first) is type(second) and (isinstance(first, ControlRequest) or first == second)
    return not (is_same or (isinstance(first, ControlRequest) and first.action in ("stop", "repeat")))


def continues(said: str) -> bool:
    """ "And tomorrow?", "what about in Leeds?", "why not?"."""
    words = bare(read(said))
    text = joined([word for word in words if word.value is None])
    is_only_a_time = (
        bool(words) and text in ("", "what about", "how about", "for", "at") and words[-1].value is not None
    )
    return is_only_a_time or bool(
        re.fullmatch(r"((what|how) about )?in \w+( \w+)?|why not|(try|do it) again", text)
    )
