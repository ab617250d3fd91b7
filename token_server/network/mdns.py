"""Answers to `roomtone.local` on the LAN. It is a convenience, so no failure here stops the server."""

import logging

from zeroconf import AddressResolver, Error, ServiceInfo  # type: ignore[attr-defined]
from zeroconf.asyncio import AsyncZeroconf

from token_server.network.authority import as_ip
from token_server.network.site import MDNS_NAME

_SERVICE = "_https._tcp.local."
_LISTEN_FOR_RIVAL_MS = 1000

log = logging.getLogger(__name__)


class Announcer:
    def __init__(self, port: int) -> None:
        self._port = port
        self._address: str | None = None
        self._zeroconf: AsyncZeroconf | None = None

    async def announce(self, address: str) -> None:
        """Announces on that address's interface only. On loopback it opens no socket."""
        if address == self._address:
            return
        await self.aclose()
        self._address = address
        ip = as_ip(address)
        if ip is None or ip.is_loopback:
            return
        try:
            self._zeroconf = AsyncZeroconf(interfaces=[address])
            if rival := await self._rival(self._zeroconf, address):
                log.warning("%s is taken by %s. Use this box's address, %s.", MDNS_NAME, rival, address)
                return
            service = ServiceInfo(
                _SERVICE, f"roomtone.{_SERVICE}", self._port, server=f"{MDNS_NAME}.", addresses=[ip.packed]
            )
            await self._zeroconf.async_register_service(service, allow_name_change=True)
        except (OSError, RuntimeError, Error) as error:
            log.warning("Cannot announce %s (%s). Use this box's address, %s.", MDNS_NAME, error, address)

    async def aclose(self) -> None:
        zeroconf, self._zeroconf = self._zeroconf, None
        if zeroconf:
            await zeroconf.async_close()

    @staticmethod
    async def _rival(zeroconf: AsyncZeroconf, address: str) -> str | None:
        resolver = AddressResolver(f"{MDNS_NAME}.")
        await resolver.async_request(zeroconf.zeroconf, _LISTEN_FOR_RIVAL_MS)
        return next((found for found in resolver.parsed_addresses() if found != address), None)
