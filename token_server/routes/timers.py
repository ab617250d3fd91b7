"""Timers, alarms and reminders."""

from datetime import date, datetime
from typing import Annotated, Literal, Self

from aiohttp import web
from pydantic import AwareDatetime, BaseModel, Field, model_validator

from roomtone.events import new_id
from roomtone.household import Ringing, Timer
from token_server import limits
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, Label, StrictBody, answer
from token_server.timing.rules import When
from token_server.timing.scheduler import no_such_timer

# Far past the limit, which has a clearer refusal, but short of what overflows a date.
Seconds = Annotated[int, Field(ge=1, le=10**12)]
Repeat = Annotated[str, Field(max_length=limits.LABEL_CHARS, examples=["FREQ=WEEKLY;BYDAY=TU,TH"])]


class TimerBody(StrictBody):
    """Give `seconds` from now, or `due` with its offset from UTC. `repeat` is an RFC 5545 rule."""

    kind: Literal["timer", "alarm", "reminder"] = "timer"
    label: Label = ""
    seconds: Seconds | None = None
    due: AwareDatetime | None = None
    repeat: Repeat | None = None
    paused: bool = False
    station: Label | None = Field(default=None, description="The name of a saved one, to wake with.")

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if (self.seconds is None) == (self.due is None):
            raise ValueError("give either seconds or due")
        return self


class TimerChange(StrictBody):
    """`seconds` starts it afresh, `add_seconds` moves it either way, and `due` names a time.

    Of a repeating one, `due` moves every occurrence and the other two only the next. A null `repeat` ends it.
    """

    label: Label | None = None
    seconds: Seconds | None = None
    add_seconds: Annotated[int, Field(ge=-(10**12), le=10**12)] | None = None
    due: AwareDatetime | None = None
    repeat: Repeat | None = None
    paused: bool | None = None
    skip: Literal["next"] | date | None = None

    @model_validator(mode="after")
    def _has_at_most_one_time(self) -> Self:
        if sum(one is not None for one in (self.seconds, self.add_seconds, self.due)) > 1:
            raise ValueError("give only one of seconds, add_seconds and due")
        return self


class StopBody(StrictBody):
    ids: list[str] = Field(max_length=limits.TIMERS)


class TimerList(BaseModel):
    timers: list[Timer]
    ringing: list[Ringing] = Field(description="What rings, or stopped within a minute, the latest first.")
    now: datetime = Field(description="The box's clock, to count down against.")


async def list_all(call: ApiRequest) -> web.Response:
    return _listed(call, None)


async def list_in_room(call: ApiRequest) -> web.Response:
    return _listed(call, call.box.rooms.existing(call.room).name)


async def create(call: ApiRequest) -> web.Response:
    box, caller, body = call.box, call.caller, await call.body(TimerBody)
    blank = Timer(
        id=new_id(),
        room=call.room,
        kind=body.kind,
        label=body.label,
        station=body.station,
        due=box.scheduler.clock.now(),
        set_by=caller.id,
        speaker=caller.name if caller.is_person else "",
        by_guest=caller.role == "guest",
    )
    if body.station and (body.kind != "alarm" or body.station not in box.connections.setup.stations):
        raise Refusal(404, "no_such_station", "Only an alarm can have a station, and only a saved one.")
    when = When(body.seconds, None, body.due, body.repeat, body.paused)
    if blank.by_guest:
        _check_guests(call, blank)
    box.scheduler.check_new(blank, when)  # A refused timer makes no room.
    await box.rooms.save(call.typed_room, in_passing=blank.by_guest)
    return answer(await box.scheduler.set(blank, when, call.author))


async def change(call: ApiRequest) -> web.Response:
    body = await call.body(TimerChange)
    repeat = (body.repeat or "") if "repeat" in body.model_fields_set else None
    when = When(body.seconds, body.add_seconds, body.due, repeat, body.paused, body.skip)
    return answer(await call.box.scheduler.change(_named(call), body.label, when, call.author))


async def cancel(call: ApiRequest) -> web.Response:
    await call.box.scheduler.cancel(_named(call), call.author)
    return web.Response(status=204)


async def stop(call: ApiRequest) -> web.Response:
    ids = set((await call.body(StopBody)).ids)
    if call.caller.role == "guest":
        ids &= {timer.id for timer in call.box.timers.all() if _is_theirs(call, timer)}
    await call.box.scheduler.stop(ids)
    return web.Response(status=204)


def _listed(call: ApiRequest, room: str | None) -> web.Response:
    timers = [timer for timer in call.box.timers.all(room) if _is_theirs(call, timer)]
    ringing = [
        one
        for one in call.box.scheduler.ringer.lately()
        if room in (None, one.timer.room, *one.rooms) and _is_theirs(call, one.timer)
    ]
    return answer(TimerList(timers=timers, ringing=ringing, now=call.box.scheduler.clock.now()))


def _is_theirs(call: ApiRequest, timer: Timer) -> bool:
    return call.caller.role != "guest" or (timer.by_guest and timer.set_by == call.caller.id)


def _named(call: ApiRequest) -> str:
    timer = call.box.scheduler.find(call.id)
    if timer.room != call.room or not _is_theirs(call, timer):
        raise no_such_timer()
    return timer.id


def _check_guests(call: ApiRequest, timer: Timer) -> None:
    behalf = call.caller.behalf
    is_there = (
        behalf.room == timer.room if behalf else call.caller.id in call.box.dispatcher.callers(timer.room)
    )
    if timer.kind != "timer" or not is_there:
        raise Refusal(403, "forbidden", "A guest may set only timers, and only in the room that they are in.")
