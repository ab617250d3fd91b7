"""Timers, the time, the date and the shopping list, from Home Assistant's sentences for a language."""

import re
from collections.abc import Callable
from typing import Any

from hassil import recognize_all

from agent.lang.published import compiled, published
from agent.lang.request import Request
from agent.lang.requests.clock import ClockRequest
from agent.lang.requests.lists import ListRequest
from agent.lang.requests.timers import TimerRequest

_ACTIONS = {
    "HassStartTimer": "set_timer",
    "HassTimerStatus": "check_timers",
    "HassCancelTimer": "cancel_timer",
    "HassCancelAllTimers": "cancel_timer",
    "HassPauseTimer": "pause_timer",
    "HassUnpauseTimer": "resume_timer",
    "HassIncreaseTimer": "change_timer",
    "HassDecreaseTimer": "change_timer",
    "HassGetCurrentTime": "time",
    "HassGetCurrentDate": "date",
    "HassShoppingListAddItem": "add_items",
}
_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}
# They need Home Assistant's areas, or run any command later.
_NOT_OURS = re.compile(r"\{(area|floor|name|timer_command)\b|<(in_)?(area|floor|name)")


class PublishedRequests:
    def __init__(self, language: str) -> None:
        data = published(language, _ACTIONS)
        for intent in data["intents"].values() if data else ():
            for block in intent["data"]:
                block["sentences"] = [one for one in block["sentences"] if not _NOT_OURS.search(one)]
        if data:
            data["lists"] |= {name: {"values": []} for name in ("area", "floor", "name")}
        self._intents = compiled(data) if data else None

    def request(self, said: str, items: Callable[[str], tuple[str, ...]]) -> Request | None:
        """The reading that leaves least to free text."""
        results = list(recognize_all(said, self._intents)) if self._intents else []
        if not results:
            return None
        best = min(results, key=lambda one: sum(len(it.text) for it in one.entities_list if it.is_wildcard))
        intent, slots = best.intent.name, {name: one.value for name, one in best.entities.items()}
        action = _ACTIONS[intent]
        if action in ("time", "date"):
            return ClockRequest(action)
        if action == "add_items":
            return ListRequest(action, is_plain=True, list="shopping", items=items(str(slots["item"])))
        seconds, sign = _length(slots, ""), -1 if "Decrease" in intent else 1
        return TimerRequest(
            action,
            is_plain=True,
            kind="timer",
            all="All" in intent,
            label=str(slots.get("name", "")).strip(),
            seconds=seconds if action == "set_timer" else None,
            by=sign * seconds if action == "change_timer" and seconds else None,
            of_seconds=_length(slots, "start_"),
        )


def _length(slots: dict[str, Any], prefix: str) -> int | None:
    return round(sum(float(slots.get(prefix + unit, 0)) * size for unit, size in _SECONDS.items())) or None
