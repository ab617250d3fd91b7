"""Voices, which the workers hold, and personas."""

import asyncio
import base64
from typing import Literal

from aiohttp import web
from pydantic import Field

from roomtone.events import new_id
from roomtone.link import VoiceRequest, VoiceResult
from roomtone.personas import PERSONAS
from roomtone.rooms import RoomSettings
from token_server.keeping.workers import Worker
from token_server.refusal import Refusal
from token_server.routes.call import ApiCall


class DownloadBody(RoomSettings):
    voice: str = Field(min_length=1, max_length=200)


async def list_voices(call: ApiCall) -> web.Response:
    result = await _request(call.box.workers.speaking()[0], "list", RoomSettings())
    return web.json_response({"voices": [voice.model_dump() for voice in result.voices]})


async def preview(call: ApiCall) -> web.Response:
    body = await call.body(RoomSettings)
    result = await _request(call.box.workers.speaking()[0], "preview", body)
    return web.Response(body=base64.b64decode(result.wav_base64 or ""), content_type="audio/wav")


async def download(call: ApiCall) -> web.Response:
    body = await call.body(DownloadBody)
    # Any worker may be the next to speak in a room, so each needs the voice.
    await asyncio.gather(*(_request(worker, "download", body) for worker in call.box.workers.speaking()))
    return web.json_response({"voice": body.voice}, status=202)


async def personas(_: ApiCall) -> web.Response:
    listed = [{"id": key, "name": persona.name, "text": persona.text} for key, persona in PERSONAS.items()]
    return web.json_response({"personas": listed})


async def _request(
    worker: Worker, action: Literal["list", "preview", "download"], settings: RoomSettings
) -> VoiceResult:
    result = await worker.request(VoiceRequest(request_id=new_id(), action=action, settings=settings))
    if result.problem:
        raise Refusal(503 if action == "list" else 400, "voice_unavailable", result.problem)
    return result
