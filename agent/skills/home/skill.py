"""Which words are about devices, and the calling of exactly what was decided."""

import asyncio
import random
import re
from dataclasses import replace
from typing import Any

from agent.lang.devices import Devices
from agent.lang.english.requests.compounds import opens_request
from agent.lang.english.requests.cues import only_reports
from agent.lang.english.requests.home_words import ANY_COLOUR, FILLER, doing_in
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.words import joined
from agent.lang.english.stance import ADVICE, DENIAL
from agent.lang.errors import ToolError
from agent.lang.likeness import name_terms
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.home import HomeRequest
from agent.lang.translated import published_home
from agent.skills.arguments import TEXT, one_of, text_of
from agent.skills.home import reading, telling
from agent.skills.household import Household
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext
from roomtone.home import Catalogue, Entity, Place, Results, State

MOST_FOR_MODEL = 8

_RAINBOW = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink")
_FOR_MODEL = {"turn_on": "turn on", "turn_off": "turn off", "open": "open", "close": "close", "lock": "lock"}
_FOR_MODEL |= {"unlock": "unlock", "set": "set", "state": "what is"}


class HomeSkill(Skill[HomeRequest]):
    name, request_type, connection = "home", HomeRequest, "home"
    ability, least_chance = "control and check your devices", 0.6

    def __init__(self) -> None:
        self._known = ("", Devices(Catalogue()))
        properties = {"action": one_of(_FOR_MODEL), "device": TEXT, "value": TEXT}
        self.tool = SkillTool("home", "Switch or check a device in the home", self._from_model, properties)

    async def match(self, household: Household, context: TurnContext) -> HomeRequest | None:
        if context.is_guest or not context.setup.home_version:
            return None
        devices, language = await self._devices(household, context), context.settings.language
        if language != "en":
            await asyncio.to_thread(published_home.intents_in, language)
            return published_home.read(context.request, language, devices, _here(devices, context))
        text = joined(core_of(context.request))
        is_addressed = opens_request(context.request) or not re.match(
            r"(i|we|he|she|they|my|the|it|you) ", text
        )
        return (
            reading.read(context.request, devices, _here(devices, context))
            if is_addressed and not _asks_for_nothing(context.request)
            else None
        )

    async def fill(
        self, intent: str, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> HomeRequest | None:
        if _asks_for_nothing(context.request):
            return None
        devices = await self._devices(household, context)
        return reading.read(context.request, devices, _here(devices, context), intent=intent)

    async def follow(
        self, last: Exchange[HomeRequest], household: Household, context: TurnContext
    ) -> HomeRequest | None:
        devices, said, awaits = self._known[1], context.request, last.outcome.awaits
        terms = name_terms(joined(core_of(said)) if context.settings.language == "en" else said)
        if awaits and awaits.among and (chosen := _chosen(awaits, terms, devices)):
            return replace(awaits, ids=chosen, among=())
        if awaits and awaits.action == "colour" and (doing := doing_in(" ".join(terms))) and len(terms) < 4:
            return (
                replace(awaits, action=doing.action, value=doing.value)
                if doing.value and doing.action in ("colour", "warmth")
                else None
            )
        earlier = [
            devices.by_id[one] for one in last.outcome.about or last.request.ids if one in devices.by_id
        ]
        refers = re.search(r"(?i)\b(it|them|those|they|brighter|dimmer)\b", said) and not re.search(
            r"(?i)\b(volume|say|back$|back\W)", said
        )
        if not (earlier and refers) or context.settings.language != "en":
            return None
        found = reading.read(said, devices, _here(devices, context), last=earlier)
        return found if found and set(found.ids) <= {one.id for one in earlier} and found.ids else None

    def brief(self, context: TurnContext) -> str:
        """The few devices that bear on the request."""
        devices, here = self._known[1], _here(self._known[1], context)
        terms = [term for term in name_terms(context.request) if term not in FILLER]
        near = [
            one
            for term in terms
            for one in sorted(devices.entities.holding([term]), key=lambda it: it.id)[:MOST_FOR_MODEL]
        ]
        near += (
            devices.of_kinds(("light", "switch", "cover", "fan", "climate", "media_player"), here)
            if here
            else []
        )
        return (
            f"Devices: {', '.join(list(dict.fromkeys(one.name for one in near))[:MOST_FOR_MODEL])}."
            if near
            else ""
        )

    async def perform(
        self, request: HomeRequest, household: Household, context: TurnContext
    ) -> Outcome[HomeRequest]:
        say, devices = context.wording, await self._devices(household, context)
        if any(one not in devices.by_id for one in request.ids + request.among):
            raise ToolError("Home Assistant no longer gives me that device.")
        if request.among:
            return _which(request, [devices.by_id[one] for one in request.among], devices, context)
        if request.action == "state":
            found = await household.call("POST", "home", "states", body={"ids": request.ids}, is_change=False)
            states, asked = [State(**one) for one in found["states"]], str(request.value or "")
            so = [one.id for one in states if one.state == asked]
            return Outcome(telling.states(asked, states, devices, say), about=tuple(so) or request.ids)
        if request.action == "colour" and not request.value:
            return Outcome("Which colour?", awaits=request)
        if request.value == ANY_COLOUR:
            request = replace(request, value=random.choice(_RAINBOW))
        body = {
            "action": request.action,
            "ids": request.ids,
            "value": request.value,
            "confirmed": request.confirmed,
        }
        results = Results(**await household.call("POST", "home", "actions", body=body)).results
        if risky := [devices.by_id[one.id] for one in results if one.outcome == "needs_yes"]:
            if len(request.ids) > 1:  # Each has a yes of its own.
                return _which(
                    replace(request, ids=(), among=request.ids),
                    [devices.by_id[one] for one in request.ids],
                    devices,
                    context,
                )
            return Outcome(
                telling.question(request, risky[0], devices, say), replace(request, confirmed=True)
            )
        said = telling.outcome(request, results, devices, say)
        if not any(one.outcome in ("done", "under_way") for one in results):
            raise ToolError(said)
        return Outcome(said, about=request.ids)

    async def _devices(self, household: Household, context: TurnContext) -> Devices:
        version = context.setup.home_version
        if context.is_guest or not version or version != self._known[0]:
            catalogue = Catalogue(**await household.call("GET", "home"))
            self._known = (version, await asyncio.to_thread(Devices, catalogue))
        return self._known[1]

    def _from_model(self, arguments: Arguments, context: TurnContext) -> HomeRequest:
        """Its call is read as a person's sentence would be, and so comes under the same rules."""
        if DENIAL.search(joined(core_of(context.request))):
            raise ToolError("I'll leave it as it is.")
        verb, device, value = (
            _FOR_MODEL.get(text_of(arguments, "action")),
            text_of(arguments, "device"),
            text_of(arguments, "value"),
        )
        said = f"{verb} the {device}" + (f" to {value}" if value and verb == "set" else "")
        devices = self._known[1]
        if not (verb and device and (found := reading.read(said, devices, _here(devices, context)))):
            raise ToolError(f"I don't know how to do that to {device or 'that'}.")
        return found


def _here(devices: Devices, context: TurnContext) -> Place | None:
    return devices.area_called(context.settings.area or context.room.replace("-", " "))


def _which(
    request: HomeRequest, among: list[Entity], devices: Devices, context: TurnContext
) -> Outcome[HomeRequest]:
    say = context.wording
    if len(among) > telling.MOST_NAMED or len(among) == 1:
        return Outcome(say("Which one, or in which room?"), awaits=request)
    return Outcome(
        say("Which one: {names}?", names=telling.names_of(among, devices, say, "or")), awaits=request
    )


def _chosen(asked: HomeRequest, terms: tuple[str, ...], devices: Devices) -> tuple[str, ...]:
    if terms and set(terms) <= {"all", "both", "of", "them"}:
        return asked.among
    words = {term for term in terms if term not in FILLER and term != "1"} or set(terms) & {"1"}
    own = {
        one: set(name_terms(" ".join((it.name, *it.aliases, devices.area_name(it)))))
        for one in asked.among
        if (it := devices.by_id.get(one))
    }
    return tuple(one for one, its in own.items() if words and words <= its)


def _asks_for_nothing(said: str) -> bool:
    words = core_of(said)
    return bool(ADVICE.match(joined(words))) or only_reports(words)
