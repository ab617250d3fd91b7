"""A room's journal: by the page, or as server-sent events."""

import asyncio
import json
import time
from contextlib import suppress

from aiohttp import web

from roomtone.link import Forget
from token_server import limits
from token_server.refusal import Refusal
from token_server.routes.call import ApiCall
from token_server.store.database import StoreError

# Proxies cut a stream that is silent for a minute.
_KEEP_ALIVE_S = 15.0
# How soon an idle stream notices that its reader has gone, or may no longer read.
_CHECK_EVERY_S = 0.5
_STALLED_READER_S = 30.0


async def read(call: ApiCall) -> web.StreamResponse:
    room = call.box.rooms.existing(call.room).name
    floor = _readable_after(call, room)
    if floor is None:
        raise Refusal(403, "not_in_room", "A guest sees only what is said while in the room. Join it first.")
    query = call.request.query
    after, before, limit, last = (
        _number(name, query.get(name)) for name in ("after", "before", "limit", "last")
    )
    if "text/event-stream" in call.request.headers.get("Accept", ""):
        resumed = _number("Last-Event-ID", call.request.headers.get("Last-Event-ID") or None)
        with call.box.event_streams.hold(call.caller.account):
            return await _stream(call, room, (after or 0) if resumed is None else resumed)
    wanted = next(count for count in (last, limit, limits.EVENTS_PER_PAGE) if count is not None)
    events = await call.box.journal.page(
        room,
        after=max(after or 0, floor),
        before=before,
        limit=min(wanted, limits.EVENTS_PER_PAGE),
        newest=before is not None or last is not None,
    )
    response = web.json_response({"events": events})
    if len(events) > 20:
        response.enable_compression()
    return response


async def clear(call: ApiCall) -> web.Response:
    room = call.box.rooms.existing(call.room).name
    await call.box.journal.clear(room)
    call.box.keeper.tell(room, Forget())
    return web.Response(status=204)


def _number(name: str, typed: str | None) -> int | None:
    if typed is None:
        return None
    if not (typed.isascii() and typed.isdigit() and len(typed) <= 18):
        raise Refusal(400, "bad_request", f"{name} must be a whole number, 0 or more.")
    return int(typed)


def _readable_after(call: ApiCall, room: str) -> int | None:
    """The offset past which this caller may read now. None if they may read nothing."""
    if call.box.rooms.get(room) is None or not call.box.callers.is_welcome(call.caller.id):
        return None
    return call.box.keeper.arrival_offset(room, call.caller.id) if call.caller.role == "guest" else 0


async def _stream(call: ApiCall, room: str, after: int) -> web.StreamResponse:
    journal = call.box.journal
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    await response.prepare(call.request)
    with suppress(ConnectionError, TimeoutError, StoreError):
        await response.write(b"retry: 1000\n\n")
        # Each stream reads the journal from its own offset, so a slow reader makes no queue.
        while _is_open(call, room):
            news = journal.news(room)
            events = await journal.page(room, after=after, limit=limits.EVENTS_PER_PAGE)
            floor = _readable_after(call, room)
            if floor is None:
                break
            if events:
                after = events[-1]["offset"]
                frames = (
                    f"id: {one['offset']}\ndata: {json.dumps(one)}\n\n"
                    for one in events
                    if one["offset"] > floor
                )
                await _write(response, "".join(frames))
            elif not await _wait_for(news, call, room):
                await _write(response, ": still here\n\n")
    return response


async def _write(response: web.StreamResponse, text: str) -> None:
    if text:
        async with asyncio.timeout(_STALLED_READER_S):
            await response.write(text.encode())


async def _wait_for(news: asyncio.Event, call: ApiCall, room: str) -> bool:
    until_s = time.monotonic() + _KEEP_ALIVE_S
    while not news.is_set() and time.monotonic() < until_s and _is_open(call, room):
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_EVERY_S):
                await news.wait()
    return news.is_set()


def _is_open(call: ApiCall, room: str) -> bool:
    transport = call.request.transport
    return transport is not None and not transport.is_closing() and _readable_after(call, room) is not None
