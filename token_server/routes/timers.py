"""Timers, alarms and reminders."""

from datetime import datetime
from typing import Annotated, Literal, Self

from aiohttp import web
from pydantic import AwareDatetime, BaseModel, Field, model_validator

from roomtone.household import Timer
from token_server.routes.call import ApiCall, Label, StrictBody, answer
from token_server.timing.rules import When

# Far past the limit, which has a clearer refusal, but short of what overflows a date.
Seconds = Annotated[int, Field(ge=1, le=10**12)]


class TimerBody(StrictBody):
    """Give `seconds` from now, or `due` with its offset from UTC."""

    kind: Literal["timer", "alarm", "reminder"] = "timer"
    label: Label = ""
    seconds: Seconds | None = None
    due: AwareDatetime | None = None

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if (self.seconds is None) == (self.due is None):
            raise ValueError("give either seconds or due")
        return self


class TimerChange(StrictBody):
    """`seconds` starts it afresh, `add_seconds` moves it either way, and `due` names a time."""

    label: Label | None = None
    seconds: Seconds | None = None
    add_seconds: Annotated[int, Field(ge=-(10**12), le=10**12)] | None = None
    due: AwareDatetime | None = None

    @model_validator(mode="after")
    def _has_at_most_one_time(self) -> Self:
        if sum(one is not None for one in (self.seconds, self.add_seconds, self.due)) > 1:
            raise ValueError("give only one of seconds, add_seconds and due")
        return self


class TimerList(BaseModel):
    timers: list[Timer]
    now: datetime = Field(description="The box's clock, to count down against.")


async def list_all(call: ApiCall) -> web.Response:
    return answer(TimerList(timers=call.box.timers.all(), now=call.box.scheduler.clock.now()))


async def list_in_room(call: ApiCall) -> web.Response:
    room = call.box.rooms.existing(call.room).name
    return answer(TimerList(timers=call.box.timers.all(room), now=call.box.scheduler.clock.now()))


async def create(call: ApiCall) -> web.Response:
    box, room, body = call.box, call.room, await call.body(TimerBody)
    when = When(body.seconds, None, body.due)
    box.scheduler.check_new(room, when)  # A refused timer makes no room.
    await box.rooms.save(room)
    return answer(await box.scheduler.set(room, body.kind, body.label, when))


async def change(call: ApiCall) -> web.Response:
    room, body = call.room, await call.body(TimerChange)
    when = When(body.seconds, body.add_seconds, body.due)
    return answer(await call.box.scheduler.change(room, call.id, body.label, when))


async def cancel(call: ApiCall) -> web.Response:
    await call.box.scheduler.cancel(call.room, call.id)
    return web.Response(status=204)
