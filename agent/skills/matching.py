"""From what was said to the request that it makes, if it makes one."""

from dataclasses import replace
from datetime import UTC, datetime

from agent.lang.english.requests.sentences import readings
from agent.lang.request import Known, Match
from agent.skills.intercom import room_called
from agent.skills.lists import items_called, list_called
from agent.skills.memory import about
from agent.skills.timers import picked


def warm() -> None:
    """Reads and indexes the templates, which the first turn would otherwise wait for."""
    readings("Set a timer for ten minutes.")


def candidates(text: str, language: str) -> tuple[Match, ...]:
    return readings(text) if language == "en" else ()


def match(text: str, language: str, known: Known | None = None) -> Match | None:
    """Without `known`, only sentences that are requests in any household."""
    for one in candidates(text, language):
        if not one.needs or (known and is_there(one, known)):
            return one
    return None


def is_there(request: Match, known: Known) -> bool:
    match request.needs:
        case "timer":
            # Only a time of day would need the household's clock, and it is checked when it is used.
            return bool(picked(replace(request, of_clock=None, day=None), known.timers, datetime.now(UTC)))
        case "list":
            return list_called(request.list, known.lists) in known.lists
        case "item":
            return all(items_called(item, request.list, known.lists) for item in request.items)
        case "memory":
            return bool(about(request.text, known.memories))
        case "room":
            return bool(room_called(request.room, known.rooms))
    return True
