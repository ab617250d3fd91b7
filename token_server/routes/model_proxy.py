"""Lends the box's language model to a joined worker. It may be on loopback, and its key stays here."""

import asyncio
from http import HTTPStatus

import aiohttp
from aiohttp import web

from roomtone import link
from roomtone.errors import SetupError
from roomtone.model_record import running_choice
from token_server.refusal import Refusal
from token_server.routes.call import RouteRequest
from token_server.routes.joined import check_key

# The worker has deadlines of its own, and hangs up when one passes.
_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=3)
_HANG_UP_CHECK_S = 0.05
_HEADERS_PASSED_BACK = ("Content-Type", "Retry-After")


async def ask(call: RouteRequest) -> web.StreamResponse:
    check_key(call)
    # Most speculative requests are dropped, and the model must not go on with them.
    passing, hung_up = asyncio.create_task(_pass_on(call)), asyncio.create_task(_hung_up(call.request))
    try:
        await asyncio.wait([passing, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not passing.done():
            raise ConnectionResetError
        return passing.result()
    finally:
        passing.cancel()
        hung_up.cancel()


async def _hung_up(request: web.Request) -> None:
    while request.transport:
        await asyncio.sleep(_HANG_UP_CHECK_S)


async def _pass_on(call: RouteRequest) -> web.StreamResponse:
    request, response = call.request, web.StreamResponse()
    try:
        choice = await running_choice(call.box.settings)
    except SetupError as error:
        raise Refusal(503, "no_model", str(error)) from None
    path, base = request.path.removeprefix(link.MODEL_PATH), choice.url.rstrip("/")
    url = base + path.removeprefix("/v1") if path.startswith("/v1/") else base.removesuffix("/v1") + path
    headers = {"Content-Type": "application/json"}
    if choice.key:
        headers["Authorization"] = f"Bearer {choice.key}"
    body = await request.clone(client_max_size=link.MAX_MESSAGE_BYTES).read()
    try:
        async with call.box.to_livekit.request(
            request.method, url, data=body or None, headers=headers, timeout=_TIMEOUT
        ) as model:
            if model.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                # Not the server's own words, which may quote the key.
                raise Refusal(model.status, "model_refused", "The model's server refuses the box's key.")
            response.set_status(model.status)
            response.headers.update({n: model.headers[n] for n in _HEADERS_PASSED_BACK if n in model.headers})
            await response.prepare(request)
            async for chunk in model.content.iter_any():
                if choice.key and (not model.ok or b'"error"' in chunk):
                    chunk = chunk.replace(choice.key.encode(), b"***")
                await response.write(chunk)
    except (aiohttp.ClientError, TimeoutError):
        if not response.prepared:
            raise Refusal(502, "model_down", "The box cannot reach its language model.") from None
        if request.transport:
            request.transport.close()  # Or a reply that broke off would look whole.
    return response
