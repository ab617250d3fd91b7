"""What a timer is called, and how it stands."""

from collections.abc import Sequence
from datetime import date

from agent.lang.english.wording import spoken_name
from agent.tools.tool import TurnContext
from roomtone.household import Timer

MOST_READ_OUT = 6
_MOST_DAYS_NAMED = 2


def labelled(timer: Timer, context: TurnContext) -> str:
    say = context.wording
    label, kind = say.turned_round(timer.label), say(timer.kind)
    if not label:
        return kind
    is_quoted = timer.kind == "reminder" or len(label.split()) > 2
    return say('{kind} "{label}"' if is_quoted else "{label} {kind}", kind=kind, label=label)


def name_of(timer: Timer, context: TurnContext) -> str:
    say = context.wording
    if timer.label or (timer.kind == "timer" and not timer.seconds):
        name = labelled(timer, context)
    elif timer.kind == "timer":
        name = say("{length} timer", length=say.length(timer.seconds or 0, before_noun=True))
    else:
        time = say.time_of_day(timer.due.astimezone(context.now.tzinfo))
        name = say("{time} {kind}", time=time, kind=say(timer.kind))
    return _the(name, timer, context)


def names_of(timers: Sequence[Timer], context: TurnContext) -> list[str]:
    """With their days, where that is all that tells them apart."""
    timers = timers[:MOST_READ_OUT]
    names = [name_of(timer, context) for timer in timers]
    return [
        f"{name} {_day_of(timer, context)}" if names.count(name) > 1 and timer.kind != "timer" else name
        for name, timer in zip(names, timers, strict=True)
    ]


def when_of(timer: Timer, context: TurnContext) -> str:
    say = context.wording
    if not timer.repeat:
        return say.time_and_day(timer.due, context.now)
    every, local = say.repeat(timer.repeat, context.now), timer.due.astimezone(context.now.tzinfo)
    usual = (timer.occurrence or timer.due).astimezone(context.now.tzinfo)
    if "MINUTELY" in timer.repeat or "HOURLY" in timer.repeat or usual != local:
        return f"{say.time_and_day(local, context.now)}, {say('and then {every}', every=every)}"
    day = say.day(local.date(), context.now)
    return say("{time} {every}, next {day}", time=say.time_of_day(local), every=every, day=day)


def state_of(timer: Timer, context: TurnContext) -> str:
    say, left_s = context.wording, timer.left_s(context.now)
    name = name_of(timer, context)
    if timer.paused:
        left = say.rough_length(left_s)
        is_held = timer.seconds_left is not None
        return say(
            "{name} is paused with {left} left" if is_held else "{name} is paused", name=name, left=left
        )
    if left_s <= -1:
        return say("{name} ran out {ago}", name=name, ago=say.ago(-left_s))
    if timer.kind == "timer":
        return say("{name} has {left} left", name=name, left=say.rough_length(left_s))
    name = _the(labelled(timer, context), timer, context)
    return say("{name} is set for {when}", name=name, when=when_of(timer, context))


def now_set(timer: Timer, context: TurnContext) -> str:
    say = context.wording
    name = say("the {name}", name=labelled(timer, context))
    if timer.kind == "timer":
        return say("{name} now has {left} left", name=name, left=say.rough_length(timer.left_s(context.now)))
    return say("{name} is now set for {when}", name=name, when=when_of(timer, context))


def days_said(days: list[date], context: TurnContext) -> str:
    say = context.wording
    if len(days) > _MOST_DAYS_NAMED:
        return f"on {len(days)} days, from {say.calendar_day(days[0])} to {say.calendar_day(days[-1])}"
    return say.series([say.day(day, context.now) for day in days], "or")


def _day_of(timer: Timer, context: TurnContext) -> str:
    if timer.repeat:
        return context.wording.repeat(timer.repeat, context.now)
    return context.wording.day(timer.due.astimezone(context.now.tzinfo).date(), context.now)


def _the(name: str, timer: Timer, context: TurnContext) -> str:
    form = "the {name}" if timer.room == context.room else "the {name} in the {room}"
    return context.wording(form, name=name, room=spoken_name(timer.room))
