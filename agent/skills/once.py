"""Carries a request out once, though its turn comes again, longer, if the person had only paused."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from agent.lang.errors import ToolError
from agent.lang.request import Outcome, Request
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.tools.tool import TurnContext

Attempt = tuple[str, datetime]  # all the words of the turn, and when they were taken up


class Done(NamedTuple):
    attempt: Attempt
    context: TurnContext
    request: Request
    outcome: Outcome[Any]
    changes: list[str]


class Once:
    def __init__(self, household: Callable[[TurnContext], Household]) -> None:
        self._household = household
        self._done: list[Done] = []  # in the latest turn
        self._one_at_a_time = asyncio.Lock()

    async def perform(
        self,
        skill: Skill[Any],
        request: Request,
        context: TurnContext,
        attempt: Attempt,
        later: Sequence[Request],
    ) -> Done:
        """`later` are the requests that follow it in the same sentence."""
        # Speaking on cancels a turn, but not what the store has done for it, which has to be known.
        return await asyncio.shield(self._perform(skill, request, context, attempt, later))

    async def _perform(
        self,
        skill: Skill[Any],
        request: Request,
        context: TurnContext,
        attempt: Attempt,
        later: Sequence[Request],
    ) -> Done:
        """ "Three hours... and ten minutes" takes back the timer that its first words set."""
        async with self._one_at_a_time:
            self._done = [one for one in self._done if one.context.turn_id == context.turn_id]
            done = None
            for early in [one for one in self._done if one.attempt != attempt]:
                if early.request in later and early.request != request:
                    continue
                self._done.remove(early)
                if early.request == request and not done:
                    done = early._replace(attempt=attempt, context=context)
                    context.memories.ids.update(early.context.memories.ids)
                    continue
                for change in reversed(early.changes):
                    with suppress(ToolError):
                        await self._household(context).undo(change=change)
            if not done:
                household = self._household(context)
                outcome = await skill.perform(request, household, context)
                done = Done(attempt, context, request, outcome, household.changes)
            self._done.append(done)
            return done
