"""Routines: a phrase or a time that stands for a list of requests."""

from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.events import new_id
from roomtone.household import Routine
from token_server import limits
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, ItemText, Name, RoomName, StrictBody, answer


class RoutineBody(StrictBody):
    phrase: Name
    steps: list[ItemText] = Field(min_length=1, max_length=limits.STEPS_PER_ROUTINE)
    at: str | None = Field(default=None, pattern=r"^([01]\d|2[0-3]):[0-5]\d$", description="Such as 07:30.")
    days: list[Annotated[int, Field(ge=0, le=6)]] = Field(default=list(range(7)), description="Monday is 0.")
    room: RoomName | None = Field(default=None, description="Where it runs at that time.")


class RoutineList(BaseModel):
    routines: list[Routine]


async def read(call: ApiRequest) -> web.Response:
    return answer(RoutineList(routines=call.box.routines.all()))


async def create(call: ApiRequest) -> web.Response:
    return await _save(call, new_id())


async def change(call: ApiRequest) -> web.Response:
    if all(one.id != call.id for one in call.box.routines.all()):
        raise Refusal(404, "no_such_routine", "There is no such routine. Read the list again.")
    return await _save(call, call.id)


async def delete(call: ApiRequest) -> web.Response:
    await call.box.routines.delete(call.id)
    return web.Response(status=204)


async def _save(call: ApiRequest, routine_id: str) -> web.Response:
    body = await call.body(RoutineBody)
    if body.at and not (body.room and body.days):
        raise Refusal(400, "bad_request", "A routine with a time needs a room and a day. Choose them.")
    if body.room:
        call.box.rooms.existing(body.room)
    routine = Routine(id=routine_id, **body.model_dump())
    await call.box.routines.save(routine, call.caller.id, call.box.scheduler.clock.now())
    return answer(routine)
