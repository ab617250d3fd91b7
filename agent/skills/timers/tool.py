"""The model's tool for timers. Times stay in words: small models cannot count seconds."""

import re
from dataclasses import replace
from datetime import datetime

from agent.lang.errors import ToolError
from agent.lang.readings import with_time
from agent.lang.requests.timers import KINDS, Kind, TimerRequest
from agent.lang.when import Clock, Day
from agent.skills.arguments import TEXT, action_of, one_of, text_of
from agent.skills.skill import Arguments, SkillTool
from agent.tools.tool import TurnContext

_TIMER = {"set": "set_timer", "check": "check_timers", "cancel": "cancel_timer"}
_TIMER |= {"pause": "pause_timer", "resume": "resume_timer"}
_TIMER |= dict.fromkeys(("change", "extend", "shorten"), "change_timer")
_WHEN = TEXT | {"description": "like 10 minutes, or 7:30 am tomorrow"}


def _timer(arguments: Arguments, context: TurnContext) -> TimerRequest:
    label, when = text_of(arguments, "label"), text_of(arguments, "when")
    label = re.sub(r"(?i)\s*\b(timer|alarm|reminder)s?$", "", label)
    is_all = label.lower() == "all"
    kind = KINDS.get(text_of(arguments, "kind").lower())
    request = TimerRequest(action_of(arguments, _TIMER), kind=kind, label="" if is_all else label, all=is_all)
    if request.action == "set_timer":
        request = replace(request, kind=kind or "timer")
    if not when:
        if request.action == "change_timer":
            raise ToolError("I didn't catch the new time. Please say it again.")
        return request
    # A bare number could be seconds, minutes or o'clock.
    timed = (
        None
        if when.isdigit()
        else _timed(replace(request, kind=request.kind or "alarm"), when, kind, context)
    )
    if request.action not in ("set_timer", "change_timer"):
        return (
            replace(request, of_seconds=timed.seconds, of_clock=timed.clock)
            if timed and not label
            else request
        )
    sign = {"extend": 1, "shorten": -1}.get(text_of(arguments, "action").lower())
    if timed is None or (sign and not timed.seconds):
        raise ToolError("I didn't understand the time. Say it like ten minutes, or seven thirty tomorrow.")
    if sign and timed.seconds:
        return replace(request, by=sign * timed.seconds)
    return timed if request.action == "set_timer" else replace(timed, kind=kind)


def _timed(request: TimerRequest, when: str, kind: Kind | None, context: TurnContext) -> TimerRequest | None:
    """Models also write times as programs do."""
    if length := re.fullmatch(r"PT(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?", when) or (
        kind == "timer" and re.fullmatch(r"(?:(\d\d?):)?(\d\d?):([0-5]\d)", when)
    ):
        hours, minutes, seconds = (int(part or 0) for part in length.groups())
        return replace(request, seconds=hours * 3600 + minutes * 60 + seconds)
    if not re.match(r"\d{4}-\d\d-\d\d", when):
        return with_time(request, when, context.settings.language) or with_time(request, when, "en")
    now = context.now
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


TOOL = SkillTool(
    "timer",
    "Timers, alarms, reminders",
    _timer,
    {"action": one_of(_TIMER), "when": _WHEN, "label": TEXT, "kind": one_of(KINDS)},
)
