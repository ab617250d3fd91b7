"""The weather and the calendar."""

from contextlib import suppress
from datetime import datetime, timedelta

from aiohttp import web
from pydantic import AwareDatetime, BaseModel, ValidationError

from roomtone.agenda import Appointment
from token_server import limits
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, ItemText, StrictBody, answer
from token_server.store.database import StoreError

LONGEST_SPAN = timedelta(days=400)


class _Span(BaseModel):
    start: AwareDatetime
    end: AwareDatetime


class EventBody(Appointment, StrictBody):
    title: ItemText


async def weather(call: ApiRequest) -> web.Response:
    box, place = call.box, call.request.query.get("place", "")[: limits.NAME_CHARS]
    return answer(
        await box.forecasts.get(box.settings, place, box.connections.setup.units, box.scheduler.zone)
    )


async def agenda(call: ApiRequest) -> web.Response:
    with suppress(ValidationError):
        span = _Span.model_validate(dict(call.request.query))
        if timedelta() < span.end - span.start <= LONGEST_SPAN:
            return answer(await call.box.calendars.read(span.start, span.end, call.box.scheduler.zone))
    raise Refusal(
        400,
        "bad_request",
        f"Give `start` and `end`, each with its zone, at most {LONGEST_SPAN.days} days apart.",
    )


async def add_event(call: ApiRequest) -> web.Response:
    event = Appointment(**dict(await call.body(EventBody)))
    if isinstance(event.start, datetime) != isinstance(event.end, datetime) or event.end <= event.start:
        raise Refusal(400, "bad_request", "`end` must come after `start`, and both be dates or both times.")
    booking = await call.box.calendars.add(event, call.author.change_id)
    with suppress(StoreError):  # It is in the calendar, whatever the disk says.
        await call.box.changes.add(call.author, [booking], event)
    return answer(event)
