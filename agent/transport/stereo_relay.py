"""Passes one agent's signalling on to LiveKit, and marks its music track as stereo on the way.

LiveKit agrees to stereo only for a track that is announced so, and the SDK has no way to do that.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import aiohttp
from aiohttp import web
from livekit.agents import JobContext
from livekit.protocol import models, rtc
from yarl import URL

from roomtone.media import MUSIC_TRACK
from roomtone.settings import LOOPBACK

_CLOSE_WAIT_S = 0.2

Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


class StereoRelay:
    async def stand_before(self, job: JobContext) -> None:
        """Call it before the job connects."""
        info = job._info  # noqa: SLF001 It has no public way to take another address.
        self._livekit = URL(info.url)
        self._runner = web.ServerRunner(
            web.Server(self._relay, access_log=None, max_line_size=32 * 1024), shutdown_timeout=_CLOSE_WAIT_S
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, LOOPBACK, 0).start()
        info.url = f"ws://{LOOPBACK}:{self._runner.addresses[0][1]}"

    async def aclose(self) -> None:
        await self._runner.cleanup()

    async def _relay(self, request: web.BaseRequest) -> web.StreamResponse:
        agent = web.WebSocketResponse(compress=False, timeout=_CLOSE_WAIT_S)
        if not (request.path in ("/rtc", "/rtc/v1") and agent.can_prepare(request)):
            return web.Response(status=404 if agent.can_prepare(request) else 503)
        url = self._livekit.with_path(self._livekit.path.rstrip("/") + request.path).with_query(request.query)
        headers = {name: request.headers[name] for name in ["Authorization"] if name in request.headers}
        patience = aiohttp.ClientWSTimeout(ws_close=_CLOSE_WAIT_S)
        try:
            async with (
                aiohttp.ClientSession() as http,
                http.ws_connect(url, headers=headers, timeout=patience) as livekit,
            ):
                await agent.prepare(request)
                pumps = [
                    asyncio.create_task(_pump(agent, livekit, _marked)),
                    asyncio.create_task(_pump(livekit, agent, bytes)),
                ]
                try:
                    await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    for pump in pumps:
                        pump.cancel()
        except aiohttp.WSServerHandshakeError as refusal:  # On a 404 the SDK tries the older protocol.
            return web.Response(status=refusal.status)
        except (aiohttp.ClientError, OSError):
            return agent if agent.prepared else web.Response(status=503)
        return agent


async def _pump(source: Socket, sink: Socket, change: Callable[[bytes], bytes]) -> None:
    with suppress(ConnectionError):
        async for message in source:
            if message.type is aiohttp.WSMsgType.BINARY:
                await sink.send_bytes(change(message.data))


def _marked(message: bytes) -> bytes:
    request = rtc.SignalRequest.FromString(message)
    if request.add_track.name != MUSIC_TRACK:
        return message
    request.add_track.audio_features.append(models.AudioTrackFeature.TF_STEREO)
    return bytes(request.SerializeToString())
