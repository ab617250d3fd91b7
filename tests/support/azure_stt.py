"""The recognition half of the Azure stand-in. It speaks the WebSocket protocol of the real SDK."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Literal

from aiohttp import WSMsgType, web

_TICKS_PER_BYTE = 10**7 / 32000
# Some of those that the real service takes.
LOCALES = {"de-DE", "en-GB", "en-US", "et-EE", "fil-PH", "fr-FR", "nb-NO", "sl-SI", "sr-RS", "sv-SE"}
LOCALES |= {"ta-IN", "zh-CN-sichuan"}


@dataclass
class Call:
    context: str = ""  # what the SDK said of the call, the locale among it
    audio: bytes = b""
    ended: bool = False
    locale: str | None = None


class AzureStt:
    """Whatever it is played, it hears the next of `phrases`, and then the last again."""

    def __init__(self) -> None:
        self.phrases = ["Describe a window."]
        self.calls: list[Call] = []
        self.fault: int | Literal["hang"] | None = None  # a number is an HTTP status
        self.refused_locales: set[str] = set()
        self.at_once = 100  # The free tier's is 1.
        self.turned_away = 0

    async def recognise(self, request: web.Request) -> web.StreamResponse:
        if isinstance(self.fault, int):
            return web.Response(status=self.fault)
        if sum(not call.ended for call in self.calls) >= self.at_once:
            self.turned_away += 1
            return web.Response(status=429)
        call = Call(locale=request.query.get("language"))
        try:
            return await self._hear(request, call)
        finally:
            call.ended = True

    async def _hear(self, request: web.Request, call: Call) -> web.StreamResponse:
        socket, request_id = web.WebSocketResponse(protocols=["USP"]), None
        phrase = self.phrases[min(len(self.calls), len(self.phrases) - 1)]
        self.calls.append(call)
        await socket.prepare(request)

        async def send(path: str, **body: object) -> None:
            head = f"X-RequestId:{request_id}\r\nContent-Type:application/json; charset=utf-8\r\nPath:{path}"
            await socket.send_str(f"{head}\r\n\r\n{json.dumps(body)}")

        async for message in socket:
            if message.type == WSMsgType.TEXT:
                call.context += message.data
                if named := re.search(r'"language":\s*"([^"]+)"', message.data):
                    call.locale = named[1]
                if call.locale and call.locale not in LOCALES - self.refused_locales:
                    await socket.close(code=1007, message=b"Invalid 'language' query parameter.")
            if message.type != WSMsgType.BINARY or call.ended:
                continue
            while self.fault == "hang":
                await asyncio.sleep(0.02)
            head_ends = 2 + int.from_bytes(message.data[:2])
            head = dict(
                line.lower().split(":", 1) for line in message.data[2:head_ends].decode().splitlines()
            )
            audio = message.data[head_ends:]
            ticks = int(len(call.audio) * _TICKS_PER_BYTE)
            if request_id is None:  # The first piece is a WAV header.
                request_id = head["x-requestid"].strip()
                await send("turn.start", context={"serviceTag": "0"})
            elif audio:
                if not call.audio and phrase:
                    await send("speech.startDetected", Offset=0)
                    await send("speech.hypothesis", Text=phrase.split()[0].lower(), Offset=0, Duration=1)
                call.audio += audio
            else:
                call.ended = True
                await send("speech.endDetected", Offset=ticks)
                status = "Success" if phrase else "NoMatch"
                await send(
                    "speech.phrase", RecognitionStatus=status, DisplayText=phrase, Offset=0, Duration=ticks
                )
                await send("speech.phrase", RecognitionStatus="EndOfDictation", Offset=ticks, Duration=0)
                await send("turn.end")
        return socket
