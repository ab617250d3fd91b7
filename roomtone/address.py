"""The address at which phones reach this box. Finding it sends nothing over the network."""

import ipaddress
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import psutil

from roomtone.settings import LOOPBACK, Settings

# Containers, virtual machines, VPNs and Apple's peer-to-peer links: no phone on the LAN is behind these.
_VIRTUAL_PREFIXES = (
    *("docker", "br-", "podman", "cni", "flannel", "cali", "cilium", "kube", "lxc", "lxd", "incus", "hassio"),
    *("virbr", "vboxnet", "vmnet", "vnic", "mpqemu", "bridge1", "dummy"),
    *("tun", "tap", "utun", "wg", "tailscale", "zt", "feth", "ppp", "ipsec", "nordlynx", "proton"),
    *("awdl", "llw", "anpi"),
)


@dataclass(frozen=True)
class Interface:
    name: str
    address: str
    point_to_point: bool = False  # a tunnel, whatever its name
    default_route: bool = False
    hardware: bool = False


def lan_address(settings: Settings) -> str:
    """ROOMTONE_HOST, which may be a name, else the best address of this box."""
    return settings.host or pick_address(interfaces())


def media_address(settings: Settings) -> str:
    """The same as an IP address, which is all that WebRTC can advertise."""
    host = lan_address(settings)
    if is_ip_address(host):
        return host
    try:
        resolved = socket.gethostbyname(host)
    except OSError:
        return pick_address(interfaces())
    # Debian maps a box's own name to 127.0.1.1.
    return pick_address(interfaces()) if ipaddress.ip_address(resolved).is_loopback else resolved


def in_url(host: str) -> str:
    """The host as it is written in a URL: an IPv6 address needs brackets."""
    return f"[{host}]" if ":" in host else host


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def pick_address(candidates: Iterable[Interface]) -> str:
    """The address likeliest to be on the phones' network, or loopback when the box is on none."""
    usable = [candidate for candidate in candidates if _faces_lan(candidate)]
    return max(usable, key=_likelihood).address if usable else LOOPBACK


def _faces_lan(interface: Interface) -> bool:
    address = ipaddress.ip_address(interface.address)
    virtual = interface.point_to_point or (
        interface.name.startswith(_VIRTUAL_PREFIXES) and interface.name != "br-lan"
    )
    return not (virtual or address.is_loopback or address.is_link_local)


def _likelihood(interface: Interface) -> tuple[bool, ...]:
    # Private comes first: on a box that is also the router, the default route is the side without phones.
    return ipaddress.ip_address(interface.address).is_private, interface.default_route, interface.hardware


def interfaces() -> list[Interface]:
    """Every IPv4 address of an interface that is up."""
    states = psutil.net_if_stats()
    routed = _default_route_interface()
    return [
        Interface(
            name,
            entry.address,
            point_to_point="pointopoint" in states[name].flags,
            default_route=name == routed,
            hardware=name.startswith("en") or Path("/sys/class/net", name, "device").exists(),
        )
        for name, entries in sorted(psutil.net_if_addrs().items())
        if name in states and states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET
    ]


def _default_route_interface() -> str | None:
    try:
        rows = [line.split() for line in Path("/proc/net/route").read_text().splitlines()[1:]]
    except OSError:
        return None  # macOS, where the order of names (en0 first) decides.
    defaults = [(int(row[6]), row[0]) for row in rows if row[1] == row[7] == "00000000"]
    return min(defaults)[1] if defaults else None
