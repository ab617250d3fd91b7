"""Run by test_site.py in a network namespace whose only network is 192.168.77.0/24."""

import subprocess

import pytest
from zeroconf import AddressResolver
from zeroconf.asyncio import AsyncZeroconf

from roomtone.address import interfaces
from tests.support.front_door import FrontDoor
from tests.support.waiting import until

ADDRESS, NEXT_ADDRESS = "192.168.77.2", "192.168.77.3"


@pytest.fixture(scope="module")
async def door(tmp_path_factory):
    assert {one.address for one in interfaces()} == {"127.0.0.1", ADDRESS}, "this is not the namespace"
    async with FrontDoor(tmp_path_factory.mktemp("lan"), ROOMTONE_HOST=None) as door:
        yield door


async def announced_at(address: str) -> bool:
    async with AsyncZeroconf(interfaces=[address]) as zeroconf:
        resolver = AddressResolver("roomtone.local.")
        await resolver.async_request(zeroconf.zeroconf, 1500)
        return resolver.parsed_addresses() == [address]


async def test_plain_http_gives_the_lan_only_the_way_to_https(door):
    plain, secure = f"http://{ADDRESS}:{door.settings.http_port}", f"https://{ADDRESS}:{door.settings.port}"
    made = await door.api("POST", "/api/pairing-codes")
    assert made["url"].startswith(f"{plain}/#")

    guide, app = [(await door.request("GET", path)).body for path in ("/trust.html", "/")]
    for path in ("/", "/index.html"):
        assert (await door.request("GET", plain + path)).body == guide != app
    assert (await door.api("GET", f"{plain}/trust.json"))["https_origin"] == secure
    assert (await door.request("GET", f"{plain}/ca.crt")).status == 200
    assert "parts" in (await door.request("GET", f"{plain}/healthz")).json
    for path in ("/api/rooms", "/rtc", "/worker/control", "/sw.js"):
        assert await door.refusal("GET", plain + path) == (403, "https_only")

    body, tls = {"code": made["code"], "name": "Ada"}, await door.trusting()
    assert await door.refusal("POST", f"{plain}/api/pair", body) == (403, "https_only")
    assert (await door.api("POST", f"{secure}/api/pair", body, ssl=tls))["device"]["role"] == "owner"
    assert (await door.request("GET", f"{secure}/", ssl=tls)).body == app


async def test_the_box_answers_to_its_local_name(door):
    await until(lambda: announced_at(ADDRESS), "roomtone.local to resolve")


async def test_the_name_and_the_certificate_follow_a_new_address(door):
    for change in (f"del {ADDRESS}/24", f"add {NEXT_ADDRESS}/24"):
        subprocess.run(f"ip addr {change} dev eth0".split(), check=True)

    await until(lambda: announced_at(NEXT_ADDRESS), "roomtone.local to move", 30)
    secure = f"https://{NEXT_ADDRESS}:{door.settings.port}"
    assert NEXT_ADDRESS in (await door.api("GET", f"{secure}/api/status", ssl=await door.trusting()))["url"]
