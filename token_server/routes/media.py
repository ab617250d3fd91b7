"""A room's music, the saved stations, and the sound itself."""

import re
from contextlib import aclosing, suppress
from typing import Literal

import aiohttp
from aiohttp import web
from pydantic import BaseModel, Field

from roomtone.events import new_id
from roomtone.media import Action, Kind, Played, Station
from token_server.media import finding
from token_server.media.source import Source
from token_server.media.stations import reaching
from token_server.media.streams import PATIENCE, station_sound
from token_server.network.outbound import outbound
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest, ItemText, Name, RouteRequest, StrictBody, answer

TRIAL_S = 15
_PASSED_ON = ("Content-Length", "Content-Range", "Accept-Ranges")


class MediaBody(StrictBody):
    action: Action
    names: list[ItemText] = Field(default=[], max_length=3, description="Readings of what is to be played.")
    kind: Kind | None = None
    shuffle: bool = False
    value: float | None = Field(
        default=None, ge=0, le=86400, description="The volume, from 1 to 10, or the seconds until it stops."
    )


class StationBody(StrictBody):
    name: Name
    url: str = Field(pattern=r"^https?://[^\s/]+\S*$", max_length=2000)
    kind: Literal["radio", "podcast"] = "radio"
    is_news: bool = Field(default=False, description='It answers "play the news".')


class StationList(BaseModel):
    stations: list[Station]


async def read(call: ApiRequest) -> web.Response:
    return answer(Played(playing=call.box.players.playing(call.box.rooms.existing(call.room).name)))


async def control(call: ApiRequest) -> web.Response:
    box, caller, body = call.box, call.caller, await call.body(MediaBody)
    room = box.rooms.existing(call.room)
    is_there = (
        caller.behalf.room == room.name if caller.behalf else caller.id in box.dispatcher.callers(room.name)
    )
    if not (is_there and body.action in ("stop", "pause", "softer")):  # Anybody may ask for quiet.
        caller.require("member")
    if body.action != "play":
        await box.players.control(room.name, body.action, body.value)
        return answer(Played(playing=box.players.playing(room.name)))
    found = await finding.find(body.names, body.kind, box.library, box.stations, box.settings.radio_directory)
    await box.players.play(
        room.name, found, room.settings.music_player, shuffled=body.shuffle, for_s=body.value
    )
    return answer(Played(playing=box.players.playing(room.name), found=found.name, found_kind=found.kind))


async def stations(call: ApiRequest) -> web.Response:
    return answer(StationList(stations=list(map(_shown, call.box.stations.saved.value))))


async def add_station(call: ApiRequest) -> web.Response:
    station = Station(id=new_id(), **(await call.body(StationBody)).model_dump())
    async with reaching(station.name, TRIAL_S):
        await call.box.stations.sources_of(station)
    await call.box.stations.add(station)
    return answer(_shown(station))


async def delete_station(call: ApiRequest) -> web.Response:
    await call.box.stations.delete(call.id)
    return web.Response(status=204)


def _shown(station: Station) -> Station:
    """Only its host: the rest of a private feed's address is its key."""
    return station.model_copy(
        update={"url": re.sub(r"^(\w+://)(?:[^/]*@)?([^/?#]+).*", r"\1\2", station.url)}
    )


async def sound(call: RouteRequest) -> web.StreamResponse:
    """Its key is the only proof, since Home Assistant's players can give no other."""
    if not (found := call.box.players.with_key(key := call.request.match_info["key"])):
        raise Refusal(404, "not_found", "That is no longer playing.")
    room, queue = found
    source = queue.source
    if source.path:
        return web.FileResponse(source.path)

    def on_title(title: str) -> None:
        if queue.key == key and title != queue.on_air:
            queue.on_air = title
            call.box.players.tell(room)

    response = web.StreamResponse(headers={"Content-Type": "audio/mpeg"})
    with suppress(aiohttp.ClientError, OSError, ValueError):
        if source.item.kind == "podcast":
            return await _episode(call.request, source, response)
        async with aclosing(station_sound(source.url, source.trusted, on_title)) as chunks:
            async for chunk in chunks:
                await response.prepare(call.request)
                await response.write(chunk)
    if not response.prepared:
        raise Refusal(502, "media_down", "It does not answer. Check its address.")
    if call.request.transport:  # A clean end would pass for the end of the programme.
        call.request.transport.close()
    return response


async def _episode(request: web.Request, source: Source, response: web.StreamResponse) -> web.StreamResponse:
    asked = {"Accept-Encoding": "identity"} | {
        name: request.headers[name] for name in ["Range"] if name in request.headers
    }
    async with (
        outbound(source.trusted, PATIENCE) as http,
        http.get(source.url, headers=asked, raise_for_status=True) as remote,
    ):
        response.set_status(remote.status)
        response.headers.update({name: remote.headers[name] for name in _PASSED_ON if name in remote.headers})
        await response.prepare(request)
        async for chunk in remote.content.iter_any():
            await response.write(chunk)
    return response
