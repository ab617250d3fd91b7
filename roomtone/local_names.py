"""Resolves names such as homeassistant.local where the system cannot: in a container, or with no avahi."""

import asyncio
import contextlib
import functools
import logging
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar
from urllib.parse import urlsplit

# The system goes first, for /etc/hosts and a LAN whose DNS has such names. But with the internet down, a
# router's DNS can take ten seconds to say that it does not know one.
SYSTEM_HEAD_START_S = 0.3
# Time for three questions. A responder answers at most once a second, and Wi-Fi loses multicast.
ANSWER_WITHIN_S = 3.0
# Shorter than a responder's usual 120 s, so that a machine's new address is soon found.
REMEMBER_S = 30.0
ASK_AGAIN_S = 10.0

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")
_remembered: dict[str, tuple[str, float]] = {}


def resolve_local_names() -> None:
    """From now on, for every client in this process. They all end in this one function."""
    if not hasattr(socket.getaddrinfo, "__wrapped__"):
        socket.getaddrinfo = _with_mdns(socket.getaddrinfo)


async def for_native_code(url: str) -> str:
    """The URL with an address in place of a name that only we can resolve. It waits for that machine.

    LiveKit's server and client ask only the system. With TLS the name stays, since the certificate is for it.
    """
    parts = urlsplit(url)
    if parts.scheme not in ("ws", "redis") or not (name := _local_name(parts.hostname)):
        return url
    while True:
        try:
            await asyncio.to_thread(socket.getaddrinfo, name, None)
            break
        except OSError:
            log.warning("No machine answers to %s. Start it, or use its address. Asking again.", name)
            await asyncio.sleep(ASK_AGAIN_S)
    if name not in _remembered:
        return url
    login, at, _ = parts.netloc.rpartition("@")
    port = f":{parts.port}" if parts.port else ""
    return parts._replace(netloc=f"{login}{at}{_remembered[name][0]}{port}").geturl()


def _with_mdns(system: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(system)
    def getaddrinfo(
        host: str | bytes | None, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
    ) -> Any:
        def look_up(target: str | bytes | None) -> Any:
            return system(target, port, family, type, proto, flags)

        name = _local_name(host)
        if not name or family == socket.AF_INET6 or flags & socket.AI_NUMERICHOST:
            return look_up(host)
        if (known := _remembered.get(name)) and time.monotonic() < known[1]:
            return look_up(known[0])
        by_system = _in_a_thread(lambda: look_up(host))
        if wait([by_system], SYSTEM_HEAD_START_S).done and not by_system.exception():
            return by_system.result()
        # The caller's thread may be running an event loop already.
        if not (address := _in_a_thread(lambda: asyncio.run(_ask_the_lan(name))).result()):
            return by_system.result()
        _remembered[name] = address, time.monotonic() + REMEMBER_S
        return look_up(address)

    return getaddrinfo


def _local_name(host: str | bytes | None) -> str | None:
    name = (host.decode(errors="replace") if isinstance(host, bytes) else host or "").lower().rstrip(".")
    return name if name.endswith(".local") else None


async def _ask_the_lan(name: str) -> str | None:
    from zeroconf import AddressResolverIPv4, DNSQuestionType, Error  # type: ignore[attr-defined]
    from zeroconf.asyncio import AsyncZeroconf

    with contextlib.suppress(OSError, RuntimeError, Error):  # no network, or a name that mDNS cannot carry
        async with AsyncZeroconf() as lan:
            resolver = AddressResolverIPv4(f"{name}.")
            # A unicast answer could go to another program that shares the port, such as the host's avahi.
            await resolver.async_request(lan.zeroconf, ANSWER_WITHIN_S * 1000, DNSQuestionType.QM)
            return next(iter(resolver.parsed_addresses()), None)
    return None


def _in_a_thread(work: Callable[[], _Result]) -> Future[_Result]:
    """Not an executor's, for which the process would wait at its end."""
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="local name", daemon=True).start()
    return outcome
