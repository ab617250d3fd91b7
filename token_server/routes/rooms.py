"""Rooms: joining them, their settings, and sending the assistant in, out or a message."""

import asyncio
import unicodedata
from contextlib import suppress
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from rapidfuzz.distance import OSA

from roomtone.events import new_id
from roomtone.link import Ask, SettingsChanged
from roomtone.rooms import MAX_ROOM_NAME_CHARS, RoomSettings, room_name
from token_server import limits, turns
from token_server.callers import set_cookie
from token_server.dispatch import tickets
from token_server.images import check_image
from token_server.refusal import Refusal
from token_server.routes.backends import check_choices, leaving_lan
from token_server.routes.call import ApiRequest, Name, StrictBody, Text, TypedRoomName, line_of
from token_server.routes.voices import check_voice
from token_server.store.rooms import Room

DISPATCH_WAIT_S = 10.0
# Whatever is said in a room, it cannot send that room to a cloud or change who it listens to.
_CHANGED_BY_VOICE = {"volume", "rate"}


class TokenBody(BaseModel):
    """LiveKit's SDKs may also send an identity, attributes and a room's config. Those are ignored."""

    room_name: TypedRoomName
    rejoin: bool = Field(default=False, description="Makes no room, and calls no dismissed assistant back.")
    participant_name: Annotated[Name | None, BeforeValidator(lambda name: None if name == "" else name)] = (
        None
    )


class SettingsBody(RoomSettings):
    """Only the fields that are given change. null means the box's default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    title: Annotated[str, line_of(MAX_ROOM_NAME_CHARS)] | None = None
    temporary: bool = Field(default=False, description="A room that this makes is deleted once it is unused.")


class SayBody(BaseModel):
    text: Text


class AskBody(BaseModel):
    text: Text
    image: str | None = None


class ConfirmBody(StrictBody):
    call_id: str
    yes: bool


async def token(call: ApiRequest) -> web.Response:
    box, caller, body = call.box, call.caller, await call.body(TokenBody)
    name, is_guest = room_name(body.room_name), caller.role == "guest"
    if is_guest and caller.device and caller.device.stays_in != name:
        raise Refusal(
            403, "forbidden", "This device may join only its own room. Ask the owner to lift the limit."
        )
    room = box.rooms.existing(name) if body.rejoin else box.rooms.get(name)
    if is_guest:
        box.rooms.check_space_for(name, limits.ROOMS_FOR_GUESTS)
    box.dispatcher.check_place_for(name)
    leaves_it_out = body.rejoin or (is_guest and box.dispatcher.people(name))
    calls_back = room is not None and room.posting == "dismissed" and not leaves_it_out
    in_passing = is_guest or (room is not None and not caller.device)
    await box.rooms.enter(body.room_name, calls_back=calls_back, in_passing=in_passing)
    box.dispatcher.check_place_for(name)  # Another join may have taken it meanwhile.
    speaker = _unlike(body.participant_name or caller.name, box.settings.assistant_name)
    ticket = tickets.new_ticket(name, caller.id, speaker)
    box.dispatcher.expect(ticket)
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


async def list_rooms(call: ApiRequest) -> web.Response:
    return web.json_response({"rooms": [_view(call, room) for room in call.box.rooms.all()]})


async def show(call: ApiRequest) -> web.Response:
    return web.json_response(_view(call, call.box.rooms.existing(call.room)))


async def change(call: ApiRequest) -> web.Response:
    box, name, body = call.box, call.room, await call.body(SettingsBody)
    if call.caller.is_job and not body.model_fields_set <= _CHANGED_BY_VOICE:
        raise Refusal(403, "forbidden", "An agent may change only volume and rate. Use the page.")
    if {"limited", "area", "music_player"} & body.model_fields_set:
        call.caller.require("owner")
    check_choices(box.settings, body)
    if body.voice:
        await check_voice(box.workers, body.voice)
    changes = body.model_dump(exclude_unset=True, exclude={"temporary"})
    room = await box.rooms.save(
        call.typed_room, settings=changes, in_passing=body.temporary, author=call.author
    )
    box.dispatcher.tell(name, SettingsChanged(settings=room.settings))
    return web.json_response(_view(call, room))


async def delete(call: ApiRequest) -> web.Response:
    await call.box.delete_room(call.box.rooms.existing(call.room).name)
    return web.Response(status=204)


async def dispatch(call: ApiRequest) -> web.Response:
    box, name = call.box, call.room
    box.dispatcher.check_place_for(name)
    await box.rooms.save(call.typed_room, posting="standing")
    box.dispatcher.wake(name)
    if box.workers.capacity:
        with suppress(Refusal):  # The dispatch stands, and the answer shows that no agent is in yet.
            await box.dispatcher.wait_for_agent(name, DISPATCH_WAIT_S)
    return await show(call)


async def dismiss(call: ApiRequest) -> web.Response:
    box, name = call.box, call.box.rooms.existing(call.room).name
    await box.rooms.save(
        name, posting="dismissed" if box.dispatcher.people(name) else "on_call", in_passing=True
    )
    box.dispatcher.dismiss(name)
    box.scheduler.ringer.stopped_in(name)
    return await show(call)


async def say(call: ApiRequest) -> web.Response:
    name, body = call.room, await call.body(SayBody)
    return web.json_response({"heard": await turns.say(call.box, name, body.text)})


async def ask(call: ApiRequest) -> web.Response:
    box, name, body = call.box, call.room, await call.body(AskBody, limits.BODY_WITH_IMAGE_BYTES)
    if body.image is not None:
        await asyncio.to_thread(check_image, body.image)
    if is_new := box.rooms.get(name) is None:
        _refuse_near_miss(name, [room.name for room in box.rooms.all()])
    box.dispatcher.check_place_for(name)
    await box.rooms.enter(call.typed_room, in_passing=not is_new)
    answered = await _turn(call, body.text, image=body.image)
    return web.json_response(answered | {"new_room": True} if is_new else answered)


async def confirm(call: ApiRequest) -> web.Response:
    name, body = call.box.rooms.existing(call.room).name, await call.body(ConfirmBody)
    call.box.questions.press(name, body.call_id)
    try:
        return web.json_response(await _turn(call, "Yes" if body.yes else "No", answers=body.call_id))
    except Refusal:
        call.box.questions.release(name, body.call_id)
        raise


async def _turn(
    call: ApiRequest, text: str, *, image: str | None = None, answers: str | None = None
) -> dict[str, Any]:
    speaker = _unlike(call.caller.name, call.box.settings.assistant_name)
    turn = Ask(
        turn_id=new_id(), text=text, speaker=speaker, asker=call.caller.id, image=image, answers=answers
    )
    done = await turns.ask(call.box, call.room, turn)
    return {"turn_id": turn.turn_id, "reply": done.reply, "skill": done.skill}


def _refuse_near_miss(name: str, rooms: list[str]) -> None:
    """Bedroom-2 is no slip for bedroom-1, nor is "hall" one for "mall"."""

    def digits(text: str) -> list[str]:
        return [one for one in text if one.isdigit()]

    slips = 0 if len(name) < 3 else 1 if len(name) < 9 else 2
    for room in rooms:
        if room[0] == name[0] and digits(room) == digits(name) and OSA.distance(room, name) <= slips:
            raise Refusal(
                404,
                "no_such_room",
                f"There is no room called {name!r}. Did you mean {room!r}? "
                f"To make a new one, run `roomtone dispatch {name}` first.",
                plain=f"There is no room called {name}. Did you mean {room}?",
            )


def _view(call: ApiRequest, room: Room) -> dict[str, Any]:
    box, people = call.box, call.box.dispatcher.people(room.name)
    view = {
        "name": room.name,
        "people": people,
        "agent": box.dispatcher.agent(room.name) is not None,
        "dispatched": room.posting == "standing",
        "dismissed": room.posting == "dismissed" and bool(people),
        "leaves_lan": leaving_lan(box.settings, room.settings),
        **room.settings.model_dump(),
    }
    if call.caller.role != "guest":
        return view
    if (
        box.dispatcher.arrival_offset(room.name, call.caller.id) is None
    ):  # An agent is a sign of somebody, too.
        view |= {"people": [], "agent": False, "dismissed": False}
    return view | {"persona": None}
