import os
import socket
import sys

import pytest

from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli import firewall
from roomtone_cli.ports import Port, all_ports, require_free


@pytest.mark.parametrize(("protocol", "kind"), [("tcp", socket.SOCK_STREAM), ("udp", socket.SOCK_DGRAM)])
def test_a_port_in_use_is_named_with_its_holder_and_its_setting(protocol, kind):
    with socket.socket(type=kind) as holder:
        holder.bind(("127.0.0.1", 0))
        if protocol == "tcp":
            holder.listen()
        port = Port(holder.getsockname()[1], protocol, "ROOMTONE_PORT", for_phones=False)
        with pytest.raises(SetupError, match=f"{port} is in use.*ROOMTONE_PORT") as raised:
            require_free([port])
    assert sys.platform != "linux" or f"pid {os.getpid()}" in str(raised.value)
    require_free([port])


def test_on_loopback_there_is_no_tcp_media_and_nothing_to_open():
    settings = Settings(host="127.0.0.1")
    assert list(map(str, all_ports(settings))) == ["8443/tcp", "8480/tcp", "7880/tcp", "7882/udp"]
    assert firewall.advice(settings) == []


def test_the_firewall_commands_follow_the_ports_and_leave_signalling_closed():
    lines = firewall.advice_for(Settings(port=9443, livekit_port=7000), ["ufw", "firewalld"])
    assert lines[0] == "Phones need these ports: 9443/tcp, 8480/tcp, 7001/tcp, 7002/udp."
    assert "  sudo ufw allow 7002/udp" in lines and "  sudo firewall-cmd --reload" in lines
    assert any("--permanent --add-port=9443/tcp --add-port=8480/tcp" in line for line in lines)


@pytest.mark.parametrize(
    ("enabled", "state", "active"), [("yes", "not running", ["ufw"]), ("no", "running", ["firewalld"])]
)
def test_an_active_firewall_is_found_without_root(tmp_path, monkeypatch, enabled, state, active):
    (tmp_path / "ufw.conf").write_text(f"# ufw\nENABLED={enabled}\n")
    (tmp_path / "firewall-cmd").write_text(f"#!/bin/sh\necho {state}\n")
    (tmp_path / "firewall-cmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert firewall.active_firewalls(tmp_path / "ufw.conf") == active
