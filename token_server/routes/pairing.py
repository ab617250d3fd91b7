"""Pairing a device, and the owner's view of those that are paired."""

import asyncio
import logging
import math
import time
import zoneinfo
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import Annotated

import segno
from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from roomtone.link import SettingsChanged
from roomtone.rooms import room_name
from token_server import limits
from token_server.box import Box
from token_server.callers import set_cookie
from token_server.refusal import Refusal
from token_server.routes.call import (
    ApiRequest,
    Name,
    RoomName,
    RouteRequest,
    StrictBody,
    TypedRoomName,
    answer,
    line_of,
)
from token_server.routes.health import notice
from token_server.store.database import StoreError
from token_server.store.devices import Device, DeviceRole

_EVERYONE = "everyone"

log = logging.getLogger(__name__)
_time_zones = cache(zoneinfo.available_timezones)


DeviceLabel = Annotated[str, line_of(limits.NAME_CHARS, may_be_empty=True)]


class PairBody(BaseModel):
    code: str = Field(max_length=64)
    name: Name | None = Field(default=None, description="A device that is paired already needs none.")
    label: DeviceLabel = ""
    room: TypedRoomName | None = None
    stays: bool = Field(default=False, description="The device stays in `room`, which is put in `wake`.")
    time_zone: str | None = None


class DeviceChange(StrictBody):
    """Only the fields that are given change."""

    name: Name = ""
    label: DeviceLabel = ""
    stays_in: RoomName | None = None


class KeyBody(StrictBody):
    name: Name


class NewKey(BaseModel):
    id: str = Field(description="It is listed and revoked as a device.")
    key: str = Field(description="It is shown only now.")


class CodeBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    role: DeviceRole | None = None


async def pair(call: RouteRequest) -> web.Response:
    box, body = call.box, await call.body(PairBody)
    # A browser that hides its time zone reports a made-up one. That is no reason to refuse it.
    time_zone = body.time_zone if body.time_zone in await asyncio.to_thread(_time_zones) else None

    known = box.callers.device_of(call.request, call.visit)
    if not (known or body.name):
        raise Refusal(400, "bad_request", "name: Field required.", plain="Type your name first.")

    _take_guess(box, call.visit.peer)
    wanted = room_name(body.room) if body.room else _first_room(box)
    stays_in = wanted if body.stays else None
    if known:
        paired = (known, "") if await box.devices.promote(known, body.code, time.time()) else None
    else:
        paired = await box.devices.pair(
            body.code, body.name or "", time_zone, time.time(), body.label, stays_in
        )
    if paired is None:
        raise Refusal(
            403,
            "wrong_code",
            "That code is wrong, used or more than an hour old. "
            "Get another from the owner or `roomtone pair`.",
        )
    box.wrong_codes.give_back(call.visit.peer)
    box.all_wrong_codes.give_back(_EVERYONE)
    device, secret = paired
    log.info("Paired %r as %s.", device.name, device.role)

    if wanted:
        # With no name to wake to, `wake` would answer nothing at all.
        attention = {"attention": "wake" if box.settings.wake_word else "ambient"} if body.stays else None
        with suppress(Refusal, StoreError):  # The code is spent, so the cookie must get through.
            await box.rooms.save(body.room or wanted, settings=attention)
        if body.stays and (room := box.rooms.get(wanted)):
            box.dispatcher.tell(wanted, SettingsChanged(settings=room.settings))
    box.connections.publish()  # The first device brings the time zone.
    landing = wanted if wanted and box.rooms.get(wanted) else _first_room(box)
    response = web.json_response({"device": _brief(device), "room": landing})
    if secret:
        set_cookie(response, call.visit, secret)
    return response


def _first_room(box: Box) -> str | None:
    return next((room.name for room in box.rooms.all()), None)


def _take_guess(box: Box, peer: str) -> None:
    """Counted before the code is looked up, so that guesses sent together gain nothing."""
    now_s = time.monotonic()
    if wait_s := box.wrong_codes.take(peer, now_s) or box.all_wrong_codes.take(_EVERYONE, now_s):
        raise Refusal(
            429, "too_many_guesses", f"Too many wrong codes. Try again in {math.ceil(wait_s)} s.", wait_s
        )


async def me(call: ApiRequest) -> web.Response:
    caller = call.caller
    if caller.device:
        await call.box.devices.save_last_seen(caller.device)
    response = web.json_response(
        {
            "device": _brief(caller.device) if caller.device else None,
            "role": caller.role,
            "assistant_name": call.box.settings.assistant_name,
            "wake_word": call.box.settings.wake_word,
            "notice": notice(call.box),
            "time_zone": call.box.time_zone,
            "connected": sorted(call.box.connections.setup.connected) if caller.role != "guest" else [],
        }
    )
    if caller.cookie:
        set_cookie(response, call.visit, caller.cookie)
    return response


async def new_key(call: ApiRequest) -> web.Response:
    device, key = await call.box.devices.new_key((await call.body(KeyBody)).name, time.time())
    return answer(NewKey(id=device.id, key=key))


async def new_code(call: ApiRequest) -> web.Response:
    body = await call.body(CodeBody)
    made_by = call.caller.device.id if call.caller.device else None
    code = await call.box.devices.new_code(body.role, made_by, time.time())
    # In the fragment, which a browser never sends: the link itself is plain HTTP.
    url = f"{call.box.site.url}#{code.code}"
    qr = segno.make(url, error="m").svg_data_uri(scale=8, light="#fff")
    return web.json_response({**asdict(code), "url": url, "qr": qr})


async def list_devices(call: ApiRequest) -> web.Response:
    return web.json_response({"devices": [asdict(device) for device in call.box.devices.all()]})


async def change(call: ApiRequest) -> web.Response:
    body = await call.body(DeviceChange)
    if call.id != call.caller.id or "stays_in" in body.model_fields_set:
        call.caller.require("owner")
    device = _named(call)
    await call.box.devices.change(device, **body.model_dump(exclude_unset=True))
    return web.json_response(_brief(device))


async def revoke(call: ApiRequest) -> web.Response:
    device = _named(call)
    await call.box.devices.revoke(device.id)
    log.info("Revoked %r.", device.name)
    await call.box.dispatcher.show_out_revoked()
    return web.Response(status=204)


def _named(call: ApiRequest) -> Device:
    if (device := call.box.devices.get(call.id)) is None:
        message = "No paired device has that id. Check the list of devices."
        raise Refusal(404, "no_such_device", message, plain="That device has been removed already.")
    return device


def _brief(device: Device) -> dict[str, str | None]:
    return {name: getattr(device, name) for name in ("id", "name", "role", "label", "stays_in")}
