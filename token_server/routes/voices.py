"""Voices, which the workers hold, and personas."""

import asyncio
import base64
from contextlib import suppress
from typing import Literal

from aiohttp import web
from pydantic import Field

from roomtone.events import new_id
from roomtone.link import VoiceRequest, VoiceResult
from roomtone.personas import PERSONAS
from roomtone.rooms import RoomSettings
from token_server.dispatch.workers import Worker, Workers
from token_server.refusal import Refusal
from token_server.routes.call import ApiRequest

# A worker answers from memory. One that takes longer is hung, and must not hold up the change.
CHECK_WAIT_S = 2.0


class DownloadBody(RoomSettings):
    voice: str = Field(min_length=1, max_length=200)


async def list_voices(call: ApiRequest) -> web.Response:
    result = await _request(call.box.workers.speaking()[0], "list", RoomSettings())
    return web.json_response({"voices": [voice.model_dump() for voice in result.voices]})


async def preview(call: ApiRequest) -> web.Response:
    body = await call.body(RoomSettings)
    result = await _request(call.box.workers.speaking()[0], "preview", body)
    return web.Response(body=base64.b64decode(result.wav_base64 or ""), content_type="audio/wav")


async def download(call: ApiRequest) -> web.Response:
    body = await call.body(DownloadBody)
    # Any worker may be the next to speak in a room, so each needs the voice.
    await asyncio.gather(*(_request(worker, "download", body) for worker in call.box.workers.speaking()))
    return web.json_response({"voice": body.voice}, status=202)


async def check_voice(workers: Workers, voice: str) -> None:
    """Refuses a voice that a worker does not know. With none to ask, any is taken."""
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(CHECK_WAIT_S):
                await _request(workers.speaking()[0], "check", RoomSettings(voice=voice))
    except Refusal as refusal:
        if refusal.code == "voice_unavailable":
            raise


async def personas(_: ApiRequest) -> web.Response:
    listed = [{"id": key, "name": persona.name, "text": persona.text} for key, persona in PERSONAS.items()]
    return web.json_response({"personas": listed})


async def _request(
    worker: Worker, action: Literal["list", "preview", "download", "check"], settings: RoomSettings
) -> VoiceResult:
    result = await worker.request(VoiceRequest(request_id=new_id(), action=action, settings=settings))
    if result.problem:
        raise Refusal(503 if action == "list" else 400, "voice_unavailable", result.problem)
    return result
