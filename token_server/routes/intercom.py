"""Telling rooms something: aloud, or to their model in silence."""

from contextlib import suppress

from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.changes import Announcement
from roomtone.events import Context
from roomtone.link import AddContext
from token_server import limits, turns
from token_server.routes.call import ApiRequest, RoomName, StrictBody, Text, answer
from token_server.store.database import StoreError


class AnnouncementBody(StrictBody):
    text: Text
    rooms: list[RoomName] | None = Field(
        default=None, max_length=limits.ROOMS, description="By default, every room."
    )


class Announced(BaseModel):
    rooms: list[str] = Field(description="Those with somebody in them, in which it will be said.")


class ContextBody(StrictBody):
    text: Text


async def announce(call: ApiRequest) -> web.Response:
    box, body = call.box, await call.body(AnnouncementBody)
    named = box.rooms.all() if body.rooms is None else map(box.rooms.existing, dict.fromkeys(body.rooms))
    rooms = turns.announce(box, [room.name for room in named], body.text)
    if rooms and call.caller.is_job:
        with suppress(StoreError):  # It is on its way, whatever the disk says.
            await box.changes.add(call.author, [Announcement(rooms=rooms)], Announced(rooms=rooms))
    return answer(Announced(rooms=rooms), status=202)


async def add_context(call: ApiRequest) -> web.Response:
    box, room, body = call.box, call.room, await call.body(ContextBody)
    await box.rooms.save(call.typed_room)
    event = Context(text=body.text)
    await box.journal.record(room, event)
    box.dispatcher.tell(room, AddContext(event=event))
    return web.Response(status=204)
