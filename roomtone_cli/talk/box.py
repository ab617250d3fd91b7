"""The box's HTTP API, as a device calls it: with the owner's key on the box itself, else with a cookie."""

import ssl
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from roomtone.client import Json, Refused, Unreachable
from roomtone.errors import SetupError

_TIMEOUT = aiohttp.ClientTimeout(total=10, sock_connect=3)


class Untrusted(SetupError):
    """The certificate is not the box's."""


@dataclass(frozen=True)
class Box:
    origin: str
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    # The only authority that is trusted. With none, the system's are.
    ca_pem: str | None = None
    verifies: bool = True
    if_unreachable: str = "Check that roomtone runs there. If its address has changed, give --server."
    if_unknown: str = "Run `roomtone pair` on the box, and give its link to `roomtone talk --pair`."

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        response = await self.request(method, path, body)
        try:
            return dict(await response.json())
        except (aiohttp.ContentTypeError, ValueError, TypeError):
            raise self._another_program() from None

    async def request(self, method: str, path: str, body: Json | None = None) -> aiohttp.ClientResponse:
        """A response that has succeeded and been read. Raises Unreachable, Untrusted or Refused."""
        tls: Any = ssl.create_default_context(cadata=self.ca_pem) if self.ca_pem else self.verifies
        try:
            async with (
                aiohttp.ClientSession(timeout=_TIMEOUT, headers=self.headers) as http,
                http.request(method, self.origin + path, json=body, ssl=tls, allow_redirects=False) as answer,
            ):
                await answer.read()
        except aiohttp.ClientConnectorCertificateError as error:
            cause = getattr(error.certificate_error, "verify_message", "it cannot be verified")
            raise Untrusted(
                f"The certificate of {self.origin} is not trusted ({cause}). Check this machine's clock. "
                "If the box was set up anew, pair again with the link that `roomtone pair` prints."
            ) from None
        except (aiohttp.ClientError, TimeoutError, UnicodeError):
            raise Unreachable(f"roomtone does not answer at {self.origin}. {self.if_unreachable}") from None
        if answer.status < 300:
            return answer
        try:
            refusal = (await answer.json())["error"]
            code, message = refusal["code"], refusal["message"]
        except (aiohttp.ContentTypeError, ValueError, KeyError, TypeError):
            raise self._another_program() from None
        if answer.status == 401:
            message = f"The box at {self.origin} does not know this device. {self.if_unknown}"
        raise Refused(answer.status, code, message)

    def _another_program(self) -> Unreachable:
        return Unreachable(f"Something other than roomtone answers at {self.origin}. {self.if_unreachable}")
