"""Rooms: joining them, their settings, and sending the assistant in, out or a message."""

import asyncio
import unicodedata
from contextlib import suppress
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, BeforeValidator, ConfigDict

from roomtone.link import SettingsChanged
from roomtone.rooms import RoomSettings
from token_server import limits, turns
from token_server.box import Box
from token_server.callers import set_cookie
from token_server.images import check_image
from token_server.keeping import tickets
from token_server.refusal import Refusal
from token_server.routes.backends import check_choices, leaving_lan
from token_server.routes.call import ApiCall, Name, RoomName, Text
from token_server.routes.voices import check_voice
from token_server.store.rooms import Room

DISPATCH_WAIT_S = 10.0
# Whatever is said in a room, it cannot send that room to a cloud or change who it listens to.
_CHANGED_BY_VOICE = {"volume", "rate"}


class TokenBody(BaseModel):
    """LiveKit's SDKs may also send an identity, attributes and a room's config. Those are ignored."""

    room_name: RoomName
    participant_name: Annotated[Name | None, BeforeValidator(lambda name: None if name == "" else name)] = (
        None
    )


class SettingsBody(RoomSettings):
    """Only the fields that are given change. null means the box's default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class SayBody(BaseModel):
    text: Text


class AskBody(BaseModel):
    text: Text
    image: str | None = None


async def token(call: ApiCall) -> web.Response:
    box, caller, body = call.box, call.caller, await call.body(TokenBody)
    name = body.room_name
    if caller.role == "guest":
        box.rooms.check_space_for(name, limits.ROOMS_FOR_GUESTS)
    box.keeper.check_place_for(name)
    room = box.rooms.get(name)
    if room is None or room.posting == "dismissed":
        await box.rooms.save(name, posting="on_call" if room else None)
        box.keeper.check_place_for(name)  # Another join may have taken it meanwhile.
    speaker = _unlike(body.participant_name or caller.name, box.settings.assistant_name)
    ticket = tickets.new_ticket(name, caller.id, speaker)
    box.keeper.expect(ticket)
    response = web.json_response(
        {"server_url": call.visit.socket_origin, "participant_token": tickets.sign(ticket, box.keys)}
    )
    if caller.role == "guest" and caller.cookie:
        set_cookie(response, call.visit, caller.cookie)
    return response


def _unlike(name: str, assistant_name: str) -> str:
    """Nobody's words may be shown under the assistant's name."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name)))
    return f"{name} (person)" if letters.casefold() == assistant_name.casefold() else name


async def list_rooms(call: ApiCall) -> web.Response:
    return web.json_response({"rooms": [_view(call.box, room) for room in call.box.rooms.all()]})


async def show(call: ApiCall) -> web.Response:
    return web.json_response(_view(call.box, call.box.rooms.existing(call.room)))


async def change(call: ApiCall) -> web.Response:
    box, name, body = call.box, call.room, await call.body(SettingsBody)
    if call.caller.is_job and not body.model_fields_set <= _CHANGED_BY_VOICE:
        raise Refusal(403, "forbidden", "An agent may change only volume and rate. Use the page.")
    check_choices(box.settings, body)
    if body.voice:
        await check_voice(box.workers, body.voice)
    changes, before = body.model_dump(exclude_unset=True), box.rooms.get(name)
    if before and "voice" not in changes and changes.get("language") not in (None, before.settings.language):
        changes = {"voice": None, "style": None} | changes  # Or the old language's voice would speak it.
    room = await box.rooms.save(name, settings=changes)
    box.keeper.tell(name, SettingsChanged(settings=room.settings, time_zone=box.time_zone))
    return web.json_response(_view(box, room))


async def delete(call: ApiCall) -> web.Response:
    box, name = call.box, call.box.rooms.existing(call.room).name
    await box.rooms.delete(name)
    box.timers.room_deleted(name)
    box.journal.announce(name)
    await box.keeper.close_room(name)
    return web.Response(status=204)


async def dispatch(call: ApiCall) -> web.Response:
    box, name = call.box, call.room
    box.keeper.check_place_for(name)
    await box.rooms.save(name, posting="standing")
    box.keeper.wake(name)
    if box.workers.capacity:
        with suppress(Refusal):  # The dispatch stands, and the answer shows that no agent is in yet.
            await box.keeper.wait_for_agent(name, DISPATCH_WAIT_S)
    return await show(call)


async def dismiss(call: ApiCall) -> web.Response:
    box, name = call.box, call.box.rooms.existing(call.room).name
    await box.rooms.save(name, posting="dismissed" if box.keeper.people(name) else "on_call")
    box.keeper.dismiss(name)
    return await show(call)


async def say(call: ApiCall) -> web.Response:
    name, body = call.room, await call.body(SayBody)
    return web.json_response({"heard": await turns.say(call.box, name, body.text)})


async def ask(call: ApiCall) -> web.Response:
    box, name, body = call.box, call.room, await call.body(AskBody, limits.BODY_WITH_IMAGE_BYTES)
    if body.image is not None:
        await asyncio.to_thread(check_image, body.image)
    box.keeper.check_place_for(name)
    await box.rooms.save(name)
    speaker = _unlike(call.caller.name, box.settings.assistant_name)
    turn_id, reply = await turns.ask(box, name, body.text, speaker, body.image)
    return web.json_response({"turn_id": turn_id, "reply": reply})


def _view(box: Box, room: Room) -> dict[str, Any]:
    people = box.keeper.people(room.name)
    return {
        "name": room.name,
        "people": people,
        "agent": box.keeper.agent(room.name) is not None,
        "dispatched": room.posting == "standing",
        "dismissed": room.posting == "dismissed" and bool(people),
        "leaves_lan": leaving_lan(box.settings, room.settings),
        **room.settings.model_dump(),
    }
