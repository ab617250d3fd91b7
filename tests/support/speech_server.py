"""A stand-in for an OpenAI-compatible speech server, on loopback. It checks requests as OpenAI does."""

import asyncio
import io
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import soundfile
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.azure_voice import HUM_HZ, HUM_S

KEY = "stand-in-server-key"
MODELS = ("whisper-1", "tts-1", "parakeet", "kokoro")
# What is left at OpenAI itself once it has shut those down.
OPENAIS_MODELS = ("gpt-transcribe",)
Fault = int | Literal["hang", "page", "cut"] | None  # a number is an HTTP status


@dataclass(frozen=True)
class Upload:
    model: str
    language: str
    seconds: float


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": {"message": message, "type": "invalid_request_error"}}, status=status)


class SpeechServer:
    """Whatever it is played, it hears `phrase`; whatever it is to say, it hums."""

    def __init__(self) -> None:
        self.phrase = "Name a dry place."
        self.models = MODELS
        self.voices = ["alloy", "af_sky"]
        self.uploads: list[Upload] = []
        self.asked: list[dict] = []
        self.keys: list[str | None] = []
        self.hearing_fault: Fault = None
        self.voice_fault: Fault = None
        self.sound = {"samplerate": 22050, "format": "WAV", "subtype": "PCM_16"}
        app = web.Application(middlewares=[self._admit], client_max_size=25 * 2**20)
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_post("/v1/audio/speech", self._speak)
        app.router.add_get("/v1/audio/voices", self._list)
        self._server = TestServer(app, host="127.0.0.1")

    async def __aenter__(self) -> Self:
        await self._server.start_server()
        self.url = f"http://127.0.0.1:{self._server.port}/v1"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._server.close()

    @property
    def settings(self) -> dict[str, str]:
        given = {"URL": self.url, "KEY": KEY}
        return {f"ROOMTONE_{job}_{name}": value for job in ("STT", "TTS") for name, value in given.items()}

    @web.middleware
    async def _admit(self, request: web.Request, handler) -> web.StreamResponse:
        self.keys.append(sent := request.headers.get("Authorization"))
        if sent != f"Bearer {KEY}":
            return _error(401, f"Incorrect API key provided: {sent}")
        return await handler(request)

    async def _refusal(self, fault: Fault, model: str) -> web.Response | None:
        if fault == "hang":
            await asyncio.Event().wait()
        if fault == "page":
            return web.Response(text="<h1>Welcome</h1>", content_type="text/html")
        if isinstance(fault, int):
            return _error(fault, f"Something went wrong for {KEY}.")
        return None if model in self.models else _error(404, f"The model `{model}` does not exist.")

    async def _transcribe(self, request: web.Request) -> web.Response:
        form = await request.post()
        if (refusal := await self._refusal(self.hearing_fault, form["model"])) is not None:
            return refusal
        if not form["file"].filename.endswith(".wav"):
            return _error(400, "Invalid file format.")
        samples, rate = soundfile.read(form["file"].file)
        if len(samples) < rate / 10:
            return _error(400, "Audio file is too short. Minimum audio length is 0.1 seconds.")
        hint, other = "language", "languages[]"
        if form["model"].endswith("gpt-transcribe"):
            hint, other = other, hint
        if other in form:
            return _error(400, f"{other} is not supported with this model.")
        self.uploads.append(Upload(form["model"], form[hint], len(samples) / rate))
        return web.json_response({"text": f" {self.phrase}\n"})

    async def _list(self, _: web.Request) -> web.Response:
        return web.json_response({"voices": self.voices})

    async def _speak(self, request: web.Request) -> web.StreamResponse:
        self.asked.append(body := await request.json())
        if (refusal := await self._refusal(self.voice_fault, body["model"])) is not None:
            return refusal
        if body["voice"] not in self.voices:
            return web.json_response({"detail": [{"msg": f"No voice {body['voice']}"}]}, status=422)
        rate, file = self.sound["samplerate"], io.BytesIO()
        hum = 0.3 * np.cos(2 * np.pi * HUM_HZ * np.arange(int(rate * HUM_S)) / rate)
        soundfile.write(file, np.pad(hum, rate // 5), **self.sound)
        data = bytearray(file.getvalue())
        if self.sound["format"] == "WAV":  # A streamed file does not know its length.
            size_at = data.index(b"data") + 4
            data[4:8] = data[size_at : size_at + 4] = b"\xff" * 4
        response = web.StreamResponse(headers={"Content-Type": f"audio/{self.sound['format'].lower()}"})
        await response.prepare(request)
        await response.write(data[:1001])
        if self.voice_fault == "cut":
            request.transport.close()
        else:
            await response.write(data[1001:])
        return response
