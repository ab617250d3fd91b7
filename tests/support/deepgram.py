"""A stand-in for Deepgram's two streaming sockets, on loopback."""

import asyncio
from typing import Self

import numpy as np
from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestServer

from tests.support.azure_voice import HUM_HZ, HUM_S

KEY = "stand-in-deepgram-key"


class Deepgram:
    """Each call hears the next of `phrases`; whatever it is to say, it hums."""

    def __init__(self) -> None:
        self.phrases = ["Name a dry place."]
        self.hangs_up = True  # when it is told that the sound has ended
        self.listens: list[dict[str, str]] = []
        self.speaks: list[dict[str, str]] = []
        self.said: list[str] = []
        self.open_sockets = 0
        app = web.Application(middlewares=[self._admit])
        app.add_routes([web.get("/v1/listen", self._listen), web.get("/v1/speak", self._speak)])
        self._server = TestServer(app, host="127.0.0.1")

    async def __aenter__(self) -> Self:
        await self._server.start_server()
        self.url = f"http://127.0.0.1:{self._server.port}/v1"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._server.close()

    @web.middleware
    async def _admit(self, request: web.Request, handler) -> web.StreamResponse:
        if request.headers.get("Authorization") != f"Token {KEY}":
            return web.Response(status=401)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.open_sockets += 1
        try:
            await handler((socket, dict(request.query)))
        finally:
            self.open_sockets -= 1
        return socket

    async def _listen(self, call) -> None:
        socket, query = call
        phrase = self.phrases[len(self.listens) % len(self.phrases)]
        self.listens.append(query)

        async def tell(text: str, is_final: bool) -> None:
            channel = {"alternatives": [{"transcript": text, "confidence": 0.9, "words": []}]}
            result = {"type": "Results", "metadata": {"request_id": "1"}, "channel": channel}
            await socket.send_json(result | {"is_final": is_final, "speech_final": is_final})

        async for message in socket:
            if message.type == WSMsgType.BINARY:
                await tell(phrase.split()[0], False)
            elif message.json()["type"] == "Finalize":
                await tell(phrase, True)
            elif message.json()["type"] == "CloseStream" and self.hangs_up:
                await socket.close()

    async def _speak(self, call) -> None:
        socket, query = call
        self.speaks.append(query)
        rate, text = int(query["sample_rate"]), ""
        hum = 9000 * np.cos(2 * np.pi * HUM_HZ * np.arange(int(rate * HUM_S)) / rate)
        async for message in socket:
            text += message.json().get("text", "")
            if message.json()["type"] == "Close":
                await socket.close()
            elif message.json()["type"] == "Flush" and text:
                self.said.append(text.strip())
                text = ""
                for piece in np.array_split(hum.astype(np.int16), 4):
                    await socket.send_bytes(piece.tobytes())
                    await asyncio.sleep(0)
                await socket.send_json({"type": "Flushed"})
