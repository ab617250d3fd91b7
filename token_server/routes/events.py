"""A room's journal: by the page, or as server-sent events."""

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

from aiohttp import web

from roomtone.link import Forget
from token_server import limits
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest
from token_server.store.database import StoreError
from token_server.store.journal import EVENT_TYPES

# Proxies cut a stream that is silent for a minute.
_KEEP_ALIVE_S = 15.0
# How soon an idle stream notices that its reader has gone, or may no longer read.
_CHECK_EVERY_S = 0.5
STALLED_READER_S = 30.0
# The deadline is for each piece, so that a reader who is only slow is not cut off.
_PIECE_BYTES = 64 * 1024
# A guest sees what anyone in the room could hear or see: these types, without these fields.
_FOR_GUESTS: dict[str, dict[str, Any]] = {
    "heard": {},
    "replied": {},
    "interrupted": {},
    "ignored": {"text": None},
    "tool": {"arguments": {}, "result": None},
    "shown": {},
    "timer": {},
    "fault": {},
    "cleared": {},
    "erased": {},
}


async def read(call: ApiRequest) -> web.StreamResponse:
    room = call.box.rooms.existing(call.room).name
    floor = _readable_after(call, room)
    if floor is None:
        raise Refusal(403, "not_in_room", "A guest sees only what is said while in the room. Join it first.")
    query = call.request.query
    after, before, limit, last = (
        _number(name, query.get(name)) for name in ("after", "before", "limit", "last")
    )
    types = _types(call)
    if "text/event-stream" in call.request.headers.get("Accept", ""):
        resumed = _number("Last-Event-ID", call.request.headers.get("Last-Event-ID") or None)
        with call.box.event_streams.hold(call.caller.account):
            return await _stream(call, room, (after or 0) if resumed is None else resumed, types)
    wanted = next(count for count in (last, limit, limits.EVENTS_PER_PAGE) if count is not None)
    events = await call.box.journal.page(
        room,
        after=max(after or 0, floor),
        before=before,
        limit=min(wanted, limits.EVENTS_PER_PAGE),
        newest=before is not None or last is not None,
        types=types,
    )
    response = web.json_response({"events": _as_seen(call, events)})
    if len(events) > 20:
        response.enable_compression()
    return response


async def clear(call: ApiRequest) -> web.Response:
    room = call.box.rooms.existing(call.room).name

    def forget() -> None:
        call.box.questions.clear(room)
        call.box.dispatcher.tell(room, Forget())

    await call.box.journal.clear(room, forget)
    return web.Response(status=204)


def _number(name: str, typed: str | None) -> int | None:
    if typed is None:
        return None
    if not (typed.isascii() and typed.isdigit() and len(typed) <= 18):
        raise Refusal(400, "bad_request", f"{name} must be a whole number, 0 or more.")
    return int(typed)


def _types(call: ApiRequest) -> set[str]:
    typed = call.request.query.get("types")
    wanted = set(typed.split(",") if typed else EVENT_TYPES)
    if not wanted <= EVENT_TYPES.keys():
        raise Refusal(400, "bad_request", f"types must be some of {','.join(EVENT_TYPES)}.")
    return wanted & _FOR_GUESTS.keys() if call.caller.role == "guest" else wanted


def _as_seen(call: ApiRequest, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if call.caller.role != "guest":
        return events
    own = (one for one in events if one["type"] != "timer" or one["timer"].get("set_by") == call.caller.id)
    return [event | _FOR_GUESTS[event["type"]] for event in own]


def _readable_after(call: ApiRequest, room: str) -> int | None:
    """The offset past which this caller may read now. None if they may read nothing."""
    if call.box.rooms.get(room) is None or not call.box.callers.is_welcome(call.caller.id):
        return None
    if call.box.callers.role_of(call.caller.id) != call.caller.role:
        return None  # Its room has been limited, or freed, since the stream began.
    return call.box.dispatcher.arrival_offset(room, call.caller.id) if call.caller.role == "guest" else 0


async def _stream(call: ApiRequest, room: str, after: int, types: set[str]) -> web.StreamResponse:
    journal = call.box.journal
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    await response.prepare(call.request)
    with suppress(ConnectionError, StoreError):
        await response.write(b"retry: 1000\n\n")
        keep_alive_at_s = time.monotonic() + _KEEP_ALIVE_S
        # Each stream reads the journal from its own offset, so a slow reader makes no queue.
        while _is_open(call, room):
            news = journal.news(room)
            events = await journal.page(room, after=after, limit=limits.EVENTS_PER_PAGE, types=types)
            floor = _readable_after(call, room)
            if floor is None:
                break
            if events:
                after = events[-1]["offset"]
                frames = (
                    f"id: {one['offset']}\ndata: {json.dumps(one)}\n\n"
                    for one in _as_seen(call, events)
                    if one["offset"] > floor
                )
                await _write(call, response, "".join(frames))
            else:
                await _wait_for(news, call, room, keep_alive_at_s)
            if time.monotonic() >= keep_alive_at_s:
                keep_alive_at_s = time.monotonic() + _KEEP_ALIVE_S
                await _write(call, response, ": still here\n\n")
    return response


async def _write(call: ApiRequest, response: web.StreamResponse, text: str) -> None:
    content = text.encode()
    try:
        for start in range(0, len(content), _PIECE_BYTES):
            async with asyncio.timeout(STALLED_READER_S):
                await response.write(content[start : start + _PIECE_BYTES])
    except TimeoutError:
        # A polite close would wait for this reader too, and keep its buffers.
        if transport := call.request.transport:
            transport.abort()


async def _wait_for(news: asyncio.Event, call: ApiRequest, room: str, until_s: float) -> None:
    while not news.is_set() and time.monotonic() < until_s and _is_open(call, room):
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_EVERY_S):
                await news.wait()


def _is_open(call: ApiRequest, room: str) -> bool:
    transport = call.request.transport
    return transport is not None and not transport.is_closing() and _readable_after(call, room) is not None
