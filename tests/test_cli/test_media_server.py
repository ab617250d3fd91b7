import asyncio
import json
import logging

import pytest

from roomtone.keys import Keys
from roomtone.settings import Settings
from roomtone_cli import media_server
from roomtone_cli.media_server import livekit_config, readable
from tests.support.waiting import until

KEYS = Keys("owner", "key", "secret")
OWN = ["127.0.0.1", "192.168.1.20", "172.17.0.1"]


def test_media_keeps_to_the_chosen_address_and_signalling_to_loopback():
    config = livekit_config(Settings(), KEYS, "192.168.1.20", OWN)
    assert config["bind_addresses"] == ["127.0.0.1"]
    assert config["rtc"]["ips"] == {"includes": ["192.168.1.20/32"]}
    assert (config["rtc"]["tcp_port"], config["rtc"]["udp_port"]) == (7881, 7882)


def test_the_only_stun_server_is_on_the_box_and_is_not_the_media_port():
    assert livekit_config(Settings(), KEYS, "192.168.1.20", OWN)["rtc"]["stun_servers"] == [
        "192.168.1.20:7880"
    ]


def test_on_loopback_the_tcp_port_is_off():
    assert livekit_config(Settings(), KEYS, "127.0.0.1", OWN)["rtc"]["tcp_port"] == 0


def test_behind_docker_desktop_the_hosts_address_is_advertised_from_any_interface():
    rtc = livekit_config(Settings(), KEYS, "10.0.0.7", OWN)["rtc"]
    assert rtc["node_ip"] == "10.0.0.7" and "ips" not in rtc


def test_on_redis_it_is_one_node_at_its_own_address_and_signalling_stays_on_loopback():
    config = livekit_config(Settings(redis_url="rediss://lk:p%40ss@redis.lan/2"), KEYS, "192.168.1.20", OWN)
    assert config["redis"] == {
        "address": "redis.lan:6379",
        "username": "lk",
        "password": "p@ss",
        "db": 2,
        "use_tls": True,
    }
    assert (config["rtc"]["node_ip"], config["bind_addresses"]) == ("192.168.1.20", ["127.0.0.1"])
    assert "redis" not in livekit_config(Settings(), KEYS, "192.168.1.20", OWN)


def test_a_log_line_is_cut_to_its_gist():
    line = json.dumps({"level": "warn", "msg": "lost", "room": "hall", "sdp": "a=ice-pwd:x", "error": "EOF"})
    assert readable(line) == (logging.WARNING, "lost room=hall error=EOF")
    assert readable("panic: oh") == (logging.ERROR, "panic: oh")


@pytest.mark.slow
async def test_a_new_address_restarts_it_with_two_signals(tmp_path, monkeypatch):
    said = tmp_path / "said"
    stand_in = tmp_path / "livekit-server"
    stand_in.write_text(
        f"#!/bin/sh\ntrap 'trap \"echo twice >> {said}; exit\" TERM' TERM\n"
        f'echo "$LIVEKIT_CONFIG $REDIS_HOST" >> {said}\nwhile :; do /bin/sleep 0.01; done\n'
    )
    stand_in.chmod(0o755)
    said.touch()
    address = "192.168.1.20"
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("REDIS_HOST", "meant-for-another")
    monkeypatch.setattr(media_server, "media_address", lambda _: address)
    monkeypatch.setattr(media_server, "ADDRESS_CHECK_S", 0.02)
    monkeypatch.setattr("roomtone_cli.processes._BETWEEN_SIGNALS_S", 0.5)  # A shell runs its trap late.
    server = asyncio.create_task(media_server.run_livekit(Settings(data_dir=tmp_path), lambda: True))
    try:
        await until(said.read_text, "the first start", 10)
        address = "192.168.1.21"
        await until(lambda: address in said.read_text(), "the second start", 10)
    finally:
        server.cancel()
        await asyncio.wait([server])
    first, stop, second, _ = said.read_text().splitlines()
    assert [json.loads(line)["rtc"]["node_ip"] for line in (first, second)] == ["192.168.1.20", address]
    assert stop == "twice"
