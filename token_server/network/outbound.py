"""Requests to addresses that others have supplied. None may reach the LAN or the box, by any redirect."""

import ipaddress
import socket
from contextvars import ContextVar

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

_is_trusted = ContextVar("is_trusted", default=False)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class NotPublic(aiohttp.ClientError):
    pass


def _require_public(host: str) -> None:
    address = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    if not address.is_global or address.is_multicast:
        raise NotPublic("it points into a private network")


class _Connector(aiohttp.TCPConnector):
    """It checks the very addresses that it connects to, so a name cannot change its mind in between."""

    async def _resolve_host(self, host: str, port: int, traces: object = None) -> list[ResolveResult]:
        found = await super()._resolve_host(host, port)
        for one in found if not _is_trusted.get() else ():
            try:
                _require_public(one["host"])
            except ValueError:  # Such as 2130706433, which only the system takes for an address.
                raise NotPublic("its host is no plain address") from None
        return found


def outbound(trusted: str | None, timeout: aiohttp.ClientTimeout) -> aiohttp.ClientSession:
    """`trusted` is an address that the household gave itself. Its own origin may be anywhere."""
    origin = URL(trusted).origin() if trusted else None

    async def note_origin(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        _is_trusted.set(request.url.origin() == origin)
        return await send(request)

    return aiohttp.ClientSession(
        connector=_Connector(family=socket.AF_UNSPEC),
        middlewares=(note_origin,),
        timeout=timeout,
        headers={"User-Agent": "roomtone"},
        cookie_jar=aiohttp.DummyCookieJar(),
    )
