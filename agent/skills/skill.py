"""A skill reads requests of one kind, and carries them out with no model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from pydantic import TypeAdapter

from agent.lang.request import Exchange, Outcome, Own, Request
from agent.meaning.classifier import Meaning
from agent.skills.household import Household
from agent.tools.tool import TurnContext
from roomtone.household import Connection

Arguments = dict[str, Any]


@dataclass(frozen=True)
class SkillTool(Generic[Own]):
    """The same actions as a tool for the model. It reads every word here, so there are few."""

    name: str
    description: str
    read: Callable[[Arguments, TurnContext], Own]  # It may raise `ToolError`.
    properties: dict[str, Any]  # JSON Schemas; the first is required


class Skill(ABC, Generic[Own]):
    """All rooms share it, from their own threads. `context.request` holds one request.

    Only `perform` may have an effect, since the rest also runs while the person may still go on.
    A `ToolError` from `follow`, `fill` or `perform` is said to the person.
    """

    name: str
    request_type: type[Own]
    for_guests = False
    ability = ""  # what follows "I can"
    also_takes: tuple[str, ...] = ()  # the classifier's topics, beside the one of its own name
    least_chance = 0.3  # of its topic, for `fill` to be tried
    may_be_vetoed = False  # A template that the classifier finds most unlikely does not count.
    journals_itself = False
    connection: Connection | None = None  # without which its requests are told that it is not connected
    tool: SkillTool[Own] | None = None

    @cached_property
    def shape(self) -> TypeAdapter[Own]:
        return TypeAdapter(self.request_type)

    def preload(self) -> None:
        """Loads what its first request would wait for. It runs in a thread."""
        return

    def answers_as(self, request: Own) -> str:
        return self.name

    def is_connected(self, context: TurnContext) -> bool:
        return self.connection is None or self.connection in context.setup.connected

    async def follow(self, last: Exchange[Own], household: Household, context: TurnContext) -> Own | None:
        """Words that answer its question, or refer to what it has just done."""
        return None

    async def resolve(
        self, request: Own, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> Own | None:
        """What a language's templates have read, unless the household lacks the thing that it `needs`."""
        return request

    async def match(self, household: Household, context: TurnContext) -> Own | None:
        """A reading of its own that accounts for every word that matters. It sees every request: be quick."""
        return None

    async def claim(self, found: Request | None, context: TurnContext) -> Request | None:
        """In place of what the templates have `found`, connected or not. It sees every request: be quick."""
        return None

    async def resemble(self, meaning: Meaning, household: Household, context: TurnContext) -> Own | None:
        """A request that is near in meaning to sentences which the classifier was not fitted on."""
        return None

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> Own | None:
        """The slots of a request that the classifier takes for this intent, if the words bear that out."""
        return None

    async def take_answer(self, last: Exchange[Own], context: TurnContext) -> Own | None:
        """Free text that answers its question. Since that could be anything, it comes after all the rest."""
        return None

    def brief(self, context: TurnContext) -> str:
        """What the model needs to know, beside the tool."""
        return ""

    @abstractmethod
    async def perform(self, request: Own, household: Household, context: TurnContext) -> Outcome[Own]: ...
