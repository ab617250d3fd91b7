"""Passes a phone's signalling to LiveKit, so that the phone needs one origin and one certificate.

LiveKit renews a participant's token for as long as it stays, so only this keeps a revoked device out.
"""

import asyncio
from contextlib import suppress

import aiohttp
from aiohttp import web
from yarl import URL

from token_server.callers import bearer_token, is_guest
from token_server.keeping import tickets
from token_server.keeping.post import Visitor
from token_server.keeping.rules import OBSTACLES
from token_server.refusal import Refusal
from token_server.routes.call import Call

_MESSAGE_BYTES = 1024 * 1024
_CLOSE_WAIT_S = 1.0
# Lets LiveKit's own farewell through, which tells the page why it was dropped.
_FAREWELL_S = 0.25

Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


async def connect(call: Call) -> web.StreamResponse:
    box = call.box
    ticket, headers = _admit(call)
    phone = web.WebSocketResponse(max_msg_size=_MESSAGE_BYTES, timeout=_CLOSE_WAIT_S, compress=False)
    if not phone.can_prepare(call.request):
        raise Refusal(400, "bad_request", "This route is a WebSocket. Connect with a LiveKit client.")
    guest = is_guest(ticket.caller_id)
    visitor = Visitor(ticket, await box.journal.last_offset() if guest else 0)
    with box.calls.hold(call.visit.peer if guest else ticket.caller_id), box.keeper.visiting(visitor):
        try:
            livekit = await box.to_livekit.ws_connect(
                _upstream(call), headers=headers, timeout=aiohttp.ClientWSTimeout(ws_close=_CLOSE_WAIT_S)
            )
        except aiohttp.WSServerHandshakeError as error:
            raise _refused_by_livekit(error.status) from None
        except (aiohttp.ClientError, TimeoutError):
            raise _livekit_down() from None
        async with livekit:
            await phone.prepare(call.request)
            await _relay(phone, livekit, visitor)
    await phone.close()
    return phone


async def validate(call: Call) -> web.Response:
    """A client asks this after a failed connection, to learn why."""
    _, headers = _admit(call)
    try:
        async with call.box.to_livekit.get(_upstream(call), headers=headers) as answer:
            if not answer.ok:
                raise _refused_by_livekit(answer.status)
    except (aiohttp.ClientError, TimeoutError):
        raise _livekit_down() from None
    return web.Response(text="success")


def _admit(call: Call) -> tuple[tickets.Ticket, dict[str, str]]:
    """The ticket, and the headers for LiveKit: they hold the token that was checked, and no other."""
    request, box = call.request, call.box
    token = bearer_token(request) or request.query.get("access_token", "")
    ticket = tickets.verify(token, box.keys)
    if not box.callers.is_welcome(ticket.caller_id):
        raise Refusal(401, "revoked", "This device has been removed. Ask the owner to pair it again.")
    if "publish" in request.query:
        # LiveKit would add a second participant under an identity of the client's choosing.
        raise Refusal(403, "forbidden", "The publish parameter is not allowed. Connect without it.")
    if box.rooms.get(ticket.room) is None:
        raise Refusal(403, "no_such_room", "That room has been deleted. Join another.")
    headers = {"Authorization": f"Bearer {token}"}
    # LiveKit works around the faults of some browsers.
    if (browser := request.headers.get("User-Agent", "")).isascii() and browser.isprintable():
        headers["User-Agent"] = browser
    return ticket, headers


def _upstream(call: Call) -> URL:
    base = URL(call.box.settings.livekit_ws_url)
    # The query is built anew, so that LiveKit cannot read in it anything that was not seen here.
    query = [(name, value) for name, value in call.request.query.items() if name != "access_token"]
    return (
        base.with_scheme("https" if base.scheme in ("wss", "https") else "http")
        .with_path(base.path.rstrip("/") + call.request.path)
        .with_query(query)
    )


async def _relay(phone: Socket, livekit: Socket, visitor: Visitor) -> None:
    async def shown_out() -> None:
        await visitor.shown_out.wait()
        await asyncio.sleep(_FAREWELL_S)

    tasks = [asyncio.create_task(job) for job in (_pump(phone, livekit), _pump(livekit, phone), shown_out())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _pump(source: Socket, sink: Socket) -> None:
    with suppress(ConnectionError):
        async for message in source:
            if message.type is aiohttp.WSMsgType.BINARY:
                await sink.send_bytes(message.data)
            elif message.type is aiohttp.WSMsgType.TEXT:
                await sink.send_str(message.data)


def _refused_by_livekit(status: int) -> Refusal:
    # The status is kept: on a 404 a client falls back to the older protocol.
    return Refusal(
        status if 400 <= status < 500 else 503,
        "livekit_refused",
        f"LiveKit refused the connection with status {status}. Join again with a fresh token.",
    )


def _livekit_down() -> Refusal:
    return Refusal(503, "livekit_down", " ".join(OBSTACLES["livekit_down"]), retry_after_s=1)
