"""Lets in a worker on another machine, which holds ROOMTONE_WORKER_KEY and never LiveKit's own secret."""

import asyncio
import hmac
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any

import jwt
from aiohttp import web
from livekit import api

from roomtone import link
from roomtone.errors import SetupError
from roomtone.identity import TOKEN_LIFE_S
from roomtone.model_record import running_choice
from token_server.callers import bearer_token
from token_server.refusal import Refusal
from token_server.routes import livekit_proxy
from token_server.routes.call import RouteRequest, answer
from token_server.store.devices import digest

# LiveKit must have forgotten a machine that vanished before its rooms' leases end, or it offers them to it.
_SILENCE_S = link.LEASE_S - link.HEARTBEAT_S


async def terms(call: RouteRequest) -> web.Response:
    check_key(call)
    settings, model = call.box.settings, None
    with suppress(SetupError):
        choice = await running_choice(settings)
        model = link.BoxModel(
            name=choice.model, local=choice.is_local, notice=choice.notice, speed=choice.speed
        )
    shared = link.BoxSettings.model_validate(settings, from_attributes=True)
    return answer(link.Terms(version=version("roomtone"), settings=shared, model=model))


async def livekit_is_up(call: RouteRequest) -> web.Response:
    _worker_key(call)
    if call.box.dispatcher.livekit_problem:
        raise livekit_proxy.livekit_down()
    return web.Response(text="OK")


async def register(call: RouteRequest) -> web.StreamResponse:
    """LiveKit's agent socket. The grant that LiveKit sees is made here, whatever the worker asked for."""
    if not _claims(call, _worker_key(call)).get("video"):
        raise _wrong_key()
    keys = call.box.keys
    grant = api.AccessToken(keys.livekit_key, keys.livekit_secret).with_grants(api.VideoGrants(agent=True))
    return await _relay(call, grant.to_jwt())


async def enter_room(call: RouteRequest) -> web.StreamResponse:
    return await _relay(call, _job_token(call))


async def validate(call: RouteRequest) -> web.Response:
    return await livekit_proxy.validate(call, _path(call), _job_token(call))


def check_key(call: RouteRequest) -> None:
    if not hmac.compare_digest(digest(bearer_token(call.request) or ""), digest(_worker_key(call))):
        raise _wrong_key()


def _worker_key(call: RouteRequest) -> str:
    if key := call.box.settings.worker_key:
        return key.get_secret_value()
    raise Refusal(
        403, "not_joinable", "The box takes no workers from other machines. Run `roomtone invite` on it."
    )


def _wrong_key() -> Refusal:
    return Refusal(
        401,
        "wrong_key",
        "ROOMTONE_WORKER_KEY is not the box's. `roomtone invite` prints the right one there.",
    )


def _job_token(call: RouteRequest) -> str:
    """What LiveKit gave the worker along with a room."""
    _worker_key(call)
    if str(_claims(call, call.box.keys.livekit_secret).get("kind")).lower() != "agent":
        raise Refusal(401, "bad_token", "Only an agent that LiveKit sent for may connect here.")
    return livekit_proxy.presented_token(call)


def _claims(call: RouteRequest, secret: str) -> dict[str, Any]:
    """Empty unless the token is signed with that secret, and in date."""
    try:
        return jwt.decode(livekit_proxy.presented_token(call), secret, ["HS256"], leeway=TOKEN_LIFE_S)
    except (jwt.InvalidTokenError, UnicodeError):
        return {}


def _path(call: RouteRequest) -> str:
    return call.request.path.removeprefix(link.LIVEKIT_PATH)


async def _relay(call: RouteRequest, token: str) -> web.StreamResponse:
    worker = livekit_proxy.client_socket(call, _SILENCE_S)
    await livekit_proxy.relay(call, worker, _path(call), token, until=partial(_keep_pinging, worker))
    await worker.close()
    return worker


async def _keep_pinging(worker: web.WebSocketResponse) -> None:
    while True:
        await asyncio.sleep(link.HEARTBEAT_S)
        await worker.ping()
