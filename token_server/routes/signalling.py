"""Admits a phone's signalling to LiveKit, so that the phone needs one origin and one certificate.

LiveKit renews a participant's token for as long as it stays, so only this keeps a revoked device out.
"""

import asyncio

from aiohttp import web

from roomtone.identity import is_guest
from token_server.dispatch import tickets
from token_server.dispatch.room_state import Visitor
from token_server.refusal import Refusal
from token_server.routes import livekit_proxy
from token_server.routes.call import RouteRequest

# Lets LiveKit's own farewell through, which tells the page why it was dropped.
_FAREWELL_S = 0.25


async def connect(call: RouteRequest) -> web.StreamResponse:
    box = call.box
    ticket, token = _admit(call)
    phone = livekit_proxy.client_socket(call)
    guest = is_guest(ticket.caller_id)
    visitor = Visitor(ticket, await box.journal.last_offset())

    async def shown_out() -> None:
        await visitor.shown_out.wait()
        await asyncio.sleep(_FAREWELL_S)

    with box.calls.hold(call.visit.peer if guest else ticket.caller_id), box.dispatcher.visiting(visitor):
        await livekit_proxy.relay(call, phone, call.request.path, token, until=shown_out)
    await phone.close()
    return phone


async def validate(call: RouteRequest) -> web.Response:
    _, token = _admit(call)
    return await livekit_proxy.validate(call, call.request.path, token)


def _admit(call: RouteRequest) -> tuple[tickets.Ticket, str]:
    box, token = call.box, livekit_proxy.presented_token(call)
    ticket = tickets.verify(token, box.keys)
    if not box.callers.is_welcome(ticket.caller_id):
        raise Refusal(401, "revoked", "This device has been removed. Ask the owner to pair it again.")
    if "publish" in call.request.query:
        # LiveKit would add a second participant under an identity of the client's choosing.
        raise Refusal(403, "forbidden", "The publish parameter is not allowed. Connect without it.")
    if box.rooms.get(ticket.room) is None:
        raise Refusal(403, "no_such_room", "That room has been deleted. Join another.")
    return ticket, token
