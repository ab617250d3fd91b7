"""Makes a request of what a template caught, or refuses it: free text can catch anything."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from agent.tools.everyday.english.free_text import (
    Refused,
    fact,
    is_staples,
    items,
    list_name,
    message,
    plain_name,
    task,
    without_determiners,
)
from agent.tools.everyday.english.vocabulary import the
from agent.tools.everyday.english.words import Word, as_said, joined
from agent.tools.everyday.request import Kind, Match
from agent.tools.everyday.when import Clock, Day

SNOOZE_S = 9 * 60
MAX_ROOM_WORDS = 3

_KINDS: dict[str, Kind] = {"timer": "timer", "alarm": "alarm", "reminder": "reminder"}
_PLAIN = re.compile(r"\b(timers?|alarms?|reminders?|list|announce\w*|broadcast|intercom)\b")
_NAMES_A_PLACE = re.compile(r"(in|on|at|to the) |things? ")
_Value = TypeVar("_Value", int, Clock, Day)


@dataclass(frozen=True)
class Catch:
    """One way in which a template fits a sentence."""

    action: str
    said: str
    fixed: list[Word]  # the words that the template itself spells out
    free: dict[str, list[Word]]
    is_question: bool
    slots: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)


def requests(catch: Catch) -> list[Match]:
    """None if it is refused. Several where only the household's rooms can tell where a name ends."""
    needs = catch.metadata.get("needs")
    is_plain = not needs and bool(_PLAIN.search(joined(catch.fixed)))
    found = replace(Match(catch.action, is_plain, needs), **catch.slots)
    if catch.metadata.get("asked") and not catch.is_question:
        return []
    try:
        if found.action == "announce":
            return _announcements(found, catch)
        return [_FILLERS.get(found.action, lambda found, _: found)(found, catch)]
    except Refused:
        return []


def values(words: list[Word], kind: type[_Value]) -> list[_Value]:
    return [word.value for word in words if isinstance(word.value, kind)]


def day_of(words: list[Word]) -> Day | None:
    """ "Tomorrow at seven in the morning" gives its day in two halves."""
    days = values(words, Day)
    dated = [day for day in days if day.has_date]
    if len(dated) > 1:
        raise Refused
    part = next((day.part for day in days if day.part), "")
    return replace((dated or days)[0], part=part) if days else None


def _only(found: list[_Value]) -> _Value | None:
    if len(found) > 1:
        raise Refused
    return found[0] if found else None


def _date(found: Match, catch: Catch) -> Match:
    day = day_of(catch.fixed)
    if day and (day.ahead is None or (found.action == "time" and day.ahead)):
        raise Refused
    return replace(found, day=day if day and day.ahead else None)


def _naming(catch: Catch) -> tuple[str, list[Word], bool]:
    """The label, the times that stood in its place ("the 10 minute timer"), and whether all are meant."""
    labels: list[str] = []
    times: list[Word] = []
    is_all = False
    for slot in ("name", "label"):
        words = catch.free.get(slot, [])
        while words and (
            words[0].value is not None
            or words[0].text in the("determiners") | the("every_one")
            or (words[0].text in ("at", "for") and times)
            or (words[0].text == "second" and catch.action.startswith("set_"))
        ):
            is_all |= words[0].text in the("every_one")
            times += [words[0]] * (words[0].value is not None)
            words = words[1:]
        while words and (words[-1].value is not None or (words[-1].text == "at" and times)):
            times += [words[-1]] * (words[-1].value is not None)
            words = words[:-1]
        if words and slot == "name" and any(word.text in the("not_alarms") for word in words):
            raise Refused
        if words:
            labels.append(plain_name(words, catch.said))
        elif slot in catch.free and catch.metadata.get("needs"):
            raise Refused
    if "task" in catch.free:
        labels.append(task(catch.free["task"], catch.said))
    if len(labels) > 1:
        raise Refused
    return "".join(labels), times, is_all


def _new_timer(found: Match, catch: Catch) -> Match:
    label, times, is_all = _naming(catch)
    words = catch.fixed + times
    seconds, clock, day = _only(values(words, int)), _only(values(words, Clock)), day_of(words)
    kind = _KINDS.get(found.action.removeprefix("set_"), "alarm")
    if found.action == "snooze":
        return replace(found, action="set_alarm", kind=kind, seconds=seconds or SNOOZE_S)
    has_time = seconds is not None or clock or (day and kind == "reminder")
    if is_all or (seconds is not None and (clock or day)) or (kind == "timer" and (clock or day)):
        raise Refused
    if not has_time and (catch.metadata.get("complete") or _has_a_time(catch.free.get("task", []))):
        raise Refused
    if catch.fixed[0].text == "said" and not has_time:  # Recognisers often write "said" for "set".
        raise Refused
    if clock and not clock.is_exact and "timer" in joined(catch.fixed):
        raise Refused  # "A timer for ten" is more likely minutes than o'clock.
    clock = clock.during(day.part) if clock and day else clock
    return replace(found, kind=kind, label=label, seconds=seconds, clock=clock, day=day)


def _has_a_time(words: list[Word]) -> bool:
    return any(word.value is not None or word.text in ("when", "if", "next", "later") for word in words)


def _running_timer(found: Match, catch: Catch) -> Match:
    label, times, is_all = _naming(catch)
    names = [word.text for word in catch.fixed if word.text.removesuffix("s") in _KINDS]
    kinds = {_KINDS[name.removesuffix("s")] for name in names}
    changes = found.action == "change_timer"
    day = day_of(times if changes else times + catch.fixed)
    clock = _only(values(times, Clock))
    found = replace(
        found,
        kind=kinds.pop() if len(kinds) == 1 else found.kind,
        label="" if label.lower() in ("next", "last") and found.action == "check_timers" else label,
        of_seconds=_only(values(times, int)),
        of_clock=clock.during(day.part) if clock and day else clock,
        day=day,
    )
    if found.action == "cancel_timer":
        is_plural = any(name.endswith("s") for name in names)
        return replace(found, all=found.all or is_all or is_plural)
    return _change(found, catch) if changes else found


def _change(found: Match, catch: Catch) -> Match:
    lengths, clocks, text = values(catch.fixed, int), values(catch.fixed, Clock), joined(catch.fixed)
    if "sign" in catch.metadata:
        return replace(found, by=catch.metadata["sign"] * lengths[0])
    if lengths and clocks:
        raise Refused
    old, new = (-1, 0) if re.search("instead of|rather than| not ", text) else (0, -1)
    if lengths:
        return replace(
            found, seconds=lengths[new], of_seconds=lengths[old] if lengths[1:] else found.of_seconds
        )
    if not clocks:
        return found
    if found.kind == "timer" and not clocks[new].is_exact:
        raise Refused
    day = day_of(catch.fixed)
    return replace(
        found,
        clock=clocks[new].during(day.part if day else ""),
        to_day=day if day and day.has_date else None,
        of_clock=clocks[old] if clocks[1:] else found.of_clock,
    )


def _list(found: Match, catch: Catch) -> Match:
    words, fixed = catch.free.get("list", []), joined(catch.fixed)
    named = re.search("shopping|grocer(y|ies)|todo", fixed)
    name = found.list or list_name(named[0] if named else without_determiners(words), catch.said)
    is_own = any(word.text in ("my", "our") for word in words) or " my list" in f" {fixed}"
    is_common = name in ("", "shopping", "to-do") or name in the("common_lists")
    if not (is_own or is_common or found.action == "add_items"):
        found = replace(found, needs=found.needs or "list", is_plain=False)  # "the bestseller list"
    if words and words[0].text in ("a", "an"):
        raise Refused
    wanted = catch.free.get("items", [])
    if catch.metadata.get("staples") and not is_staples(wanted):
        raise Refused
    if catch.metadata.get("terse"):
        if catch.is_question or any(word.text in the("not_in_names") - {"and"} for word in wanted):
            raise Refused
        found = replace(found, is_plain=False)
    sought = items(catch.free["sought"], catch.said, name)[0] if "sought" in catch.free else ""
    return replace(found, list=name, items=items(wanted, catch.said, name) if wanted else (), sought=sought)


def _memory(found: Match, catch: Catch) -> Match:
    words = catch.free.get("fact") or catch.free.get("text")
    if not words:
        return found
    if found.action == "remember":
        if catch.is_question:
            raise Refused
        return replace(found, text=fact(words, catch.said, is_announced="text" in catch.free))
    if "fact" in catch.free:
        fact(words, catch.said, is_announced=False)
    if joined(words) in the("pronouns") or any(word.opens_clause for word in words[1:]):
        raise Refused
    return replace(found, text=as_said(words, catch.said))


def _announcements(found: Match, catch: Catch) -> list[Match]:
    if found.all:
        words = catch.free["message"]
        if catch.fixed[0].text in ("call", "ask"):  # "Call everyone to dinner."
            summons = "come to " * (catch.fixed[0].text == "call")
            return [replace(found, text=summons + message(words, catch.said))]
        if _NAMES_A_PLACE.match(joined(words)) or (
            catch.fixed[-1].text == "intercom" and words[0].text == "the" and len(catch.fixed) == 1
        ):
            raise Refused
        return [replace(found, text=message(words, catch.said))]
    if "room" in catch.free:
        splits = [(without_determiners(catch.free["room"]), catch.free["message"])]
    else:
        words = without_determiners(catch.free["room_and_message"], keep=("me", "us"))
        splits = [(words[:end], words[end:]) for end in range(MAX_ROOM_WORDS, 0, -1) if words[end:]]
    readings = []
    for room, words in splits:
        try:
            name, text = plain_name(room, catch.said).lower(), message(words, catch.said)
        except Refused:
            continue
        is_common = joined(room).replace("'", "") in the("common_rooms")
        if words[0].text in the("people_of_rooms") and not words[0].opens_clause:
            continue
        if catch.fixed[0].text == "call" and words[0].text != "and":
            continue  # "Call the office tomorrow" wants a telephone.
        readings.append(replace(found, room=name, text=text, needs=None if is_common else "room"))
    return readings


_FILLERS = {
    **dict.fromkeys(("time", "date"), _date),
    **dict.fromkeys(("set_timer", "set_alarm", "set_reminder", "snooze"), _new_timer),
    **dict.fromkeys(("check_timers", "cancel_timer", "change_timer"), _running_timer),
    **dict.fromkeys(("add_items", "read_list", "remove_items", "tick_items", "clear_list"), _list),
    **dict.fromkeys(("remember", "forget", "memories"), _memory),
}
