"""Passes a request that has been checked on to LiveKit, whose own port stays on loopback."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp
from aiohttp import web
from yarl import URL

from token_server.callers import bearer_token
from token_server.dispatch.rules import OBSTACLES
from token_server.refusal import Refusal
from token_server.routes.call import RouteRequest

_MESSAGE_BYTES = 1024 * 1024
_CLOSE_WAIT_S = 1.0

Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


def presented_token(call: RouteRequest) -> str:
    return bearer_token(call.request) or call.request.query.get("access_token", "")


def client_socket(call: RouteRequest, silence_s: float | None = None) -> web.WebSocketResponse:
    """With `silence_s`, it ends when nothing has come for that long."""
    client = web.WebSocketResponse(
        max_msg_size=_MESSAGE_BYTES, timeout=_CLOSE_WAIT_S, receive_timeout=silence_s, compress=False
    )
    if not client.can_prepare(call.request):
        raise Refusal(400, "bad_request", "This route is a WebSocket. Connect with a LiveKit client.")
    return client


async def relay(
    call: RouteRequest,
    client: web.WebSocketResponse,
    path: str,
    token: str,
    until: Callable[[], Awaitable[None]],
) -> None:
    """Returns when either side hangs up, or `until` does. The caller closes `client`."""
    try:
        livekit = await call.box.to_livekit.ws_connect(
            _upstream(call, path),
            headers=_headers(call, token),
            timeout=aiohttp.ClientWSTimeout(ws_close=_CLOSE_WAIT_S),
        )
    except aiohttp.WSServerHandshakeError as error:
        raise _refused_by_livekit(error.status) from None
    except (aiohttp.ClientError, TimeoutError):
        raise livekit_down() from None
    async with livekit:
        await client.prepare(call.request)
        tasks = [
            asyncio.ensure_future(job) for job in (_pump(client, livekit), _pump(livekit, client), until())
        ]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def validate(call: RouteRequest, path: str, token: str) -> web.Response:
    """A client asks this after a failed connection, to learn why."""
    try:
        async with call.box.to_livekit.get(_upstream(call, path), headers=_headers(call, token)) as answer:
            if not answer.ok:
                raise _refused_by_livekit(answer.status)
    except (aiohttp.ClientError, TimeoutError):
        raise livekit_down() from None
    return web.Response(text="success")


def livekit_down() -> Refusal:
    return Refusal(503, "livekit_down", " ".join(OBSTACLES["livekit_down"]), retry_after_s=1)


def _headers(call: RouteRequest, token: str) -> dict[str, str]:
    """They hold the token that was checked, and no other."""
    headers = {"Authorization": f"Bearer {token}"}
    # LiveKit works around the faults of some browsers.
    if (browser := call.request.headers.get("User-Agent", "")).isascii() and browser.isprintable():
        headers["User-Agent"] = browser
    return headers


def _upstream(call: RouteRequest, path: str) -> URL:
    base = URL(call.box.settings.livekit_ws_url)
    # The query is built anew, so that LiveKit cannot read in it anything that was not seen here.
    query = [(name, value) for name, value in call.request.query.items() if name != "access_token"]
    return (
        base.with_scheme("https" if base.scheme in ("wss", "https") else "http")
        .with_path(base.path.rstrip("/") + path)
        .with_query(query)
    )


async def _pump(source: Socket, sink: Socket) -> None:
    with suppress(ConnectionError, TimeoutError):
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
