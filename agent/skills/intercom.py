"""A message for one other room, or for all of them."""

from agent.lang.english.wording import sentence, series, spoken_name
from agent.lang.errors import ToolError
from agent.lang.likeness import covers, named
from agent.lang.request import Match, Outcome
from agent.skills.household import Household
from agent.tools.tool import TurnContext


def room_called(said: str, rooms: list[str]) -> list[str]:
    """ "The bedroom" is the main bedroom if there is no other, but a room is not "the main"."""
    return sorted(
        room
        for room in named(said, rooms)
        if covers(said, spoken_name(room).split()[-1])
        or not covers(room, said)  # "living room", "livingroom"
    )


async def announce(household: Household, request: Match, context: TurnContext) -> Outcome:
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
