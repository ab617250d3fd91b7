"""A LAN of two hosts, each in a network namespace of its own, and what can go wrong on it. Needs root."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

BOX, PHONE = "192.168.77.1", "192.168.77.2"
# Nothing has this address, so a default route through it is a router whose uplink is down.
ROUTER = "192.168.77.254"

# Rules for nftables. Its random drop stands in for netem, which not every kernel has.
LOSS = "numgen random mod 100 < 5 drop"
NO_UDP = "meta l4proto udp drop"
EVERYTHING = "drop"


@dataclass(frozen=True)
class Condition:
    description: str
    has_router: bool = True
    rule: str | None = None
    outage_s: int = 0  # of all packets, once the page listens


CONDITIONS = {
    "no-route": Condition("no route to the internet", has_router=False),
    "loss": Condition("5 % loss each way", rule=LOSS),
    "no-udp": Condition("UDP blocked", rule=NO_UDP),
    "drop": Condition("the network drops for 30 s", outage_s=30),
}


def _ip(command: str) -> None:
    subprocess.run(["ip", *command.split()], check=True)


@contextlib.contextmanager
def two_hosts() -> Iterator[tuple[str, str]]:
    """The names of the box's namespace and the phone's. They are joined to each other and to nothing else."""
    box, phone = f"roomtone-box-{os.getpid()}", f"roomtone-phone-{os.getpid()}"
    with contextlib.ExitStack() as stack:
        for host in (box, phone):
            _ip(f"netns add {host}")
            stack.callback(_ip, f"netns delete {host}")
        _ip(f"-n {box} link add eth0 type veth peer name eth0 netns {phone}")
        for host, address in {box: BOX, phone: PHONE}.items():
            _ip(f"-n {host} address add {address}/24 dev eth0")
            _ip(f"-n {host} link set lo up")
            _ip(f"-n {host} link set eth0 up")
        yield box, phone


def inside(namespace: str, *command: str) -> tuple[str, ...]:
    return ("ip", "netns", "exec", namespace, *command)


@contextlib.contextmanager
def default_route(namespace: str) -> Iterator[None]:
    _ip(f"-n {namespace} route add default via {ROUTER}")
    try:
        yield
    finally:
        _ip(f"-n {namespace} route delete default")


@contextlib.contextmanager
def dropping(hosts: tuple[str, str], rule: str) -> Iterator[None]:
    """Drops packets in both directions. They are dropped on arrival, so the sender is not told."""
    chain = f'chain arriving {{ type filter hook input priority 0; iifname "eth0" {rule}; }}'
    for host in hosts:
        subprocess.run(inside(host, "nft", f"table inet faults {{ {chain}; }}"), check=True)
    try:
        yield
    finally:
        for host in hosts:
            subprocess.run(inside(host, "nft", "delete table inet faults"), check=True)
