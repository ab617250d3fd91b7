"""The same actions as tools, for what the templates miss.

Every word here is in every prompt, so there are few. Times stay in words: small models cannot count seconds.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from agent.lang.english.requests.answers import with_time
from agent.lang.errors import ToolError
from agent.lang.request import Kind, Match
from agent.lang.when import Clock, Day
from agent.tools.tool import Tool, TurnContext

Arguments = dict[str, Any]

_KINDS: dict[str, Kind] = {"timer": "timer", "alarm": "alarm", "reminder": "reminder"}
_TIMER = {"set": "set_timer", "check": "check_timers", "cancel": "cancel_timer"}
_TIMER |= dict.fromkeys(("change", "extend", "shorten"), "change_timer")
_LIST = {"add": "add_items", "read": "read_list", "remove": "remove_items", "tick": "tick_items"}
_LIST |= {"clear": "clear_list"}
_MEMORY = {"remember": "remember", "forget": "forget", "recall": "memories"}
_CONTROL = {name: name for name in ("time", "date", "louder", "softer", "slower", "faster", "repeat", "stop")}
_TEXT = {"type": "string"}


def tools_for(do: Callable[[Match, TurnContext], Awaitable[str]]) -> list[Tool]:
    def tool(
        name: str,
        description: str,
        read: Callable[[Arguments, datetime], Match],
        **properties: dict[str, Any],
    ) -> Tool:
        async def run(context: TurnContext, arguments: Arguments) -> str:
            return await do(read(arguments, context.now), context)

        schema = {"type": "object", "properties": properties, "required": list(properties)[:1]}
        return Tool(name, description, schema, run, speaks=True)

    when = _TEXT | {"description": "like 10 minutes, or 7:30 am tomorrow"}
    return [
        tool(
            "timer",
            "Timers, alarms, reminders",
            _timer,
            action=_one_of(_TIMER),
            when=when,
            label=_TEXT,
            kind=_one_of(_KINDS),
        ),
        tool(
            "list",
            "Shopping and to-do lists",
            _list,
            action=_one_of(_LIST),
            items={"type": "array", "items": _TEXT},
            list=_TEXT,
        ),
        tool("memory", "Facts the user asks you to keep", _memory, action=_one_of(_MEMORY), text=_TEXT),
        tool("announce", "Say a message in another room, or all", _announce, text=_TEXT, room=_TEXT),
        tool("control", "Tell the time or date, or change your voice", _control, action=_one_of(_CONTROL)),
    ]


def _one_of(choices: dict[str, Any]) -> dict[str, Any]:
    return _TEXT | {"enum": list(choices)}


def _text(arguments: Arguments, name: str) -> str:
    value = arguments.get(name)
    return "" if value is None else str(value).strip()


def _action(arguments: Arguments, actions: dict[str, str]) -> str:
    action = _text(arguments, "action").lower()
    if action not in actions:
        raise ToolError("I didn't understand what to do. Please say it another way.")
    return actions[action]


def _timer(arguments: Arguments, now: datetime) -> Match:
    label, when = _text(arguments, "label"), _text(arguments, "when")
    label = re.sub(r"(?i)\s*\b(timer|alarm|reminder)s?$", "", label)
    is_all = label.lower() == "all"
    kind = _KINDS.get(_text(arguments, "kind").lower())
    request = Match(_action(arguments, _TIMER), kind=kind, label="" if is_all else label, all=is_all)
    if request.action == "set_timer":
        request = replace(request, kind=kind or "timer")
    if not when:
        if request.action == "change_timer":
            raise ToolError("I didn't catch the new time. Please say it again.")
        return request
    if re.search(r"(?i)\b(every|daily|weekdays)\b", when):
        raise ToolError("I can't set one that repeats, only one at a time.")
    # A bare number could be seconds, minutes or o'clock.
    timed = (
        None if when.isdigit() else _timed(replace(request, kind=request.kind or "alarm"), when, kind, now)
    )
    if request.action in ("check_timers", "cancel_timer"):
        return (
            replace(request, of_seconds=timed.seconds, of_clock=timed.clock)
            if timed and not label
            else request
        )
    sign = {"extend": 1, "shorten": -1}.get(_text(arguments, "action").lower())
    if timed is None or (sign and not timed.seconds):
        raise ToolError("I didn't understand the time. Say it like ten minutes, or seven thirty tomorrow.")
    if sign and timed.seconds:
        return replace(request, by=sign * timed.seconds)
    return timed if request.action == "set_timer" else replace(timed, kind=kind)


def _timed(request: Match, when: str, kind: Kind | None, now: datetime) -> Match | None:
    """Models also write times as programs do."""
    if length := re.fullmatch(r"PT(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?", when) or (
        kind == "timer" and re.fullmatch(r"(?:(\d\d?):)?(\d\d?):([0-5]\d)", when)
    ):
        hours, minutes, seconds = (int(part or 0) for part in length.groups())
        return replace(request, seconds=hours * 3600 + minutes * 60 + seconds)
    if not re.match(r"\d{4}-\d\d-\d\d", when):
        return with_time(request, when)
    try:
        moment = datetime.fromisoformat(when)
        moment = moment.astimezone(now.tzinfo) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    clock = Clock(moment.hour, moment.minute) if ":" in when else None
    day = Day(ahead=(moment.date() - now.date()).days)
    if request.action == "change_timer":
        return replace(request, clock=clock, to_day=day) if clock else None
    return replace(request, kind="alarm" if request.kind == "timer" else request.kind, clock=clock, day=day)


def _list(arguments: Arguments, _: datetime) -> Match:
    given = arguments.get("items") or []
    parts = given if isinstance(given, list) else [given]
    if len(parts) == 1:  # Several in one text. The comma of "1,5 litres" parts nothing.
        parts = re.split(r",(?!\d)", str(parts[0]))
    items = tuple(text for part in parts if (text := str(part).strip()))
    name = re.sub(r"^(my|the|our)\b\s*|[\s_-]*list$", "", _text(arguments, "list").lower())
    name = {"grocery": "shopping", "groceries": "shopping", "todo": "to-do", "to do": "to-do"}.get(name, name)
    request = Match(_action(arguments, _LIST), list=name, items=items)
    if request.action.endswith("_items") and not items:
        raise ToolError("I didn't catch which items. Please say it again.")
    return request


def _memory(arguments: Arguments, _: datetime) -> Match:
    request = Match(_action(arguments, _MEMORY), text=_text(arguments, "text"))
    if request.action != "memories" and not request.text:
        raise ToolError(f"I didn't catch what to {request.action}. Please say it again.")
    return request


def _announce(arguments: Arguments, _: datetime) -> Match:
    room, text = _text(arguments, "room").lower().removeprefix("the "), _text(arguments, "text")
    if not text:
        raise ToolError("I didn't catch the message. Please say it again.")
    is_all = room in ("", "all", "all rooms", "everyone", "everywhere", "every room")
    return Match("announce", room="" if is_all else room, all=is_all, text=text)


def _control(arguments: Arguments, _: datetime) -> Match:
    return Match(_action(arguments, _CONTROL))
