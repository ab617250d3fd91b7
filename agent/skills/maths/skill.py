"""Answers a sum or a conversion only if every word of it is understood."""

import asyncio
from fractions import Fraction

from agent.lang.english.maths.conversions import read_conversion, read_next_conversion
from agent.lang.english.maths.replies import MathsReplies
from agent.lang.english.maths.sums import read_next_step, read_sum
from agent.lang.errors import ToolError
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.maths import MathsRequest, Term, number
from agent.skills.household import Household
from agent.skills.maths.arithmetic import Impossible, least_factor, value_of
from agent.skills.maths.measuring import Mismatch, conversions, unit_registry
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext

USUAL_TIPS = (Fraction(10, 100), Fraction(15, 100), Fraction(20, 100))

_replies = MathsReplies()


class MathsSkill(Skill[MathsRequest]):
    name, request_type, for_guests = "maths", MathsRequest, True
    ability = "do sums and convert units"

    def preload(self) -> None:
        unit_registry()

    async def follow(
        self, last: Exchange[MathsRequest], household: Household, context: TurnContext
    ) -> MathsRequest | None:
        said = context.request
        if last.request.action == "convert" and (found := read_next_conversion(said, last.request)):
            return found
        if last.outcome.about:
            return read_next_step(said, last.request, number(last.outcome.about[0]))
        return None

    async def match(self, household: Household, context: TurnContext) -> MathsRequest | None:
        return read_sum(context.request) or read_conversion(context.request)

    async def perform(
        self, request: MathsRequest, household: Household, context: TurnContext
    ) -> Outcome[MathsRequest]:
        if request.term:
            try:
                return _calculated(request.term, request.money)
            except Impossible as error:
                raise ToolError(_replies.impossible(error.reason)) from None
        return await asyncio.to_thread(_converted, request, context)


def _calculated(term: Term, money: str) -> Outcome[MathsRequest]:
    value = value_of(term)
    operands = [value_of(one) for one in term.operands]
    match term.operation:
        case "prime":
            return Outcome(_replies.prime(int(value), least_factor(value)))
        case "divisible":
            return Outcome(_replies.divisible(*operands))
        case "usual_tips":
            return Outcome(_replies.tips(value, USUAL_TIPS, money))
        case "tip":
            said = _replies.tips(operands[1], operands[:1], money)
            value += operands[1]  # It is the whole bill that gets split.
        case "equals":
            said = _replies.check(term, value, value == operands[1])
        case _:
            said = _replies.result(term, value, money)
    return Outcome(said, about=(str(value),))


def _converted(request: MathsRequest, context: TurnContext) -> Outcome[MathsRequest]:
    units = context.setup.units
    try:
        found = conversions(request, units)
    except Mismatch as mismatch:
        if mismatch.reason == "kinds":
            return Outcome(_replies.different_kinds(request.measures[0], request.into[-1]))
        if request.substance:
            return Outcome(_replies.unknown_substance(request.substance))
        return Outcome(_replies.which_substance(), awaits=request)
    is_one_number = len(found) == len(found[0].results) == 1 and not found[0].weighed
    said = _replies.converted(found, "us" if units == "imperial" else "")
    return Outcome(said, about=(str(found[0].results[0].amount),) if is_one_number else ())
