"""OpenAI, or any speech server modelled on it, through livekit-plugins-openai."""

import re
from contextlib import AsyncExitStack
from datetime import date
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from livekit.agents import APIStatusError
from livekit.plugins.openai import STT, TTS

from agent.services.speech import SpeechService, plain
from roomtone import backends, openai_models
from roomtone.settings import Settings


class OpenAIService(SpeechService):
    def __init__(self, kind: backends.Kind, settings: Settings, model: str | None) -> None:
        row = backends.find(kind, "openai")
        assert row and row.address
        url = backends.value_of(settings, row.address) or openai_models.OPENAI_URL
        self._url = url = url.removesuffix("/audio/transcriptions").removesuffix("/audio/speech")
        super().__init__(row, settings, model := model or openai_models.default_model(kind, url))
        self.is_openai = openai_models.is_openai(url)
        self.label = "OpenAI" if self.is_openai else f"The speech server at {urlsplit(url).netloc}"
        self.key_variable = f"{self.variable}_KEY"
        # OpenAI's key goes to nobody else.
        if not backends.value_of(settings, self.key_variable) and url == openai_models.OPENAI_URL:
            self.key_variable = "OPENAI_API_KEY"
        self._key = plain(backends.value_of(settings, self.key_variable))
        self._secrets = [self._key]
        self.check_the_address = (
            "Check the internet connection."
            if self.is_openai
            else f"Check that it runs, and that {row.address} is its address, which often ends in /v1."
        )
        self.check_the_request = openai_models.shutdown_notice(kind, model, url, date.today()) or (
            f"Check the model and voice in {self.variable} and in the room, and {row.address}."
        )

    def client(self) -> openai.AsyncClient:
        """The plug-in's own would follow a redirect, or use a proxy, off the LAN."""
        http = httpx2.AsyncClient(
            trust_env=not self.local,
            limits=httpx2.Limits(keepalive_expiry=120),
            event_hooks={"request": [self._on_request], "response": [_on_response]},
        )
        return _Client(base_url=self._url, api_key=self._key or "none", max_retries=0, http_client=http)

    def explain(self, error: Exception) -> tuple[str, str]:
        if isinstance(error, APIStatusError):
            return super().explain(error)
        cause = "sent no transcript" if self._row.kind == "hearing" else "sent text, not sound"
        origin: BaseException | None = error
        while origin:
            if isinstance(origin, httpx2.TransportError):
                cause = "cannot be reached" if isinstance(origin, httpx2.ConnectError) else "broke off"
            origin = origin.__cause__
        return f"{self.label} {cause}.", self.check_the_address

    def _make(self, closing: AsyncExitStack, **chosen: Any) -> Any:
        closing.push_async_callback((client := self.client()).close)
        if self._row.kind == "hearing":
            return STT(client=client, model=str(self.model), use_realtime=False, **chosen)
        # Told no format that it knows, the framework looks at the sound. Its WAV reader takes only 16 bits.
        return TTS(
            client=client,
            model=str(self.model),
            voice=chosen["voice"],
            speed=chosen["rate"],
            response_format="any",
        )

    async def _on_request(self, request: httpx2.Request) -> None:
        if not self._key:
            del request.headers["Authorization"]


class _Client(openai.AsyncClient):
    async def post(self, path: str, **request: Any) -> Any:
        """Asks only for what every server has. WAV says what its sample rate is; raw PCM does not."""
        body = request["body"]
        body["response_format"] = "wav" if path.endswith("/speech") else "json"
        body.pop("stream_format", None)
        # The plug-in knows that these take a list, but not under a gateway's prefix.
        if re.search("/gpt-(live-)?transcribe", body["model"]):
            body["languages"] = [body.pop("language")]
        request["options"]["timeout"] = None  # The engines have their own.
        return await super().post(path, **request)


async def _on_response(response: httpx2.Response) -> None:
    if response.is_success and response.url.path.endswith("/speech"):
        if response.headers.pop("content-type", "").startswith(("text/", "application/json")):
            raise ValueError("It is no sound.")
        response.headers.setdefault("x-request-id", "none")  # Or the framework warns of every clause.
