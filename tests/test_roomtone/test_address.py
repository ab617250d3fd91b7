import pytest

from roomtone.address import Interface, in_url, interfaces, lan_address, media_address, pick_address
from roomtone.settings import Settings

LOOPBACK = Interface("lo", "127.0.0.1")
WIFI = Interface("wlan0", "192.168.1.20")


@pytest.mark.parametrize(
    "name", ["docker0", "br-3fa9c1", "virbr0", "tailscale0", "wg0", "utun3", "bridge100"]
)
def test_a_virtual_interface_is_skipped_even_with_the_default_route(name):
    assert pick_address([LOOPBACK, Interface(name, "10.8.0.2", default_route=True), WIFI]) == WIFI.address


def test_a_tunnel_is_skipped_whatever_its_name():
    vpn = Interface("office", "10.8.0.2", point_to_point=True, default_route=True)
    assert pick_address([vpn, WIFI]) == WIFI.address


def test_of_two_networks_the_routed_one_is_taken_bridge_or_not():
    spare = Interface("eth1", "10.0.0.1", hardware=True)
    assert pick_address([spare, Interface("br0", "192.168.1.5", default_route=True)]) == "192.168.1.5"


def test_a_router_is_reached_on_its_inner_side():
    assert pick_address([Interface("eth0", "11.1.1.1", default_route=True), WIFI]) == WIFI.address


def test_a_box_on_no_network_is_loopback():
    unplugged = [LOOPBACK, Interface("eth0", "169.254.3.4"), Interface("docker0", "172.17.0.1")]
    assert pick_address(unplugged) == "127.0.0.1"


def test_the_detected_address_is_one_of_this_box():
    assert lan_address(Settings()) in [interface.address for interface in interfaces()]


def test_a_set_host_is_used_and_a_name_is_resolved_for_media(monkeypatch):
    monkeypatch.setattr("socket.gethostbyname", {"box.lan": "192.168.1.9"}.get)
    settings = Settings(host="box.lan")
    assert (lan_address(settings), media_address(settings)) == ("box.lan", "192.168.1.9")


def test_ipv6_gets_brackets():
    assert [in_url("fd00::2"), in_url("10.0.0.1")] == ["[fd00::2]", "10.0.0.1"]
