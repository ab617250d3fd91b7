"""Makes a request of what a template caught, or refuses it: free text can catch anything."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from agent.lang.english.requests.catch import Catch
from agent.lang.english.requests.clock_slots import clock_slots
from agent.lang.english.requests.free_text import Refused
from agent.lang.english.requests.intercom_slots import announcements
from agent.lang.english.requests.list_slots import list_slots
from agent.lang.english.requests.memory_slots import memory_slots
from agent.lang.english.requests.timer_slots import new_timer, running_timer
from agent.lang.english.requests.words import joined
from agent.lang.request import Request
from agent.lang.requests.clock import ClockRequest
from agent.lang.requests.control import ControlRequest
from agent.lang.requests.intercom import IntercomRequest
from agent.lang.requests.lists import ListRequest
from agent.lang.requests.memory import MemoryRequest
from agent.lang.requests.timers import TimerRequest

_PLAIN = re.compile(r"\b(timers?|alarms?|reminders?|list|announce\w*|broadcast|intercom)\b")

# By action. Any other is about the assistant itself, and has no free text.
_READERS: dict[str, tuple[type[Request], Callable[[Any, Catch], Request | Sequence[Request]]]] = {
    **dict.fromkeys(("time", "date"), (ClockRequest, clock_slots)),
    **dict.fromkeys(("set_timer", "set_alarm"), (TimerRequest, new_timer)),
    **dict.fromkeys(
        ("check_timers", "cancel_timer", "change_timer", "resume_timer"), (TimerRequest, running_timer)
    ),
    **dict.fromkeys(
        ("add_items", "read_list", "remove_items", "tick_items", "clear_list"), (ListRequest, list_slots)
    ),
    **dict.fromkeys(("replace_items", "untick_items"), (ListRequest, list_slots)),
    **dict.fromkeys(("remember", "forget", "memories"), (MemoryRequest, memory_slots)),
    "announce": (IntercomRequest, announcements),
}


def requests(catch: Catch) -> Sequence[Request]:
    """None if it is refused."""
    if catch.metadata.get("asked") and not catch.is_question:
        return []
    needs = catch.metadata.get("needs")
    is_plain = not needs and bool(_PLAIN.search(joined(catch.fixed)))
    kind, with_slots = _READERS.get(catch.action, (ControlRequest, lambda found, _: found))
    try:
        found = with_slots(replace(kind(catch.action, is_plain, needs), **catch.slots), catch)
    except Refused:
        return []
    return [found] if isinstance(found, Request) else found
