"""Ports, the address that phones are given, and the firewall."""

import asyncio
import socket

import aiohttp

from roomtone.address import in_url, lan_address
from roomtone.advice import under_compose
from roomtone.errors import SetupError
from roomtone.settings import LOOPBACK, Settings
from roomtone_cli import firewall as firewalls
from roomtone_cli.doctor.finding import Finding, failed, failed_with, ok, skipped, warning
from roomtone_cli.ports import all_ports, require_free, server_ports

_CONNECT_S = 3.0
_SET_HOST = (
    "Set ROOMTONE_HOST to this box's address on the phones' network, or unset it to have that detected."
)


async def ports(settings: Settings, *, running: bool, livekit_running: bool) -> Finding:
    if running:
        own = server_ports(settings)
        for port in own:
            if not await _accepts(LOOPBACK, port.number):
                cause = f"roomtone runs, but nothing listens on port {port}."
                return failed("ports", cause, f"Restart it, or give this command the same {port.variable}.")
        return ok("ports", f"roomtone listens on {' and '.join(map(str, own))}.")
    wanted = server_ports(settings) if livekit_running else all_ports(settings)
    try:
        require_free(wanted)
    except SetupError as error:
        return failed_with("ports", error)
    return ok("ports", f"These are free: {', '.join(map(str, wanted))}.")


async def _accepts(host: str, port: int) -> bool:
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(host, port), _CONNECT_S)
    except OSError:
        return False
    writer.close()
    return True


async def address(settings: Settings, *, running: bool) -> Finding:
    host = lan_address(settings)
    if settings.loopback_only:
        return warning("address", f"ROOMTONE_HOST is {LOOPBACK}, so only this box can join.", _SET_HOST)
    if host == LOOPBACK:
        return failed("address", "This box is on no network.", f"Connect it to the LAN. {_SET_HOST}")
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    except OSError:
        return failed("address", f"The name {host} does not resolve.", f"Add it to your DNS. {_SET_HOST}")
    is_own = any(_can_bind(family, place) for family, _, _, _, place in found)
    if running:
        if problem := await health_problem(f"http://{in_url(host)}:{settings.http_port}"):
            remedy = "Open that port in the firewall, and restart roomtone." if is_own else _SET_HOST
            return failed("address", problem, remedy)
        return ok("address", f"roomtone answers at {host}.")
    if is_own:
        return ok("address", f"{host} is this box.")
    return failed(
        "address", f"{host} is not an address of this box.", f"Unless it is forwarded here: {_SET_HOST}"
    )


def _can_bind(family: socket.AddressFamily, place: tuple[object, ...]) -> bool:
    try:
        with socket.socket(family) as probe:
            probe.bind(place)
    except OSError:
        return False
    return True


async def health_problem(origin: str) -> str | None:
    """Why roomtone cannot be reached at that origin, if it cannot."""
    try:
        timeout = aiohttp.ClientTimeout(total=_CONNECT_S)
        async with aiohttp.request("GET", f"{origin}/healthz", timeout=timeout) as response:
            if "parts" in await response.json():
                return None
    except aiohttp.ClientSSLError:
        return f"The certificate of {origin} is not trusted here."
    except (aiohttp.ClientConnectionError, TimeoutError):
        return f"Nothing answers at {origin}."
    except (aiohttp.ClientError, ValueError, TypeError):
        pass
    return f"What answers at {origin} is not roomtone, or does not go by that name."


def firewall(settings: Settings) -> Finding:
    if settings.loopback_only:
        return skipped("firewall", "Nothing listens beyond this box.")
    active = firewalls.active_firewalls()
    needed, *commands = firewalls.advice_for(settings, active)
    if under_compose():
        return skipped("firewall", " ".join([needed, *commands]))
    if not active:
        return ok("firewall", f"Neither ufw nor firewalld is active. {needed}")
    detail = f"{needed} A firewall treats the box itself differently, so the other checks cannot tell."
    return warning("firewall", detail, "\n".join(commands))
