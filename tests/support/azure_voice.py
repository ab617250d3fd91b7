"""A stand-in for Azure Speech, on loopback. It checks the key, parses the SSML and hums. It also listens."""

import asyncio
import time
from dataclasses import dataclass
from typing import Literal, Self
from xml.etree import ElementTree

import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.azure_stt import AzureStt

KEY = "stand-in-speech-key"
HUM_HZ = 660
HUM_S = 0.6
VOICES = [
    {"ShortName": "de-AT-IngridNeural", "LocalName": "Ingrid"},
    {"ShortName": "de-DE-KatjaNeural", "LocalName": "Katja"},
    {"ShortName": "en-GB-RyanNeural", "LocalName": "Ryan", "StyleList": ["cheerful", "chat"]},
    {"ShortName": "en-US-JennyNeural", "LocalName": "Jenny"},
    {"ShortName": "nb-NO-FinnNeural", "LocalName": "Finn"},
    {"ShortName": "zh-HK-HiuMaanNeural", "LocalName": "曉曼"},
    {"ShortName": "zh-CN-XiaoxiaoNeural", "LocalName": "晓晓"},
]


@dataclass(frozen=True)
class Asked:
    text: str
    voice: str
    rate: str | None
    style: str | None


def is_hum(samples: np.ndarray, rate: int) -> bool:
    """Whether most of this sound is the stand-in's, as opposed to a voice."""
    power = np.abs(np.fft.rfft(samples)) ** 2
    near = np.abs(np.fft.rfftfreq(len(samples), 1 / rate) - HUM_HZ) < 30
    return bool(power[near].sum() > 0.7 * power.sum())


class AzureVoice:
    def __init__(self) -> None:
        self.asked: list[Asked] = []
        self.fault: int | Literal["hang", "silence", "cut"] | None = None  # a number is an HTTP status
        self.per_minute: int | None = None  # The free tier's is 20.
        self._granted_s: list[float] = []
        self.stt = AzureStt()
        app = web.Application()
        app.router.add_get("/stt/{rest:.*}", self._recognise)
        app.router.add_post("/cognitiveservices/v1", self._synthesise)
        app.router.add_get("/cognitiveservices/voices/list", self._list)
        self._server = TestServer(app, host="127.0.0.1")

    async def __aenter__(self) -> Self:
        await self._server.start_server()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._server.close()

    @property
    def settings(self) -> dict[str, str]:
        return {"AZURE_SPEECH_KEY": KEY, "AZURE_SPEECH_ENDPOINT": f"http://127.0.0.1:{self._server.port}"}

    async def _recognise(self, request: web.Request) -> web.StreamResponse:
        self._admit(request)
        return await self.stt.recognise(request)

    async def _list(self, request: web.Request) -> web.Response:
        self._admit(request)
        return web.json_response(VOICES)

    async def _synthesise(self, request: web.Request) -> web.StreamResponse:
        self._admit(request)
        assert request.headers["X-Microsoft-OutputFormat"] == "raw-24khz-16bit-mono-pcm"
        try:
            ssml = ElementTree.fromstring(await request.text())
        except ElementTree.ParseError:
            raise web.HTTPBadRequest from None
        found = {node.tag.rpartition("}")[2]: node.attrib for node in ssml.iter()}
        rate, style = found.get("prosody", {}).get("rate"), found.get("express-as", {}).get("style")
        self.asked.append(Asked("".join(ssml.itertext()), found["voice"]["name"], rate, style))
        if found["voice"]["name"] not in [voice["ShortName"] for voice in VOICES]:
            raise web.HTTPBadRequest
        if isinstance(self.fault, int):
            return web.Response(status=self.fault)
        self._granted_s = [at_s for at_s in self._granted_s if time.monotonic() - at_s < 60]
        if self.per_minute is not None and len(self._granted_s) >= self.per_minute:
            raise web.HTTPTooManyRequests
        self._granted_s.append(time.monotonic())
        if self.fault == "hang":
            await asyncio.Event().wait()
        sentences = 1 + "".join(ssml.itertext()).strip().count(". ")
        hum = 9000 * np.cos(2 * np.pi * HUM_HZ * np.arange(int(24000 * HUM_S * sentences)) / 24000)
        # Like the real one, it leaves silence at both ends.
        pcm = np.pad(hum * (self.fault != "silence"), (4800, 19200)).astype(np.int16).tobytes()
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(pcm[:20001])
        if self.fault == "cut":
            request.transport.close()
        else:
            await response.write(pcm[20001:])
        return response

    def _admit(self, request: web.Request) -> None:
        if request.headers.get("Ocp-Apim-Subscription-Key") != KEY:
            raise web.HTTPUnauthorized
