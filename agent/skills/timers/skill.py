"""Which words are about timers, and what is done for each."""

from dataclasses import replace
from typing import Any

from agent.lang.english.requests.cues import only_talks
from agent.lang.english.requests.new_timers import new_timer
from agent.lang.english.requests.running_timers import referred_timer, reminders_meant, running_timer
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.timer_answers import (
    chosen_timer,
    is_correction,
    new_name,
    reminder_completed,
)
from agent.lang.readings import with_time
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.timers import TimerRequest
from agent.lang.when import Span
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.skills.timers import actions
from agent.skills.timers.bounds import days_off
from agent.skills.timers.picking import is_named, picked
from agent.skills.timers.setting import set_timer
from agent.skills.timers.tool import TOOL
from agent.tools.tool import TurnContext

_ACTIONS = {
    **dict.fromkeys(("set_timer", "set_alarm", "set_reminder"), set_timer),
    **dict.fromkeys(("cancel_timer", "skip_timer"), actions.cancel_timer),
    **dict.fromkeys(("pause_timer", "resume_timer"), actions.pause_timer),
    "check_timers": actions.check_timers,
    "change_timer": actions.change_timer,
}


class TimersSkill(Skill[TimerRequest]):
    name, request_type, for_guests, tool = "timers", TimerRequest, True, TOOL
    ability, may_be_vetoed = "set timers, alarms and reminders", True

    async def follow(
        self, last: Exchange[TimerRequest], household: Household, context: TurnContext
    ) -> TimerRequest | None:
        said, about, language = context.request, last.outcome.about, context.settings.language
        if awaits := last.outcome.awaits:
            is_for_time = awaits.action.startswith("set_") or awaits.id
            answer = with_time(awaits, said, language) if is_for_time else chosen_timer(awaits, said)
            answer = answer or reminder_completed(awaits, said)
            return answer and await self.resolve(answer, last, household, context)
        if not about:
            return None
        if name := new_name(said):
            return TimerRequest("change_timer", new_label=name, among=about)
        found = referred_timer(core_of(said), said)
        # "Cancel that" undoes a change, where there was one.
        is_undo = found and found == TimerRequest("cancel_timer", needs="timer") and last.changed_in
        if found and not is_undo and len(core_of(said)) > (found.action == "cancel_timer"):
            is_picked = found.nth is not None or found.when or found.of_clock or found.of_seconds
            among = () if is_picked and len(about) == 1 else about
            return await self.resolve(replace(found, among=among), last, household, context)
        change = TimerRequest("change_timer", kind=last.request.kind, id=about[0])
        return with_time(change, said, language) if last.changed_in and is_correction(said) else None

    async def resolve(
        self, request: TimerRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> TimerRequest | None:
        if not request.needs or await actions.ringing(household, request, context):
            return request
        if not picked(replace(request, of_clock=None, day=None), await household.timers(), context.now):
            return None
        # "Make it twenty minutes" is about the one that has just been set.
        about = last.outcome.about if last and isinstance(last.request, TimerRequest) else ()
        is_unnamed = request.action == "change_timer" and not is_named(request)
        return replace(request, id=about[0]) if is_unnamed and len(about) == 1 else request

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> TimerRequest | None:
        words, said = core_of(context.request), context.request
        if only_talks(words):
            return None
        if intent == "timers.set":
            return new_timer(words, said, loosely=True) or running_timer(words, said, likely="set")
        if intent == "timers.check" and (found := reminders_meant(words)):
            return await self.resolve(found, last, household, context)
        likely = "check_timers" if intent == "timers.check" else "cancel_timer"
        return running_timer(words, said, likely=likely) or new_timer(words, said, loosely=True)

    async def perform(
        self, request: TimerRequest, household: Household, context: TurnContext
    ) -> Outcome[TimerRequest]:
        if request.span != Span() and not request.action.startswith("set_"):
            dues = [timer.due for timer in picked(request, await household.timers(), context.now)]
            request = replace(
                request, day=days_off(request.day, request.span, dues, context.now), span=Span()
            )
        if request.action == "set_alarm" and request.is_switch:
            request = await _as_resuming(request, household, context) or request
        return await _ACTIONS[request.action](household, request, context)


async def _as_resuming(
    request: TimerRequest, household: Household, context: TurnContext
) -> TimerRequest | None:
    """ "Turn on my seven o'clock alarm" is about the one that is there, if one is."""
    if not request.clock or request.also or request.span != Span() or (request.day and request.day.has_date):
        return None
    asked = TimerRequest(
        "resume_timer", kind="alarm", label=request.label, of_clock=request.clock, repeat=request.repeat
    )
    return asked if picked(asked, await household.timers(context.room), context.now) else None
