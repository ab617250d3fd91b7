"""HTTP to an OpenAI-compatible server.

LiveKit's OpenAI plug-in drops reasoning, finish reasons and the bodies of errors inside a stream, and strips
one spelling of thoughts before anyone can look. Telling one fault from another needs all of those.
"""

import asyncio
import contextlib
import os
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from agent.llm.chunks import Delta, delta_in, error_in, field, is_error, parsed
from agent.llm.faults import ErrorKind, ModelError, fault_of
from agent.llm.request import Body

_CONNECT_S = 3.0
_QUESTION_S = 4.0  # for what needs no generation
# A connection can be used again only once its response is read to the end, which follows the last token
# at once or never.
_DRAIN_S = 0.1
# People pause for minutes between turns, and a new TLS connection costs two round trips.
_KEEP_ALIVE_S = 300.0
_MAX_DOCUMENT_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Listing:
    models: tuple[str, ...]
    answers_to_any_name: bool

    def offers(self, model: str) -> bool:
        plain = {name.lower().removeprefix("models/").removesuffix(":latest") for name in self.models}
        return (
            self.answers_to_any_name or model.lower().removeprefix("models/").removesuffix(":latest") in plain
        )

    def first_chat_model(self) -> str | None:
        other_kinds = ("embed", "rerank", "whisper", "tts", "minilm", "bge-")
        return next((name for name in self.models if not any(k in name.lower() for k in other_kinds)), None)


class Endpoint:
    """Every method raises ModelError. Belongs to the event loop that first uses it."""

    def __init__(self, url: str, key: str | None) -> None:
        parts = urlsplit(url)
        self.host = parts.netloc.rpartition("@")[2]
        self._url = url.rstrip("/")
        self._key = key
        self._secrets = [secret for secret in (key, parts.password) if secret]
        self._session: aiohttp.ClientSession | None = None

    async def stream(self, body: Body) -> AsyncGenerator[Delta, None]:
        """Ends after a finished delta. Closing it sooner drops the connection, which stops the server."""
        async with self._request("POST", f"{self._url}/chat/completions", body) as response:
            if response.content_type in ("application/json", "text/html"):
                lines = _whole_or_lines(await _read(response))
            else:
                lines = _lines(response)
            async with contextlib.aclosing(lines):
                event, understood = b"", False
                async for line in lines:
                    name, _, data = (b"data", b"", line) if line[:1] in b"{[" else line.partition(b":")
                    if name == b"event":
                        event = data.strip()
                    if name not in (b"data", b"error") or not data.strip():
                        continue
                    understood, document = True, parsed(data)
                    if b"error" in (name, event) or is_error(document):
                        raise self._error(200, document or data.decode(errors="replace"))
                    delta = Delta(finished=True) if data.strip() == b"[DONE]" else delta_in(document)
                    yield delta
                    if delta.finished:
                        break
                else:
                    is_page = response.content_type == "text/html" and not understood
                    raise ModelError(ErrorKind.NOT_AN_API if is_page else ErrorKind.BROKE_OFF)
            with contextlib.suppress(TimeoutError, aiohttp.ClientError):
                async with asyncio.timeout(_DRAIN_S):
                    await _read(response)

    async def listing(self) -> Listing:
        document = await self._ask("GET", f"{self._url}/models")
        if not isinstance(document, list) and not (isinstance(document, dict) and "data" in document):
            raise ModelError(ErrorKind.NOT_AN_API)
        entries = document if isinstance(document, list) else document["data"] or []
        names = tuple(name for entry in entries if isinstance(name := field(entry, "id"), str))
        return Listing(names, len(names) == 1 and field(entries[0], "owned_by") == "llamacpp")

    async def has_chat_route(self) -> bool:
        """Asks with nothing to answer: a chat API complains of that, and anything else of the path."""
        try:
            return await self._ask("POST", f"{self._url}/chat/completions", {}) is not None
        except ModelError as error:
            return error.fault is not ErrorKind.NOT_AN_API

    async def declares(self, model: str, capability: str) -> bool | None:
        """Ollama's word on it, or None from any other server. Ollama can drop a picture without a refusal."""
        try:
            shown = await self._ask("POST", f"{self._url.removesuffix('/v1')}/api/show", {"model": model})
        except ModelError:
            return None
        capabilities = field(shown, "capabilities")
        return capability in capabilities if isinstance(capabilities, list) else None

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def _ask(self, method: str, url: str, body: Body | None = None) -> Any:
        try:
            async with asyncio.timeout(_QUESTION_S), self._request(method, url, body) as response:
                return parsed(await _read(response))
        except TimeoutError:
            raise ModelError(ErrorKind.UNREACHABLE, "it does not answer") from None

    @contextlib.asynccontextmanager
    async def _request(
        self, method: str, url: str, body: Body | None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=_KEEP_ALIVE_S),
            timeout=aiohttp.ClientTimeout(total=None, connect=_CONNECT_S),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
        )
        try:
            response = await self._session.request(method, url, json=body)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise ModelError(ErrorKind.UNREACHABLE, _why_unreachable(error)) from None
        try:
            async with response:
                if response.status >= 300:
                    data = await _read(response)
                    text = "" if response.content_type == "text/html" else data.decode(errors="replace")
                    raise self._error(
                        response.status, parsed(data) or text, response.headers.get("Retry-After")
                    )
                yield response
        except aiohttp.ClientError:
            raise ModelError(ErrorKind.BROKE_OFF) from None

    def _error(self, status: int, document: Any, retry_after: str | None = None) -> ModelError:
        own_status, wording = error_in(document)
        fault = fault_of(own_status if status == 200 and own_status else status, wording[:2000])
        for secret in self._secrets:
            wording = wording.replace(secret, "***")
        # These quote a part of the key, or only the name that we sent.
        detail = (
            "" if fault in (ErrorKind.KEY, ErrorKind.NOT_FOUND) else wording.strip() or f"status {status}"
        )
        return ModelError(
            fault, detail, float(retry_after) if retry_after and retry_after.isdecimal() else None
        )


def _why_unreachable(error: Exception) -> str:
    """In our own words, since aiohttp's can hold the address with its password."""
    if isinstance(error, aiohttp.ClientSSLError):
        return "it does not speak TLS, or its certificate is not trusted"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name is not known"
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, ValueError):
        return "the address or the key holds characters that cannot be sent"
    return os.strerror(error.errno).lower() if isinstance(error, OSError) and error.errno else "it hung up"


async def _read(response: aiohttp.ClientResponse) -> bytes:
    data = b""
    while len(data) < _MAX_DOCUMENT_BYTES and (more := await response.content.readany()):
        data += more
    return data


async def _lines(response: aiohttp.ClientResponse) -> AsyncGenerator[bytes, None]:
    rest = b""
    while data := await response.content.readany():
        *lines, rest = (rest + data).split(b"\n")
        if len(rest) > _MAX_DOCUMENT_BYTES:
            raise ModelError(ErrorKind.NOT_AN_API)
        for line in lines:
            yield line.strip()
    yield rest.strip()


async def _whole_or_lines(data: bytes) -> AsyncGenerator[bytes, None]:
    """Some servers ignore `stream` and send one document. Others stream under the wrong content type."""
    for line in [data] if parsed(data) else data.splitlines():
        yield line.strip()
