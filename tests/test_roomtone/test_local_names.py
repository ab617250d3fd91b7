"""Two machines on a LAN of the test's own, which has no avahi, no DNS and no way out."""

import json
import socket
import subprocess
import sys

import pytest

from roomtone import local_names
from tests.support import local_machine

# When the first process of the namespace ends, the rest go with it.
OWN_LAN = [
    "unshare",
    "--map-root-user",
    "--net",
    "--mount",
    "--pid",
    "--kill-child",
    "--mount-proc",
    "sh",
    "-ec",
]
TWO_MACHINES = """
mount -n -t tmpfs none /run
ip netns add other
ip link add eth0 type veth peer name eth0 netns other
ip address add 192.168.77.2/24 dev eth0
ip -n other address add 192.168.77.3/24 dev eth0
for device in lo eth0; do ip link set $device up; ip -n other link set $device up; done
"""
START_THE_OTHER = f"""
mkfifo /run/ready
ip netns exec other "$0" "{local_machine.__file__}" homeassistant.local 192.168.77.3 >/run/ready &
read -r line </run/ready
"""
CLIENTS = """
import asyncio, json, socket, urllib.request
import aiohttp
from roomtone import local_names

URL = "http://HomeAssistant.local:8123/v1/models"

def address(name):
    try:
        return socket.getaddrinfo(name, 80)[0][4][0]
    except socket.gaierror:
        return None

async def main():
    found = {"by the system": address("homeassistant.local")}
    local_names.resolve_local_names()
    found["urllib, in a running loop"] = urllib.request.build_opener(
        urllib.request.ProxyHandler({})).open(URL).status
    async with aiohttp.request("GET", URL) as response:
        found["aiohttp"] = response.status
    found["bytes, with the last dot"] = address(b"homeassistant.local.")
    found["another name"] = address("nobody.local")
    for url in ("redis://:p%40ss@homeassistant.local:6380/1", "ws://homeassistant.local", "wss://a.local"):
        found[url] = await local_names.for_native_code(url)
    print(json.dumps(found))

asyncio.run(main())
"""


@pytest.mark.slow
def test_clients_reach_a_machine_by_its_local_name():
    if sys.platform != "linux" or subprocess.run([*OWN_LAN, TWO_MACHINES], capture_output=True).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    script = f'{TWO_MACHINES}{START_THE_OTHER}"$0" -c "$1"'
    done = subprocess.run(
        [*OWN_LAN, script, sys.executable, CLIENTS], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "by the system": None,
        "urllib, in a running loop": 200,
        "aiohttp": 200,
        "bytes, with the last dot": "192.168.77.3",
        "another name": None,
        "redis://:p%40ss@homeassistant.local:6380/1": "redis://:p%40ss@192.168.77.3:6380/1",
        "ws://homeassistant.local": "ws://192.168.77.3",
        "wss://a.local": "wss://a.local",
    }


@pytest.fixture
def lan(monkeypatch):
    """What the LAN answers to. The system knows addresses and hosts.local."""
    machines: dict[str, str] = {}

    def system(host, *_):
        if host == "hosts.local" or host[0].isdigit():
            return f"found {host}"
        raise socket.gaierror

    async def ask(name):
        return machines.get(name)

    monkeypatch.setattr(socket, "getaddrinfo", system)
    monkeypatch.setattr(local_names, "_ask_the_lan", ask)
    monkeypatch.setattr(local_names, "_remembered", {})
    monkeypatch.setattr(local_names, "SYSTEM_HEAD_START_S", 60)
    local_names.resolve_local_names()
    return machines


def test_the_system_goes_first_and_only_local_names_are_asked_for(lan):
    lan.update({"hosts.local": "10.0.0.1", "example.com": "10.0.0.2"})
    assert socket.getaddrinfo("hosts.local", 80) == "found hosts.local"
    with pytest.raises(socket.gaierror):
        socket.getaddrinfo("example.com", 80)


def test_an_answer_is_kept_only_for_a_while(lan, monkeypatch):
    lan.update({"kept.local": "10.0.0.1", "moved.local": "10.0.0.2"})
    assert socket.getaddrinfo("kept.local", 80) == "found 10.0.0.1"
    monkeypatch.setattr(local_names, "REMEMBER_S", 0)
    assert socket.getaddrinfo("moved.local", 80) == "found 10.0.0.2"
    lan.update({"kept.local": "10.0.0.3", "moved.local": "10.0.0.4"})
    assert socket.getaddrinfo("kept.local", 80) == "found 10.0.0.1"
    assert socket.getaddrinfo("moved.local", 80) == "found 10.0.0.4"


async def test_native_code_keeps_a_name_that_the_system_knows(lan):
    assert await local_names.for_native_code("ws://hosts.local:7880") == "ws://hosts.local:7880"
