"""A message for one other room, or for all of them."""

from typing import Any

from agent.lang.english.wording import sentence, series, spoken_name
from agent.lang.errors import ToolError
from agent.lang.likeness import covers, named
from agent.lang.request import Exchange, Outcome
from agent.lang.requests.intercom import IntercomRequest
from agent.skills.arguments import TEXT, text_of
from agent.skills.household import Household
from agent.skills.skill import Arguments, Skill, SkillTool
from agent.tools.tool import TurnContext


def room_called(said: str, rooms: list[str]) -> list[str]:
    """ "The bedroom" is the main bedroom if there is no other, but a room is not "the main"."""
    return sorted(
        room
        for room in named(said, rooms)
        if covers(said, spoken_name(room).split()[-1])
        or not covers(room, said)  # "living room", "livingroom"
    )


async def announce(
    household: Household, request: IntercomRequest, context: TurnContext
) -> Outcome[IntercomRequest]:
    room = None
    if not request.all:
        rooms = [one.name for one in await household.rooms()]
        found = room_called(request.room, rooms)
        if len(found) > 1:
            raise ToolError(f"That could be {series([_the(one) for one in found], 'or')}. Ask again for one.")
        if not found:
            raise ToolError(f"I don't know a room called {request.room}.")
        (room,) = found
        if room == context.room:
            return Outcome(sentence(request.text))
    text = f"Message from {_the(context.room)}: {sentence(request.text)}"
    reached = await household.announce(room, text, apart_from=context.room)
    if not reached:
        raise ToolError(f"Nobody is listening in {_the(room) if room else 'any other room'}.")
    return Outcome(f"Sent to {series([_the(one) for one in reached])}.")


def _the(room: str) -> str:
    return f"the {spoken_name(room)}"


def _announce(arguments: Arguments, _: TurnContext) -> IntercomRequest:
    room, text = text_of(arguments, "room").lower().removeprefix("the "), text_of(arguments, "text")
    if not text:
        raise ToolError("I didn't catch the message. Please say it again.")
    is_all = room in ("", "all", "all rooms", "everyone", "everywhere", "every room")
    return IntercomRequest("announce", room="" if is_all else room, all=is_all, text=text)


class IntercomSkill(Skill[IntercomRequest]):
    name, request_type = "intercom", IntercomRequest
    ability = "pass messages to other rooms"
    tool = SkillTool(
        "announce", "Say a message in another room, or all", _announce, {"text": TEXT, "room": TEXT}
    )

    async def resolve(
        self, request: IntercomRequest, last: Exchange[Any] | None, household: Household, context: TurnContext
    ) -> IntercomRequest | None:
        if request.needs and not room_called(request.room, [one.name for one in await household.rooms()]):
            return None
        return request

    async def perform(
        self, request: IntercomRequest, household: Household, context: TurnContext
    ) -> Outcome[IntercomRequest]:
        return await announce(household, request, context)
