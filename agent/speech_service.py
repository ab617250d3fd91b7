"""Requests to an OpenAI-compatible speech server, and what its refusals mean."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import date
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from livekit.agents.utils import http_context
from pydantic import SecretStr

from roomtone import openai_models
from roomtone.backends import VARIABLE, Kind
from roomtone.logs import redact
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings


@asynccontextmanager
async def http_session() -> AsyncIterator[aiohttp.ClientSession]:
    """A room's own session, which keeps its connection open between requests; else one for the moment."""
    try:
        shared = http_context.http_session()
    except RuntimeError:
        shared = None
    if shared:
        yield shared
    else:
        async with aiohttp.ClientSession() as session:
            yield session


class SpeechService:
    def __init__(
        self,
        settings: Settings,
        kind: Kind,
        url: str | None,
        key: SecretStr | None,
        failure: Callable[[str, str], Exception],
        model: str | None,
    ) -> None:
        """`failure` makes an error from a cause and a remedy."""
        self._kind = kind
        self._variable = variable = VARIABLE[kind]
        self._failure = failure
        url = url or openai_models.OPENAI_URL
        self._url = url.removesuffix("/audio/transcriptions").removesuffix("/audio/speech")
        self._key_variable = f"{variable}_KEY"
        self.is_openai = openai_models.is_openai(self._url)
        # OpenAI's key goes to nobody else.
        if not key and self._url == openai_models.OPENAI_URL:
            key, self._key_variable = settings.openai_api_key, "OPENAI_API_KEY"
        self._key = key.get_secret_value() if key else ""
        parts = urlsplit(self._url)
        self.label = "OpenAI" if self.is_openai else f"The speech server at {parts.netloc}"
        self.model = model or openai_models.default_model(kind, self._url)
        self.local = ModelChoice(self._url, None).is_local
        self._proxy = None if self.local or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)

    @asynccontextmanager
    async def request(self, method: str, path: str, **body: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            async with (
                http_session() as session,
                # A redirect could lead off the LAN.
                session.request(
                    method,
                    self._url + path,
                    headers=headers,
                    proxy=self._proxy,
                    allow_redirects=False,
                    **body,
                ) as response,
            ):
                if response.status != 200:
                    raise self._refusal(response.status, await response.content.read(4096))
                yield response
        except aiohttp.ClientError as error:
            remedy = "Check the internet connection." if self.is_openai else self.check_the_address
            cause = "cannot be reached" if isinstance(error, aiohttp.ClientConnectorError) else "broke off"
            raise self._failure(f"{self.label} {cause}.", remedy) from error

    @property
    def check_the_address(self) -> str:
        return f"Check that it runs, and that {self._variable}_URL is its address, which often ends in /v1."

    @property
    def shutdown_notice(self) -> str | None:
        return openai_models.shutdown_notice(self._kind, self.model, self._url, date.today())

    def _refusal(self, status: int, body: bytes) -> Exception:
        if status in (401, 403):
            return self._failure(f"{self.label} refused the key.", f"Check {self._key_variable}.")
        if status == 429:
            return self._failure(f"{self.label} is out of quota.", "Wait, or raise the account's limit.")
        said = " ".join(redact(_reason(body), [self._key]).split())[:200].rstrip(".")
        cause = f"{self.label} answered HTTP {status}{f': {said}' if said else ''}."
        if status >= 500:
            return self._failure(cause, "Try again later, or see that server's log.")
        if self.shutdown_notice:
            return self._failure(cause, self.shutdown_notice)
        return self._failure(
            cause, f"Check the model and voice in {self._variable} and in the room, and {self._variable}_URL."
        )


def _reason(body: bytes) -> str:
    """From OpenAI's `error.message` or FastAPI's `detail`."""
    try:
        found = json.loads(body)
    except ValueError:
        return ""
    while found and not isinstance(found, str):
        if isinstance(found, dict):
            found = next((found[name] for name in ("message", "msg", "error", "detail") if name in found), "")
        else:
            found = found[0] if isinstance(found, list) else ""
    return found or ""
