"""Every route with the least role that may use it, and the checks that come before any of them."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from roomtone.advice import fitted
from roomtone.events import new_id
from roomtone.link import LIVEKIT_PATH, MODEL_PATH
from roomtone.media import MEDIA_PATH
from token_server.box import Box
from token_server.callers import Caller, Role
from token_server.network.visit import Connection, Visit, check_origin, visit_of
from token_server.refusal import Refusal
from token_server.routes import (
    backends,
    events,
    health,
    home,
    intercom,
    joined,
    lists,
    media,
    memories,
    metrics,
    model_proxy,
    notices,
    outside,
    pages,
    pairing,
    rooms,
    routines,
    setup,
    signalling,
    timers,
    undo,
    voices,
    worker,
)
from token_server.routes.call import ApiRequest, RouteRequest
from token_server.store.changes import Author
from token_server.store.database import StoreError

Route = Callable[[RouteRequest], Awaitable[web.StreamResponse]]
ApiRoute = Callable[[ApiRequest], Awaitable[web.StreamResponse]]


async def _openapi(_: ApiRequest) -> web.Response:
    from token_server.openapi.document import document  # Its shapes would slow every start.

    routes: list[tuple[str, str, Role | None]] = [("GET", path, None) for path in PUBLIC]
    routes += [(method, path, None) for method, path, _ in SELF_GUARDED if path.startswith("/api/")]
    routes += [(method, path, role) for method, path, role, _ in API]
    return web.json_response(await asyncio.to_thread(document, routes))


API: tuple[tuple[str, str, Role, ApiRoute], ...] = (
    ("GET", "/api/me", "guest", pairing.me),
    ("POST", "/api/token", "guest", rooms.token),
    ("GET", "/api/rooms", "guest", rooms.list_rooms),
    ("GET", "/api/rooms/{room}", "guest", rooms.show),
    ("GET", "/api/rooms/{room}/events", "guest", events.read),
    ("GET", "/api/timers", "guest", timers.list_all),
    ("GET", "/api/rooms/{room}/timers", "guest", timers.list_in_room),
    ("POST", "/api/rooms/{room}/timers", "guest", timers.create),
    ("PATCH", "/api/rooms/{room}/timers/{id}", "guest", timers.change),
    ("DELETE", "/api/rooms/{room}/timers/{id}", "guest", timers.cancel),
    ("POST", "/api/timers/stop", "guest", timers.stop),
    ("POST", "/api/undo", "guest", undo.undo),
    ("GET", "/api/rooms/{room}/media", "member", media.read),
    ("POST", "/api/rooms/{room}/media", "guest", media.control),
    ("GET", "/api/status", "member", health.status),
    ("PATCH", "/api/rooms/{room}", "member", rooms.change),
    ("POST", "/api/rooms/{room}/agent", "member", rooms.dispatch),
    ("DELETE", "/api/rooms/{room}/agent", "member", rooms.dismiss),
    ("POST", "/api/rooms/{room}/say", "member", rooms.say),
    ("POST", "/api/rooms/{room}/ask", "member", rooms.ask),
    ("POST", "/api/rooms/{room}/confirm", "member", rooms.confirm),
    ("PATCH", "/api/devices/{id}", "member", pairing.change),
    ("DELETE", "/api/rooms/{room}/events", "member", events.clear),
    ("GET", "/api/voices", "member", voices.list_voices),
    ("POST", "/api/voices/preview", "member", voices.preview),
    ("POST", "/api/voices/download", "member", voices.download),
    ("GET", "/api/personas", "member", voices.personas),
    ("GET", "/api/openapi.json", "member", _openapi),
    ("GET", "/api/backends", "member", backends.read),
    ("POST", "/api/say", "member", intercom.announce),
    ("POST", "/api/rooms/{room}/context", "member", intercom.add_context),
    ("GET", "/api/lists", "member", lists.read),
    ("POST", "/api/lists/{list}", "member", lists.add),
    ("DELETE", "/api/lists/{list}", "member", lists.clear),
    ("PATCH", "/api/lists/{list}/{id}", "member", lists.change),
    ("DELETE", "/api/lists/{list}/{id}", "member", lists.remove),
    ("GET", "/api/memories", "member", memories.read),
    ("POST", "/api/memories", "member", memories.add),
    ("DELETE", "/api/memories/{id}", "member", memories.forget),
    ("GET", "/api/home", "member", home.catalogue),
    ("POST", "/api/home/states", "member", home.states),
    ("POST", "/api/home/actions", "member", home.act),
    ("GET", "/api/weather", "member", outside.weather),
    ("GET", "/api/calendar", "member", outside.agenda),
    ("POST", "/api/calendar", "member", outside.add_event),
    ("GET", "/api/routines", "member", routines.read),
    ("POST", "/api/routines", "member", routines.create),
    ("PUT", "/api/routines/{id}", "member", routines.change),
    ("DELETE", "/api/routines/{id}", "member", routines.delete),
    ("GET", "/api/stations", "member", media.stations),
    ("POST", "/api/stations", "member", media.add_station),
    ("DELETE", "/api/stations/{id}", "member", media.delete_station),
    ("POST", "/api/notices", "member", notices.send),
    ("GET", "/api/push", "member", notices.read_push),
    ("PUT", "/api/push", "member", notices.subscribe),
    ("DELETE", "/api/push", "member", notices.unsubscribe),
    ("GET", "/api/setup", "owner", setup.read),
    ("PATCH", "/api/setup/{id}", "owner", setup.change),
    ("POST", "/api/setup/trials", "owner", setup.trials),
    ("POST", "/api/keys", "owner", pairing.new_key),
    ("GET", "/metrics", "owner", metrics.read),
    ("DELETE", "/api/rooms/{room}", "owner", rooms.delete),
    ("POST", "/api/pairing-codes", "owner", pairing.new_code),
    ("GET", "/api/devices", "owner", pairing.list_devices),
    ("DELETE", "/api/devices/{id}", "owner", pairing.revoke),
)

# Each answers with the id that undoes it.
_UNDOABLE: set[ApiRoute] = {
    *(rooms.change, timers.create, timers.change, timers.cancel),
    *(lists.add, lists.clear, lists.change, lists.remove, memories.add, memories.forget),
    outside.add_event,
}
# What an agent's own token may call, with the rights of whoever asked it: see agent/skills/household.py.
_FOR_JOBS: set[ApiRoute] = {
    *_UNDOABLE,
    *(rooms.list_rooms, intercom.announce, undo.undo),
    *(timers.list_all, timers.list_in_room, lists.read, memories.read),
    *(home.catalogue, home.states, home.act, outside.weather, outside.agenda),
    *(media.control, notices.send),
}

# These check a proof of their own: a pairing code, a LiveKit token or a worker's token.
SELF_GUARDED: tuple[tuple[str, str, Route], ...] = (
    ("POST", "/api/pair", pairing.pair),
    ("GET", "/rtc", signalling.connect),
    ("GET", "/rtc/v1", signalling.connect),
    ("GET", "/rtc/validate", signalling.validate),
    ("GET", "/rtc/v1/validate", signalling.validate),
    ("GET", "/worker/control", worker.control),
    ("GET", "/worker/rooms/{room}", worker.job),
    ("GET", "/worker/terms", joined.terms),
    ("GET", LIVEKIT_PATH, joined.livekit_is_up),
    ("GET", f"{LIVEKIT_PATH}/agent", joined.register),
    ("GET", f"{LIVEKIT_PATH}/rtc", joined.enter_room),
    ("GET", f"{LIVEKIT_PATH}/rtc/v1", joined.enter_room),
    ("GET", f"{LIVEKIT_PATH}/rtc/validate", joined.validate),
    ("GET", f"{LIVEKIT_PATH}/rtc/v1/validate", joined.validate),
    ("GET", f"{MODEL_PATH}/v1/models", model_proxy.ask),
    ("POST", f"{MODEL_PATH}/v1/chat/completions", model_proxy.ask),
    ("POST", f"{MODEL_PATH}/api/show", model_proxy.ask),
)

PUBLIC: dict[str, Route] = {"/healthz": health.healthz, "/ca.crt": pages.ca, "/trust.json": pages.trust}

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

log = logging.getLogger(__name__)


def make_app(box: Box) -> web.Application:
    app = web.Application(middlewares=[_errors_as_json])
    app.on_response_prepare.append(_add_headers)
    for method, path, role, api_route in API:
        app.router.add_route(method, path, _for_callers(box, role, api_route))
    for method, path, route in SELF_GUARDED:
        app.router.add_route(method, path, _self_guarded(box, route))
    for path, route in (dict.fromkeys(["/", *box.web_files], pages.file) | PUBLIC).items():
        app.router.add_get(path, _public(box, route))
    app.router.add_get(f"{MEDIA_PATH}/{{key}}", _public(box, media.sound))
    return app


def _public(box: Box, route: Route) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        return await route(RouteRequest(request, box, _visit(box, request)))

    return handle


def _self_guarded(box: Box, route: Route) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        visit = _private_visit(box, request)
        _count(box, visit.peer)
        return await route(RouteRequest(request, box, visit))

    return handle


def _for_callers(box: Box, least: Role, route: ApiRoute) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        visit = _private_visit(box, request)
        try:
            caller = box.callers.identify(request, visit)
        except Refusal:
            _count(box, f"stranger at {visit.peer}")
            raise
        _count(box, f"caller {caller.account}")
        caller.require(least)
        if caller.is_job and route not in _FOR_JOBS:
            raise Refusal(403, "forbidden", "A worker's token does not open this route. Use the owner's key.")
        author = _author(caller)
        if behalf := caller.behalf:
            if behalf.change_id and (result := await box.changes.result_of(behalf.change_id)) is not None:
                return web.json_response(text=result) if result else web.Response(status=204)
            if request.method != "GET" and box.dispatcher.is_replaced(behalf.room, behalf.agent):
                raise Refusal(409, "replaced", "Another agent has this room now, and finishes its turns.")
        response = await route(ApiRequest(request, box, visit, caller, author))
        if route in _UNDOABLE:
            response.headers["Roomtone-Change"] = author.change_id
        return response

    return handle


def _author(caller: Caller) -> Author:
    if behalf := caller.behalf:
        return Author(behalf.change_id or new_id(), caller.id, behalf.turn_id, behalf.room)
    return Author(new_id(), caller.id)


def _visit(box: Box, request: web.Request) -> Visit:
    local_address = request.get_extra_info("sockname", ("",))[0]
    connection = Connection(request.remote or "", local_address, request.secure)
    return visit_of(connection, request.headers, box.site, box.settings.public_url)


def _private_visit(box: Box, request: web.Request) -> Visit:
    visit = _visit(box, request)
    if not visit.private:
        raise pages.https_only(box, visit)
    check_origin(visit, request.headers)
    return visit


def _count(box: Box, sender: str) -> None:
    if wait_s := box.requests.take(sender, time.monotonic()):
        raise Refusal(429, "rate_limited", "Too many requests. Slow down, and try again.", wait_s)


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = {}
    try:
        return await handler(request)
    except Refusal as error:
        refusal = error
    except StoreError as error:
        refusal = Refusal(507 if error.code == "disk_full" else 503, error.code, str(error))
    except web.HTTPMethodNotAllowed as error:
        headers["Allow"] = allowed = ", ".join(sorted(error.allowed_methods))
        refusal = Refusal(405, "wrong_method", f"This route takes only {allowed}.")
    except web.HTTPNotFound:
        refusal = Refusal(404, "not_found", "There is nothing at this address.")
    except web.HTTPException as error:
        refusal = Refusal(
            error.status, "bad_request", f"{error.reason}: this route cannot take that request."
        )
    except ConnectionError:
        refusal = Refusal(400, "disconnected", "The connection broke.")
    except Exception:
        log.exception("%s %r failed.", request.method, request.path)
        refusal = Refusal(500, "internal", "Something went wrong in roomtone. Its log has the details.")
    if refusal.retry_after_s:
        headers["Retry-After"] = str(math.ceil(refusal.retry_after_s))
    if refusal.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    problem = {"code": refusal.code, "message": fitted(refusal.message)}
    body = {"error": problem | {"plain": refusal.plain} if refusal.plain else problem}
    return web.json_response(body, status=refusal.status, headers=headers)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "roomtone"
