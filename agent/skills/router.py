"""Decides which skill a request is for, and says why. It has no effect."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from agent.lang.english.requests import compounds
from agent.lang.english.requests.conditions import has_condition
from agent.lang.english.requests.sentences import MAX_CHARS
from agent.lang.errors import ToolError
from agent.lang.readings import readings
from agent.lang.request import Exchange, Outcome, Request
from agent.lang.requests.unavailable import UnavailableRequest
from agent.meaning.classifier import TALK, Classifier, Meaning, topic_of
from agent.skills.household import Household
from agent.skills.skill import Skill
from agent.skills.unavailable import missing_topic
from agent.tools.tool import TurnContext
from roomtone.events import Decision

# Below this, the encoder overrules a template that names no timer or list.
VETO_CHANCE = 0.02
MOST_REQUESTS = 5
# What a long text is about shows in its opening, and the encoder's time grows with the length.
_OPENING_CHARS = 80
_SURE_OF_OPENING = 0.95
_CANNOT_WAIT = "I can't check that or wait for it, so I haven't done it. Ask again without the condition."

Last = Exchange[Any] | None
# Whether something other than a skill, such as a tool, might serve the request.
CouldServe = Callable[[TurnContext], bool]


@dataclass(frozen=True)
class Step:
    """One request, and who is to carry it out."""

    skill: Skill[Any]
    request: Request
    text: str
    reason: str
    refusal: str = ""  # to be said instead

    @property
    def name(self) -> str:
        return self.skill.answers_as(self.request)


@dataclass(frozen=True)
class Route:
    steps: tuple[Step, ...] = ()
    rest: str = ""  # the words that are left for the model
    decisions: tuple[Decision, ...] = ()
    answer: str | None = None  # that a plug-in's hook has given

    @property
    def skill(self) -> str:
        """Who answers. Of several, the first that can do what is asked."""
        names = [decision.skill for decision in self.decisions]
        return min(names, key=lambda name: name == "unavailable", default=TALK)

    def __add__(self, other: "Route") -> "Route":
        rest = " ".join(filter(None, (self.rest, other.rest)))
        return Route(self.steps + other.steps, rest, self.decisions + other.decisions)


def route_of(step: Step, meaning: Meaning | None = None) -> Route:
    decision = _decision(step.name, step.reason, meaning)
    decision.topic = step.request.action if isinstance(step.request, UnavailableRequest) else None
    return Route((step,), decisions=(decision,))


def to_model(text: str, reason: str, meaning: Meaning | None = None) -> Route:
    return Route(rest=text, decisions=(_decision(TALK, reason, meaning),))


def _to_a_tool(text: str, topic: str, meaning: Meaning | None) -> Route:
    route = to_model(text, "tool", meaning)
    route.decisions[0].topic = topic
    return route


def _decision(skill: str, reason: str, meaning: Meaning | None) -> Decision:
    if not meaning:
        return Decision(skill=skill, reason=reason)
    chance = round(meaning.chances[meaning.intent], 3)
    return Decision(skill=skill, reason=reason, intent=meaning.intent, chance=chance)


class Router:
    def __init__(self, skills: Sequence[Skill[Any]], classifier: Classifier) -> None:
        self.skills = {skill.name: skill for skill in skills}
        self.classifier = classifier
        self.always_offered = [skill for skill in skills if not skill.connection]
        self._by_type = {skill.request_type: skill for skill in skills}
        self._by_topic = {topic: skill for skill in skills for topic in (skill.name, *skill.also_takes)}

    def skill_for(self, request: Request) -> Skill[Any]:
        return self._by_type[type(request)]

    async def route(
        self, last: Last, household: Household, context: TurnContext, could_serve: CouldServe
    ) -> Route:
        async def one(text: str, last: Last) -> Route:
            return await self._one(last, household, replace(context, request=text), could_serve)

        text = context.request
        if len(text) > MAX_CHARS:
            return self._long(context, could_serve)
        if context.settings.language != "en":
            return await one(text, last)
        for meant in compounds.corrections(text):
            if (route := await self._several(meant, last, one, MOST_REQUESTS)).steps:
                return route
        return await self._several(text, last, one, MOST_REQUESTS)

    async def _several(
        self, text: str, last: Last, one: Callable[[str, Last], Awaitable[Route]], most: int
    ) -> Route:
        """It is cut only where both sides stand as requests."""
        for left, right in list(compounds.splits(text))[: most * (most > 1)]:
            first = await one(left, last)
            if first.skill in (TALK, "lists") and (in_full := compounds.with_list_of(left, right)):
                shared = await one(in_full, last)
                first = (
                    shared if shared.steps and shared.steps[0].request.action.endswith("_items") else first
                )
            if not (first.steps or compounds.opens_request(left)):
                continue
            before = Exchange(first.steps[-1].request, Outcome("")) if first.steps else None
            later = await self._several(right, before, one, most - 1)
            if compounds.stand_apart(left, right, _first_of(first), _first_of(later)):
                return first + later
        return await one(text, last)

    async def _one(
        self, last: Last, household: Household, context: TurnContext, could_serve: CouldServe
    ) -> Route:
        text = context.request
        if last and (step := await self._follow_up(last, household, context)):
            return route_of(step)
        step = await self._exact(last, household, context)
        step, meaning = await self._claimed(step, context) or step, None
        if context.settings.language == "en" and not (step and _is_beyond_doubt(step)):
            meaning = self.classifier.meaning(text)
            if step and meaning.chance_of(step.skill.name) < VETO_CHANCE:
                step = None
            if not step and (step := await self._by_meaning(meaning, last, household, context)):
                step = await self._claimed(step, context) or step
        if step and isinstance(step.request, UnavailableRequest) and could_serve(context):
            return _to_a_tool(text, step.request.action, meaning)
        if step and context.settings.language == "en":
            step = _unless_conditional(step)
        return (
            route_of(step, meaning) if step else to_model(text, "meaning" if meaning else "no_match", meaning)
        )

    async def _follow_up(
        self, last: Exchange[Any], household: Household, context: TurnContext
    ) -> Step | None:
        skill = self.skill_for(last.request)
        try:
            request = await skill.follow(last, household, context)
        except ToolError as error:
            return Step(skill, last.request, context.request, "follow_up", str(error))
        return Step(skill, request, context.request, "follow_up") if request else None

    async def _exact(self, last: Last, household: Household, context: TurnContext) -> Step | None:
        text, found = context.request, readings(context.request, context.settings.language)
        missing = [one for one in found if isinstance(one, UnavailableRequest)]
        for reading in (one for one in found if one not in missing):
            skill = self.skill_for(reading)
            with suppress(ToolError):
                if request := await skill.resolve(reading, last, household, context):
                    return Step(skill, replace(request, confirmed=False), text, "template")
        for skill in self.skills.values():
            try:
                if skill.is_connected(context) and (request := await skill.match(household, context)):
                    return Step(skill, replace(request, confirmed=False), text, "reader")
            except ToolError as error:
                return Step(skill, skill.request_type("refuse"), text, "reader", str(error))
        missing = [one for one in missing if one.action not in context.setup.connected]
        return Step(self.skill_for(missing[0]), missing[0], text, "template") if missing else None

    async def _claimed(self, found: Step | None, context: TurnContext) -> Step | None:
        for skill in self.skills.values():
            if request := await skill.claim(found.request if found else None, context):
                return Step(
                    self.skill_for(request), replace(request, is_plain=True), context.request, "reader"
                )
        return None

    async def _by_meaning(
        self, meaning: Meaning, last: Last, household: Household, context: TurnContext
    ) -> Step | None:
        text, tried = context.request, set[str]()
        for other in self.skills.values():
            if request := await other.resemble(meaning, household, context):
                return Step(other, request, text, "example")
        for intent in list(meaning.chances)[:4]:
            topic = topic_of(intent)
            skill, is_new = self._by_topic.get(topic), topic not in tried
            tried.add(topic)
            if (
                skill
                and is_new
                and skill.is_connected(context)
                and meaning.chance_of(topic) >= skill.least_chance
            ):
                try:
                    if request := await skill.fill(intent, last, household, context):
                        return Step(skill, replace(request, confirmed=False), text, "meaning")
                except ToolError as error:
                    return Step(skill, skill.request_type("refuse"), text, "meaning", str(error))
        if last and not compounds.opens_request(text):
            skill = self.skill_for(last.request)
            if request := await skill.take_answer(last, context):
                return Step(skill, request, text, "follow_up")
        if missing := missing_topic(meaning, context):
            return Step(self.skills["unavailable"], UnavailableRequest(missing), text, "meaning")
        return None

    def _long(self, context: TurnContext, could_serve: CouldServe) -> Route:
        if context.settings.language == "en":
            meaning = self.classifier.meaning(context.request[:_OPENING_CHARS])
            topic = missing_topic(meaning, context, _SURE_OF_OPENING)
            if topic and could_serve(context):
                return _to_a_tool(context.request, topic, meaning)
            if topic:
                step = Step(self.skills["unavailable"], UnavailableRequest(topic), context.request, "meaning")
                return route_of(step, meaning)
        return to_model(context.request, "too_long")


def _is_beyond_doubt(step: Step) -> bool:
    request = step.request
    return not step.skill.may_be_vetoed or request.is_plain or request.needs is not None


def _unless_conditional(step: Step) -> Step:
    if step.request.is_unconditional and has_condition(step.text, step.request.own_words):
        return replace(step, refusal=_CANNOT_WAIT)
    return step


def _first_of(route: Route) -> Request | None:
    """None if its first words are for the model."""
    return route.steps[0].request if route.decisions[0].skill != TALK else None
