"""The ports that a box listens on, and whether they are free."""

import errno
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import psutil

from roomtone.errors import SetupError
from roomtone.settings import LOOPBACK, Settings


@dataclass(frozen=True)
class Port:
    number: int
    protocol: Literal["tcp", "udp"]
    variable: str  # the setting that moves it
    for_phones: bool

    def __str__(self) -> str:
        return f"{self.number}/{self.protocol}"


def server_ports(settings: Settings) -> list[Port]:
    on_lan = not settings.loopback_only
    return [
        Port(settings.port, "tcp", "ROOMTONE_PORT", on_lan),
        Port(settings.http_port, "tcp", "ROOMTONE_HTTP_PORT", on_lan),
    ]


def livekit_ports(settings: Settings) -> list[Port]:
    if settings.livekit_url:
        return []
    on_lan = not settings.loopback_only
    first, variable = settings.livekit_port, "ROOMTONE_LIVEKIT_PORT"
    return [
        Port(first, "tcp", variable, for_phones=False),
        *([Port(first + 1, "tcp", variable, on_lan)] if on_lan else []),
        Port(first + 2, "udp", variable, on_lan),
    ]


def all_ports(settings: Settings) -> list[Port]:
    return server_ports(settings) + livekit_ports(settings)


def problems(settings: Settings) -> list[str]:
    """Cause and remedy for each port that the box could not listen on now."""
    return [problem for port in all_ports(settings) if (problem := _problem(port))]


def require_free(ports: Iterable[Port]) -> None:
    if found := [problem for port in ports if (problem := _problem(port))]:
        raise SetupError("\n".join(found))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def _problem(port: Port) -> str | None:
    kind = socket.SOCK_STREAM if port.protocol == "tcp" else socket.SOCK_DGRAM
    # macOS lets one program bind every address while another holds loopback, so both are tried.
    for address in (LOOPBACK, "0.0.0.0") if port.for_phones else (LOOPBACK,):
        with socket.socket(type=kind) as probe:
            # As servers do, or the closed connections of the last run would look like a listener.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, port.protocol == "tcp")
            try:
                probe.bind((address, port.number))
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    return (
                        f"Port {port} is in use by {_holder(port)}. "
                        f"Stop that, or set {port.variable} to another port."
                    )
                return f"Cannot listen on port {port}: {error.strerror}. Set {port.variable} to another port."
    return None


def _holder(port: Port) -> str:
    with suppress(psutil.Error):  # Only root sees the sockets of others, and on macOS any at all.
        for held in psutil.net_connections(port.protocol):
            if held.pid and held.laddr and held.laddr.port == port.number and not held.raddr:
                return f"{psutil.Process(held.pid).name()} (pid {held.pid})"
    return "another program"
